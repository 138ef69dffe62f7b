package standin

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"regexp"
	"runtime"
	"runtime/pprof"
	"sync"
	"testing"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/cuda"
	"github.com/symgen/symgen/generated/cudart"
	"github.com/symgen/symgen/generated/hip"
	"github.com/symgen/symgen/generated/nccl"
	"github.com/symgen/symgen/internal/tests/support/expect"
)

type afterHook func(error)

func (afterHook) Before(ffi.Call) (ffi.HookState, error)         { return 0, nil }
func (h afterHook) After(_ ffi.Call, _ ffi.HookState, err error) { h(err) }

func failing(function string, err error) ffi.Hook {
	return ffi.Inject(func(call ffi.Call) error {
		if call.Function == function {
			return err
		}
		return nil
	})
}

// stayOnThread lets a test look at the thread that its calls used.
func stayOnThread(t *testing.T) {
	runtime.LockOSThread()
	t.Cleanup(runtime.UnlockOSThread)
}

func TestCurrentSetsAndRestoresTheContext(t *testing.T) {
	stayOnThread(t)
	cu := loadCUDA(t)
	expect.Equal(t, expect.Value(cu.With(cu.Current(1)).CtxGetCurrent()), 1)
	expect.Equal(t, expect.Value(cu.With(cu.Current(1)).With(cu.Current(2)).CtxGetCurrent()), 2)
	expect.Error(t, cu.With(cu.Current(1)).With(cu.Current(0)).Init(0), cuda.ErrorInvalidContext)
	expect.Equal(t, expect.Value(cu.CtxGetCurrent()), 0)

	// A call that changes the thread's context itself is left to do so.
	hooked := cu.With(cu.Current(1))
	expect.NoError(t, hooked.CtxPushCurrent(5))
	expect.Equal(t, expect.Value(hooked.CtxPopCurrent()), 5)
	expect.Equal(t, expect.Value(cu.CtxGetCurrent()), 0)
}

func TestOneLibrarysHookWorksOnAnother(t *testing.T) {
	cu := loadCUDA(t)
	var during cuda.Context
	nc := loadNCCL(t).With(cu.Current(2)).With(afterHook(func(error) { during = expect.Value(cu.CtxGetCurrent()) }))
	expect.Value(nc.GetVersion())
	expect.Equal(t, during, 2)
}

func TestCurrentAloneSharesTheCrossingIntoC(t *testing.T) {
	cu, nc := loadCUDA(t), loadNCCL(t)
	crossings := func(call func() error) int64 {
		before := runtime.NumCgoCall()
		expect.NoError(t, call())
		return runtime.NumCgoCall() - before
	}
	alone := cu.With(cu.Current(1))
	withOther, ncAlone := alone.With(afterHook(func(error) {})), nc.With(cu.Current(1))
	expect.Equal(t, crossings(func() error { return alone.StreamSynchronize(0) }), 1)
	expect.Equal(t, crossings(func() error { return expect.ErrorOf(ncAlone.GetVersion()) }), 1)
	expect.Equal(t, crossings(func() error { return withOther.StreamSynchronize(0) }), 3)
}

// Current takes one way when it is the only hook, and another when it is not.
func TestCurrentFailsAlikeAloneAndAmongOtherHooks(t *testing.T) {
	path := ffi.WithPath(cudaDouble.Build(t))
	for name, others := range map[string][]ffi.Hook{"alone": nil, "among others": {afterHook(func(error) {})}} {
		t.Run(name, func(t *testing.T) {
			stayOnThread(t)
			owner, observer := expect.Value(cuda.Load(path)), expect.Value(cuda.Load(path))
			in := func(ctx cuda.Context) *cuda.Lib {
				cu := expect.Value(cuda.Load(path)).With(owner.Current(ctx))
				for _, hook := range others {
					cu = cu.With(hook)
				}
				return cu
			}
			expect.Error(t, in(0).Init(0), cuda.ErrorInvalidContext, "cuCtxPushCurrent: ")
			expect.Error(t, expect.ErrorOf(in(1).MemAlloc(1<<30)), cuda.ErrorOutOfMemory, "cuMemAlloc: ", "out of memory")
			expect.Equal(t, in(1).StreamQuery(0), error(cuda.ErrorNotReady))
			closed, orphan := in(1), in(1)
			expect.NoError(t, closed.Close())
			expect.Error(t, closed.Init(0), ffi.ErrClosed, "cuInit: ")
			expect.NoError(t, owner.Close())
			expect.Error(t, orphan.Init(0), ffi.ErrClosed, "cuCtxPushCurrent: ")
			expect.Equal(t, expect.Value(observer.CtxGetCurrent()), 0)
		})
	}
}

func TestThreadThatCannotBeRestoredIsNotReused(t *testing.T) {
	cu := load(t, cuda.Load, withFlags(cudaDouble, "-DPOP_FAILS"))
	alone := cu.With(cu.Current(1))
	for _, hooked := range []*cuda.Lib{alone, alone.With(afterHook(func(error) {}))} {
		for range 100 {
			onNewStack(func() { expect.NoError(t, hooked.Init(0)) })
			onNewStack(func() { expect.Equal(t, expect.Value(cu.CtxGetCurrent()), 0) })
		}
	}
}

func TestCurrentDevice(t *testing.T) {
	type library interface {
		Current(int) ffi.Hook
		Do(int, func() error) error
		GetDevice() (int, error)
		SetDevice(int) error
	}
	stayOnThread(t)
	rt, h := load(t, cudart.Load, runtimeDouble("cudart", "cuda", "13020")), load(t, hip.Load, runtimeDouble("hip", "hip", "60443484"))
	for plain, hooked := range map[library]library{rt: rt.With(rt.Current(2)), h: h.With(h.Current(2))} {
		expect.NoError(t, plain.SetDevice(1))
		expect.Equal(t, expect.Value(hooked.GetDevice()), 2)
		expect.NoError(t, plain.Do(3, func() error {
			expect.Equal(t, expect.Value(plain.GetDevice()), 3)
			return nil
		}))
		expect.Equal(t, ffi.Failed(plain.Do(9, func() error { panic("ran on no device") })), true)
		expect.Equal(t, expect.Value(plain.GetDevice()), 1)
	}
}

// endings are the ways that a function given to Do, Capture or Group can end badly. closeLib closes the library.
func endings(t *testing.T, test func(t *testing.T, body func(closeLib func() error) error)) {
	for name, body := range map[string]func(func() error) error{
		"error":  func(func() error) error { return errors.New("failed") },
		"panic":  func(func() error) error { panic("boom") },
		"closed": func(closeLib func() error) error { return errors.Join(closeLib(), ffi.ErrClosed) },
	} {
		t.Run(name, func(t *testing.T) {
			stayOnThread(t)
			test(t, body)
		})
	}
}

// wantBadEnd checks that fn fails or panics.
func wantBadEnd(t *testing.T, fn func() error) {
	t.Helper()
	var err error
	if panicOf(func() { err = fn() }) == nil && err == nil {
		t.Error("it ended well")
	}
}

func TestDoAlwaysRestoresTheThread(t *testing.T) {
	path := ffi.WithPath(cudaDouble.Build(t))
	endings(t, func(t *testing.T, body func(func() error) error) {
		cu, observer := expect.Value(cuda.Load(path)), expect.Value(cuda.Load(path))
		wantBadEnd(t, func() error {
			return cu.Do(2, func() error {
				expect.Equal(t, expect.Value(cu.CtxGetCurrent()), 2)
				return body(cu.Close)
			})
		})
		expect.Equal(t, expect.Value(observer.CtxGetCurrent()), 0)
	})
}

func TestCaptureAlwaysEndsAndLeavesNoGraph(t *testing.T) {
	path := ffi.WithPath(cudaDouble.Build(t))
	observer := expect.Value(cuda.Load(path))
	observer = observer.With(observer.Current(1))
	stream := expect.Value(observer.StreamCreate(0))
	capture := func(t *testing.T, cu *cuda.Lib, body func() error) {
		wantBadEnd(t, func() error {
			graph, err := cu.Capture(stream, 0, body)
			expect.Equal(t, graph, 0)
			return err
		})
		expect.Equal(t, expect.Value(observer.DeviceGetCount()), 0) // The stand-in counts its graphs there.
		expect.NoError(t, observer.GraphDestroy(expect.Value(observer.Capture(stream, 0, func() error { return nil }))))
	}
	endings(t, func(t *testing.T, body func(func() error) error) {
		cu := expect.Value(cuda.Load(path))
		capture(t, cu.With(cu.Current(1)), func() error { return body(cu.Close) })
	})
	stayOnThread(t)
	capture(t, observer.With(failing("cuStreamEndCapture", cuda.ErrorUnknown)), func() error { return nil })
}

func TestGroupAlwaysEnds(t *testing.T) {
	path := ffi.WithPath(ncclDouble.Build(t))
	observer := expect.Value(nccl.Load(path))
	endings(t, func(t *testing.T, body func(func() error) error) {
		nc := expect.Value(nccl.Load(path))
		wantBadEnd(t, func() error { return nc.Group(func() error { return body(nc.Close) }) })
		expect.Error(t, observer.GroupEnd(), nccl.InvalidUsage)
	})
	stayOnThread(t)
	for _, function := range []string{"ncclGroupStart", "ncclGroupEnd"} {
		expect.Error(t, observer.With(failing(function, nccl.SystemError)).Group(func() error { return nil }), nccl.SystemError)
		expect.Error(t, observer.GroupEnd(), nccl.InvalidUsage)
	}
	panicking := observer.With(ffi.Inject(func(call ffi.Call) error {
		if call.Function == "ncclGroupEnd" {
			panic("in a hook")
		}
		return nil
	}))
	expect.Equal(t, panicOf(func() { _ = panicking.Group(func() error { return nil }) }), "in a hook")
	expect.Error(t, observer.GroupEnd(), nccl.InvalidUsage)
	expect.Error(t, observer.Group(func() error { return errors.Join(nccl.InProgress, nccl.SystemError) }), nccl.SystemError)
}

func TestInjectedFailureReadsLikeARealOne(t *testing.T) {
	cu := loadCurrent(t).With(failing("cuMemAlloc", cuda.ErrorOutOfMemory))
	expect.Error(t, expect.ErrorOf(cu.MemAlloc(1)), cuda.ErrorOutOfMemory, "cuMemAlloc: CUDA_ERROR_OUT_OF_MEMORY (2): injected")
	expect.NoError(t, cu.Init(0))
}

func TestTrace(t *testing.T) {
	var log bytes.Buffer
	cu := loadCurrent(t).With(ffi.Trace(slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))))
	_, _, _ = cu.Init(0), cu.StreamQuery(0), expect.ErrorOf(cu.MemAlloc(1<<30))
	expect.Equal(t, regexp.MustCompile(`(time|took)=\S+ ?`).ReplaceAllString(log.String(), "$1 "), `time level=DEBUG msg=cuInit package=cuda took 
time level=DEBUG msg=cuStreamQuery package=cuda took err=CUDA_ERROR_NOT_READY
time level=WARN msg=cuMemAlloc package=cuda took err="cuMemAlloc: CUDA_ERROR_OUT_OF_MEMORY (2): out of memory"
`)
}

func TestWaitingCanBeCancelledAndHoldsNoThread(t *testing.T) {
	const waiters = 500
	cu, threads := loadCurrent(t), pprof.Lookup("threadcreate")
	before := threads.Count()
	cause := errors.New("gave up")
	ctx, cancel := context.WithCancelCause(t.Context())
	var waiting, running sync.WaitGroup
	waiting.Add(waiters)
	for range waiters {
		arrived := sync.OnceFunc(waiting.Done)
		counted := cu.With(afterHook(func(error) { arrived() }))
		running.Go(func() { expect.Equal(t, counted.StreamSynchronizeContext(ctx, 0), cause) })
	}
	waiting.Wait()
	cancel(cause)
	running.Wait()
	if made := threads.Count() - before; made > waiters/2 {
		t.Errorf("%d waiters took %d threads", waiters, made)
	}
}
