package kernel

import (
	"errors"
	"fmt"
	"math"
	"unsafe"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/cuda"
)

// Args is one launch of a kernel. It is laid out once and then reused, so that a launch only stores its values.
type Args struct {
	function *function
	packed   ffi.Args
	// values has the bytes of each argument in packed.
	values [][]byte

	grid, block dim
	shared      uint32
	stream      ffi.Stream
	// cluster is zero if there is none.
	cluster dim
	// The driver reads these for a cluster, so they cannot be on a stack.
	config    cuda.LaunchConfig
	attribute cuda.LaunchAttribute
}

type dim struct{ x, y, z uint32 }

func dimOf(d ffi.Dim) dim { return dim{uint32(d.X), uint32(max(1, d.Y)), uint32(max(1, d.Z))} }

// bitsOf returns the bits that are set in any extent. Those of a negative one include the highest.
func bitsOf(d ffi.Dim) uint64 { return uint64(d.X | d.Y | d.Z) }

// Args returns the arguments for a launch of the program's kernel of that index. [Set] each of them.
func (m *Module) Args(index int) *Args {
	f := &m.functions[index]
	if args, ok := f.idle.Get().(*Args); ok {
		return args
	}
	args := &Args{function: f}
	for _, p := range f.Params {
		args.packed.Bytes(make([]byte, p.Size))
	}
	for i := range f.Params {
		args.values = append(args.values, args.packed.Arg(i))
	}
	return args
}

// Set stores argument i, counted from 0. T has the parameter's size, and holds no Go pointers.
func Set[T any](args *Args, i int, v T) {
	*(*T)(unsafe.Pointer(unsafe.SliceData(args.values[i][:unsafe.Sizeof(v)]))) = v
}

// Launch launches the kernel that args is for, and takes args back.
func (m *Module) Launch(args *Args, l *ffi.Launch) (err error) {
	f := args.function
	switch {
	case m.closed.Load():
		err = fmt.Errorf("kernel %s: %w", f.Name, ffi.ErrClosed)
	case bitsOf(l.Grid)|bitsOf(l.Block)|bitsOf(l.Cluster)|uint64(l.SharedMem) > math.MaxUint32:
		err = fmt.Errorf("kernel %s: %w: a number in %+v is out of range", f.Name, ffi.ErrArgument, *l)
	default:
		args.grid, args.block, args.cluster = dimOf(l.Grid), dimOf(l.Block), dim{}
		args.shared, args.stream = uint32(l.SharedMem), l.Stream
		if bitsOf(l.Cluster) != 0 {
			args.cluster = dimOf(l.Cluster)
		}
		err = m.driver.launch(args)
	}
	f.idle.Put(args)
	return err
}

func (a *Args) hasCluster() bool { return a.cluster != dim{} }

func (a *Args) refuseCluster() error {
	return fmt.Errorf("kernel %s: %w: %w: HIP has no clusters", a.function.Name, ffi.ErrArgument, errors.ErrUnsupported)
}
