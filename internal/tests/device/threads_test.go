package device

import (
	"errors"
	"reflect"
	"runtime"
	"testing"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/cuda"
	"github.com/symgen/symgen/generated/cudart"
	"github.com/symgen/symgen/generated/gpu"
	"github.com/symgen/symgen/generated/nccl"
	"github.com/symgen/symgen/internal/tests/support/expect"
)

// sameContext is a hook that fails the test if a call leaves its thread with another context.
type sameContext struct {
	t  *testing.T
	cu *cuda.Lib
}

func (h sameContext) Before(ffi.Call) (ffi.HookState, error) {
	runtime.LockOSThread()
	ctx, err := h.cu.CtxGetCurrent()
	return ffi.HookState(ctx), err
}

func (h sameContext) After(call ffi.Call, before ffi.HookState, _ error) {
	defer runtime.UnlockOSThread()
	if after := expect.Value(h.cu.CtxGetCurrent()); after != cuda.Context(before) && !call.ThreadState {
		h.t.Errorf("%s changed the thread's context from %#x to %#x", call.Function, before, after)
		expect.NoError(h.t, h.cu.CtxSetCurrent(cuda.Context(before)))
	}
}

// inOtherContexts runs a test inside each kind of context that is not the primary one.
func inOtherContexts(t *testing.T, test func(t *testing.T, cu *cuda.Lib, primary, other cuda.Context)) {
	cu, primary := openGPU(t)
	run := func(t *testing.T, other cuda.Context) {
		expect.NoError(t, cu.Do(other, func() error {
			test(t, cu, primary, other)
			expect.Equal(t, expect.Value(cu.CtxGetCurrent()), other)
			return nil
		}))
	}
	t.Run("green", func(t *testing.T) {
		if !cu.Has("cuGreenCtxCreate") {
			t.Skip("green contexts need driver 12.4")
		}
		all := expect.Value(cu.DeviceGetDevResource(0, cuda.DevResourceTypeSm))
		green := expect.Value(cu.GreenCtxCreate(expect.Value(cu.DevResourceGenerateDesc([]cuda.DevResource{all})), 0, cuda.GreenCtxDefaultStream))
		run(t, expect.Value(cu.CtxFromGreenCtx(green)))
		expect.NoError(t, cu.GreenCtxDestroy(green))
	})
	t.Run("created", func(t *testing.T) {
		expect.NoError(t, cu.Do(primary, func() error {
			created := expect.Value(cu.CtxCreate(0, 0))
			run(t, created)
			return cu.CtxDestroy(created)
		}))
	})
}

func TestEveryHookRestoresTheContext(t *testing.T) {
	inOtherContexts(t, func(t *testing.T, cu *cuda.Lib, primary, other cuda.Context) {
		rt, g := optional(t, cudart.Default), expect.Value(gpu.Default())
		for name, hook := range map[string]ffi.Hook{"cuda": cu.Current(primary), "cudart": rt.Current(0), "gpu": expect.Value(g.OnDevice(0))} {
			// Alone, a hook takes another way from its second call on.
			for _, hooked := range []*cudart.Lib{rt.With(hook), rt.With(sameContext{t, cu}).With(hook)} {
				memory := expect.Value(hooked.Malloc(size))
				expect.Equal(t, expect.Value(cu.PointerGetAttributeContext(memory)), primary)
				expect.NoError(t, hooked.Free(memory))
				expect.NoError(t, hooked.Free(expect.Value(hooked.Malloc(size))))
				if now := expect.Value(cu.CtxGetCurrent()); now != other {
					t.Fatalf("%s's hook left the context %#x, not %#x", name, now, other)
				}
			}
		}
		expect.NoError(t, rt.Do(0, func() error {
			expect.Equal(t, expect.Value(cu.CtxGetCurrent()), primary)
			return nil
		}))
	})
}

func TestRuntimesHookLeavesNoContextWhereThereWasNone(t *testing.T) {
	cu, _ := openGPU(t)
	rt := optional(t, cudart.Default)
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	expect.NoError(t, cu.CtxSetCurrent(0))
	hooked := rt.With(rt.Current(0))
	for range 2 {
		memory := expect.Value(hooked.Malloc(size))
		expect.NoError(t, errors.Join(hooked.Memset(memory, 1, size), hooked.DeviceSynchronize(), hooked.DeviceReset()))
		expect.Equal(t, expect.Value(cu.CtxGetCurrent()), 0)
	}
	// The hook still works after a reset, and on the driver's calls too.
	cu = cu.With(rt.Current(0))
	for range 2 {
		expect.NoError(t, errors.Join(cu.MemFree(expect.Value(cu.MemAlloc(size))), hooked.DeviceReset()))
	}
	expect.Error(t, rt.With(rt.Current(1<<20)).DeviceSynchronize(), cudart.ErrorInvalidDevice)
}

// Each method of the runtime that takes no argument, or only a device, is called with no hook to protect the thread.
func TestRuntimeKeepsTheContextByItself(t *testing.T) {
	inOtherContexts(t, func(t *testing.T, cu *cuda.Lib, _, _ cuda.Context) {
		rt, calls := reflect.ValueOf(optional(t, cudart.Default).With(sameContext{t, cu})), 0
		for method, fn := range rt.Methods() {
			switch in := fn.Type().NumIn(); {
			case method.Name == "DeviceReset" || method.Name == "SetDevice" || method.Name == "ThreadExit":
				continue
			case in == 0:
				fn.Call(nil)
			case in == 1 && fn.Type().In(0) == reflect.TypeFor[int]():
				fn.Call([]reflect.Value{reflect.ValueOf(0)})
			default:
				continue
			}
			calls++
		}
		if calls < 20 {
			t.Errorf("only %d methods were called", calls)
		}
	})
}

func TestNCCLKeepsTheContext(t *testing.T) {
	onLoopback(t)
	inOtherContexts(t, func(t *testing.T, cu *cuda.Lib, primary, _ cuda.Context) {
		nc, inPrimary := optional(t, nccl.Default), cu.With(cu.Current(primary))
		comm := expect.Value(nc.With(cu.Current(primary)).CommInitRank(1, expect.Value(nc.GetUniqueId()), 0))
		stream := expect.Value(inPrimary.StreamCreate(0))
		nc = nc.With(sameContext{t, cu})
		child, memory := expect.Value(nc.CommSplit(comm, 0, 0, nil)), expect.Value(nc.MemAlloc(2*size))
		reduce := func() error { return nc.AllReduce(memory, memory+size, n, nccl.Float32, nccl.Sum, *child, stream) }
		expect.NoError(t, errors.Join(
			reduce(), nc.Group(reduce), inPrimary.StreamSynchronize(stream),
			nc.CommDeregister(comm, expect.Value(nc.CommRegister(comm, memory, size))), nc.MemFree(memory),
			nc.CommAbort(*child), nc.CommFinalize(comm), nc.CommDestroy(comm), nc.CommDestroy(expect.Value(nc.CommInitAll(1, nil))[0])))
	})
}
