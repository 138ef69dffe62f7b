package ffi

// Dim is the extent of a grid, a block or a cluster. A zero Y or Z means 1.
type Dim struct{ X, Y, Z int }

// Launch says how a kernel is launched: what CUDA C++ writes between <<< and >>>.
type Launch struct {
	// Grid counts blocks, and Block threads.
	Grid, Block Dim
	// Cluster counts the blocks of a thread block cluster, unless it is zero. It needs CUDA and compute capability 9.0.
	Cluster Dim
	// SharedMem is the size in bytes of each block's dynamic shared memory.
	SharedMem int
	Stream    Stream
}
