package standin

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/cuda"
	"github.com/symgen/symgen/generated/hsa"
	"github.com/symgen/symgen/internal/tests/support/expect"
)

// The flags of the stand-in's cuStreamAddCallback.
const (
	onThisThread = iota
	onCsThread
	refused
)

// onNewStack runs fn on a goroutine whose stack is still small.
func onNewStack(fn func()) {
	var running sync.WaitGroup
	running.Go(fn)
	running.Wait()
}

func TestCallbackThatGrowsTheStackLeavesTheCallIntact(t *testing.T) {
	plain := loadCUDA(t)
	grow := func(blockSize int32) uint64 {
		growStack(0)
		runtime.GC()
		return uint64(3 * blockSize)
	}
	pointer, callback, err := cuda.NewOccupancyB2DSize(grow)
	expect.NoError(t, err)
	defer callback.Release()
	// The stand-in returns the function's handle as its status.
	const handle, status = cuda.Function(500), cuda.ErrorNotFound
	for _, cu := range []*cuda.Lib{plain, plain.With(plain.Current(1))} {
		onNewStack(func() {
			grid, block, err := cu.OccupancyMaxPotentialBlockSize(handle, grow, 0, 128)
			expect.Equal(t, [3]any{grid, block, errors.Is(err, status)}, [3]any{384, 128, true})
		})
		onNewStack(func() {
			var grid, block int32
			err := cu.Raw().OccupancyMaxPotentialBlockSize(&grid, &block, handle, pointer, 0, 128)
			expect.Equal(t, [3]any{grid, block, errors.Is(err, status)}, [3]any{int32(384), int32(128), true})
		})
	}
}

func TestHandleOfValueOneSurvivesStackGrowth(t *testing.T) {
	cu := loadCUDA(t)
	onNewStack(func() {
		ctx, _ := cu.DevicePrimaryCtxRetain(0)
		legacy := cuda.StreamLegacy
		growStack(0)
		expect.Equal(t, [2]uintptr{uintptr(ctx), uintptr(legacy)}, [2]uintptr{1, 1})
	})
}

func TestNilCallbackIsNULL(t *testing.T) {
	grid, _, err := loadCUDA(t).OccupancyMaxPotentialBlockSize(0, nil, 77, 1)
	expect.NoError(t, err)
	expect.Equal(t, grid, 77)
}

func liveHeap() uint64 {
	runtime.GC()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

func TestEachOfManyClosuresRunsOnceAndIsFreed(t *testing.T) {
	const count = 100_000
	cu, runs := loadCUDA(t), make([]int8, count)
	before := liveHeap()
	for i := range count {
		expect.NoError(t, cu.StreamAddCallback(cuda.Stream(i), func(stream cuda.Stream, _ cuda.Result) {
			if stream == cuda.Stream(i) {
				runs[i]++
			}
		}, onThisThread))
		expect.Error(t, cu.StreamAddCallback(0, func(cuda.Stream, cuda.Result) { runs[i] = -1 }, refused), cuda.ErrorInvalidValue)
		// These have no user data, so they reuse their entry points.
		grid, _, _ := cu.OccupancyMaxPotentialBlockSize(0, func(int32) uint64 { return uint64(i) }, 0, 0)
		if runs[i] != 1 || grid != i {
			t.Fatalf("closure %d ran %d times, and another returned %d", i, runs[i], grid)
		}
	}
	if after := liveHeap(); after > before+count {
		t.Errorf("the heap grew by %d bytes", after-before)
	}
}

func TestAnyNumberOfCallbacksCanBeAlive(t *testing.T) {
	const count = 10_000
	var callbacks []*ffi.Callback
	ran := -1
	for i := range count {
		callbacks = append(callbacks, ffi.NewHostFunc(func() { ran = i }))
	}
	cu := loadCurrent(t)
	for i, callback := range callbacks {
		for range 2 {
			expect.NoError(t, cu.Raw().LaunchHostFunc(0, cuda.HostFn(callback.Func()), callback.Data()))
			callback.Release()
			if ran != i {
				t.Fatalf("closure %d ran for %d", ran, i)
			}
		}
	}
}

func TestCallbacksWithoutUserDataRunOutWithAnError(t *testing.T) {
	var err error
	made := 0
	for ; err == nil; made++ {
		var callback *ffi.Callback
		_, callback, err = cuda.NewOccupancyB2DSize(func(int32) uint64 { return 0 })
		t.Cleanup(callback.Release)
	}
	if made < 1700 || !strings.Contains(err.Error(), "too many callbacks") {
		t.Errorf("after %d: %v", made, err)
	}
}

func TestCallbackFromAThreadOfCs(t *testing.T) {
	cu, got := loadCUDA(t), make(chan string, 1)
	expect.NoError(t, cu.StreamAddCallback(9, func(stream cuda.Stream, status cuda.Result) {
		growStack(0)
		got <- fmt.Sprint(stream, status, cu.Init(0))
	}, onCsThread))
	expect.Equal(t, <-got, "9 CUDA_ERROR_NOT_FOUND <nil>")
}

func TestCapturedHostFunctionRunsUntilReleased(t *testing.T) {
	cu, runs := loadCurrent(t), 0
	stream := expect.Value(cu.StreamCreate(0))
	var callback *ffi.Callback
	graph := expect.Value(cu.Capture(stream, 0, func() (err error) {
		callback, err = cu.LaunchHostFunc(stream, func() { runs++ })
		return err
	}))
	executable := expect.Value(cu.GraphInstantiateWithFlags(graph, 0))
	for launch := range 5 {
		if launch == 3 {
			callback.Release()
		}
		runtime.GC()
		expect.NoError(t, cu.GraphLaunch(executable, stream))
	}
	expect.Equal(t, runs, 3)
}

func TestCallbacksErrorStopsCAndReachesTheCaller(t *testing.T) {
	h, own := loadHSA(t), errors.New("mine")
	wrapped := fmt.Errorf("with context: %w", hsa.StatusErrorInvalidAgent)
	for _, stop := range []error{nil, hsa.StatusInfoBreak, own, wrapped, cuda.ErrorNotReady} {
		var last hsa.Agent
		err := h.IterateAgents(func(agent hsa.Agent) error {
			if last = agent; agent.Handle == 2 {
				return stop
			}
			return nil
		})
		expect.Equal(t, err, stop)
		expect.Equal(t, last.Handle == 3, stop == nil)
	}
}

func TestPanicDuringACallResumesInTheCaller(t *testing.T) {
	h, visits := loadHSA(t), 0
	var seenByHook error
	h = h.With(afterHook(func(err error) { seenByHook = err }))
	expect.Equal(t, panicOf(func() {
		_ = h.IterateAgents(func(hsa.Agent) error { visits++; panic("boom") })
	}), "boom")
	expect.Equal(t, visits, 1)
	// C returned by itself, with the status that stood in for the panic.
	expect.Error(t, seenByHook, hsa.StatusError)
}

func TestLaterPanicGoesToTheHandler(t *testing.T) {
	got := make(chan string)
	ffi.SetPanicHandler(func(value any, stack []byte) { got <- fmt.Sprint(value, strings.Contains(string(stack), t.Name())) })
	defer ffi.SetPanicHandler(nil)
	expect.NoError(t, loadCUDA(t).StreamAddCallback(0, func(cuda.Stream, cuda.Result) { panic(7) }, onCsThread))
	expect.Equal(t, <-got, "7 true")
}

func TestLaterPanicWithNoHandlerEndsTheProgram(t *testing.T) {
	if path := os.Getenv("PANIC_IN"); path != "" {
		expect.NoError(t, expect.Value(cuda.Load(ffi.WithPath(path))).StreamAddCallback(0, func(cuda.Stream, cuda.Result) { panic("boom") }, onCsThread))
		select {}
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$", "-test.timeout=1m")
	child.Env = append(os.Environ(), "PANIC_IN="+cudaDouble.Build(t))
	if out, err := child.CombinedOutput(); err == nil || !strings.Contains(string(out), "panic: in a callback from C: boom") {
		t.Errorf("%v:\n%s", err, out)
	}
}
