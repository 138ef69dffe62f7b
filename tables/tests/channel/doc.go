// Package channel tests the package of that name: against C stand-ins for NCCL and MPI, with the real libraries under
// mpirun (tag sdk), and through examples/allreduce where there is a GPU.
package channel
