// Package scenario holds work that runs alike on a real GPU and on a C stand-in.
package scenario

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/cuda"
)

// AddPTX has the kernel add(a, b, sum, n).
//
//go:embed add.ptx
var AddPTX []byte

// LoadAdd loads that kernel into cu's context.
func LoadAdd(cu *cuda.Lib) (cuda.Function, error) {
	module, err := cu.ModuleLoadData(AddPTX)
	if err != nil {
		return 0, err
	}
	return cu.ModuleGetFunction(module, "add")
}

// Workers is the number of goroutines in Stress.
const Workers = 64

// Stress has goroutines on two contexts allocate, copy, capture, launch and verify until ctx ends, while they yield and
// collect garbage. Each does one round at least. It returns the number of rounds, and what stopped each goroutine that
// stopped early.
func Stress(ctx context.Context, cu *cuda.Lib, contexts [2]cuda.Context) (rounds int64, errs []error) {
	var done atomic.Int64
	var kernels [2]cuda.Function
	for i, gpuCtx := range contexts {
		var err error
		if kernels[i], err = LoadAdd(cu.With(cu.Current(gpuCtx))); err != nil {
			return 0, []error{err}
		}
	}
	results := make([]error, Workers)
	var running sync.WaitGroup
	for id := range results {
		w := &worker{cu: cu.With(cu.Current(contexts[id%2])), context: contexts[id%2], kernel: kernels[id%2], id: id}
		running.Go(func() { results[id] = w.run(ctx, &done) })
	}
	running.Wait()
	for _, err := range results {
		if err != nil {
			errs = append(errs, err)
		}
	}
	return done.Load(), errs
}

const (
	elements = 1024
	size     = 4 * elements
)

type worker struct {
	cu      *cuda.Lib
	context cuda.Context
	kernel  cuda.Function
	id      int
	stream  cuda.Stream
	host    ffi.HostMemory
	args    ffi.Args
}

func (w *worker) run(ctx context.Context, done *atomic.Int64) (err error) {
	if w.stream, err = w.cu.StreamCreate(cuda.StreamNonBlocking); err != nil {
		return err
	}
	if w.host, err = w.cu.MemHostAlloc(size, 0); err != nil {
		return err
	}
	for round := 0; round == 0 || ctx.Err() == nil; round++ {
		if err := w.round(round); err != nil {
			return fmt.Errorf("goroutine %d, round %d: %w", w.id, round, err)
		}
		done.Add(1)
		if (round+w.id)%Workers == 0 {
			runtime.GC()
		}
	}
	return errors.Join(w.cu.MemFreeHost(w.host), w.cu.StreamDestroy(w.stream))
}

// round computes a + b directly, and then (a + b) + b in a graph. a goes from Go's heap, and b from pinned memory.
func (w *worker) round(round int) error {
	a, b := make([]float32, elements), ffi.View[float32](w.host)
	for i := range a {
		a[i], b[i] = float32(w.id*elements+i), float32(round%1000)
	}
	var devA cuda.DevicePtr
	var graph cuda.Graph
	var executable cuda.GraphExec
	var calls atomic.Int32
	var callback *ffi.Callback
	defer func() { callback.Release() }()
	steps := []func() (err error){
		func() (err error) { devA, err = w.cu.MemAlloc(3 * size); return err },
		func() error { return w.checkContext(devA) },
		func() error { return w.cu.MemcpyHtoD(devA, ffi.Bytes(a)) },
		// That copy may return once the data is staged, and the stream below does not wait for the default one.
		func() error { return w.cu.StreamSynchronize(0) },
		func() error { return w.cu.MemcpyHtoDAsync(devA+size, w.host, w.stream) },
		func() error { return w.add(devA, devA+size, devA+2*size) },
		func() (err error) {
			graph, err = w.cu.Capture(w.stream, cuda.StreamCaptureModeThreadLocal, func() (err error) {
				runtime.Gosched()
				callback, err = w.cu.LaunchHostFunc(w.stream, func() { calls.Add(1) })
				return errors.Join(err, w.add(devA+2*size, devA+size, devA), w.cu.MemcpyDtoHAsync(w.host, devA, w.stream))
			})
			return err
		},
		func() (err error) { executable, err = w.cu.GraphInstantiateWithFlags(graph, 0); return err },
		func() error { return w.cu.GraphLaunch(executable, w.stream) },
		func() error { return w.cu.StreamSynchronizeContext(context.Background(), w.stream) },
		func() error { return errors.Join(w.cu.GraphExecDestroy(executable), w.cu.GraphDestroy(graph)) },
		func() error { return w.cu.MemFree(devA) },
	}
	for _, step := range steps {
		runtime.Gosched()
		if err := step(); err != nil {
			return err
		}
	}
	for i, got := range ffi.View[float32](w.host) {
		if want := a[i] + 2*float32(round%1000); got != want {
			return fmt.Errorf("element %d is %g, not %g", i, got, want)
		}
	}
	if calls.Load() != 1 {
		return fmt.Errorf("the host function ran %d times", calls.Load())
	}
	return nil
}

func (w *worker) add(a, b, sum cuda.DevicePtr) error {
	w.args.Reset().Ptr(a).Ptr(b).Ptr(sum).Uint32(elements)
	return w.cu.LaunchKernel(w.kernel, elements/256, 1, 1, 256, 1, 1, 0, w.stream, &w.args)
}

func (w *worker) checkContext(memory cuda.DevicePtr) error {
	owner, ownerErr := w.cu.PointerGetAttributeContext(memory)
	current, err := w.cu.CtxGetCurrent()
	if err := errors.Join(ownerErr, err); err != nil {
		return err
	}
	if owner != w.context || current != w.context {
		return fmt.Errorf("memory is in context %#x and the thread in %#x, not in %#x", owner, current, w.context)
	}
	return nil
}
