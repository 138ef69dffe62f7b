package gpupair

import (
	"errors"
	"runtime"
	"testing"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/gpu"
	"github.com/symgen/symgen/internal/tests/support/expect"
)

// inNewContext runs f in a new context of the last device.
func (r rig) inNewContext(f func(g *gpu.Lib) error) error {
	ctx := expect.Value(r.bare.CtxCreate(0, gpu.Device(expect.Value(r.DeviceGetCount())-1)))
	defer func() { expect.NoError(r.t, r.bare.CtxDestroy(ctx)) }()
	return f(r.bare)
}

var contextEdges = []edge{
	{"a pop of nothing", gpu.ErrorInvalidContext, func(r rig) error { return expect.ErrorOf(r.bare.CtxPopCurrent()) }},
	{"a push of null", gpu.ErrorInvalidValue, func(r rig) error { return r.bare.CtxPushCurrent(0) }},
	{"setting null", nil, func(r rig) error { return r.bare.CtxSetCurrent(0) }},
	{"setting null pops", gpu.ErrorInvalidContext, func(r rig) error {
		expect.NoError(r.t, errors.Join(r.bare.CtxPushCurrent(r.context()), r.bare.CtxSetCurrent(0)))
		return expect.ErrorOf(r.bare.CtxPopCurrent())
	}},
	{"CtxDestroy of null", gpu.ErrorInvalidValue, func(r rig) error { return r.bare.CtxDestroy(0) }},
	{"CtxDestroy of a primary context", gpu.ErrorInvalidContext, func(r rig) error { return r.bare.CtxDestroy(r.context()) }},
	{"two ways to schedule", gpu.ErrorInvalidValue, func(r rig) error { return expect.ErrorOf(r.bare.CtxCreate(gpu.CtxSchedSpin|gpu.CtxSchedYield, 0)) }},
	{"ModuleGetFunction in another context", nil, func(r rig) error {
		module := r.module()
		return r.inNewContext(func(g *gpu.Lib) error { return expect.ErrorOf(g.ModuleGetFunction(module, "shape")) })
	}},
	{"ModuleGetGlobal in another context", nil, func(r rig) error {
		module := r.module()
		return r.inNewContext(func(g *gpu.Lib) error {
			_, _, err := g.ModuleGetGlobal(module, "answer")
			return err
		})
	}},
	{"ModuleUnload in another context", nil, func(r rig) error {
		module := expect.Value(r.ModuleLoadData(r.image()))
		return r.inNewContext(func(g *gpu.Lib) error { return g.ModuleUnload(module) })
	}},
	{"FuncGetAttribute in another context", nil, func(r rig) error {
		shape := r.kernel("shape")
		return r.inNewContext(func(g *gpu.Lib) error { return expect.ErrorOf(g.FuncGetAttribute(gpu.FuncAttributeNumRegs, shape)) })
	}},
	{"FuncSetAttribute in another context", nil, func(r rig) error {
		shape := r.kernel("shape")
		return r.inNewContext(func(g *gpu.Lib) error {
			return g.FuncSetAttribute(shape, gpu.FuncAttributeMaxDynamicSharedSizeBytes, 8)
		})
	}},
	{"the occupancy in another context", nil, func(r rig) error {
		shape := r.kernel("shape")
		return r.inNewContext(func(g *gpu.Lib) error {
			return expect.ErrorOf(g.OccupancyMaxActiveBlocksPerMultiprocessor(shape, 32, 0))
		})
	}},
	{"a launch of another context's kernel", gpu.ErrorInvalidHandle, func(r rig) error {
		shape := r.kernel("shape")
		return r.inNewContext(func(g *gpu.Lib) error { return g.LaunchKernel(shape, 1, 1, 1, 1, 1, 1, 0, 0, r.shapeArgs()) })
	}},
	{"a launch on another context's stream", nil, func(r rig) error {
		shape := r.kernel("shape")
		return r.inNewContext(func(g *gpu.Lib) error { return g.LaunchKernel(shape, 1, 1, 1, 1, 1, 1, 0, r.stream, r.shapeArgs()) })
	}},
	{"an event of another context", gpu.ErrorInvalidHandle, func(r rig) error {
		event := r.event()
		return r.inNewContext(func(g *gpu.Lib) error { return g.EventRecord(event, 0) })
	}},
}

// contextStack checks that the current device follows the stack of contexts.
func contextStack(t *testing.T, r rig) {
	g := r.bare
	if expect.Value(g.DeviceGetCount()) < 2 {
		t.Skip("it needs two devices")
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	first, second := expect.Value(g.DevicePrimaryCtxRetain(0)), expect.Value(g.DevicePrimaryCtxRetain(1))
	expectOn := func(device gpu.Device, err error) {
		t.Helper()
		expect.NoError(t, err)
		expect.Equal(t, expect.Value(g.CtxGetDevice()), device)
	}
	pop := func(want gpu.Context) error { return yields(want)(g.CtxPopCurrent()) }

	expectOn(0, g.CtxSetCurrent(first))
	expectOn(1, g.CtxPushCurrent(second))
	expectOn(0, g.CtxPushCurrent(first))
	expectOn(1, g.CtxSetCurrent(second))
	expectOn(1, pop(second))
	expectOn(0, pop(second))

	created, err := g.CtxCreate(gpu.CtxSchedBlockingSync|gpu.CtxMapHost, 1)
	expectOn(1, err)
	expectOn(0, g.CtxDestroy(created))

	// A hook's device must not stand in for the thread's.
	hooked := g.With(expect.Value(g.OnDevice(1)))
	expectOn(1, hooked.CtxPushCurrent(second))
	expectOn(0, expect.ErrorOf(hooked.CtxPopCurrent()))
	expectOn(0, g.DoOnDevice(1, func() error {
		expectOn(0, g.CtxPushCurrent(first))
		expectOn(1, pop(first))
		return nil
	}))
	expect.NoError(t, pop(first))
	expect.Error(t, pop(0), gpu.ErrorInvalidContext)
	expect.NoError(t, errors.Join(g.DevicePrimaryCtxRelease(0), g.DevicePrimaryCtxRelease(1)))
}

func hooksChooseTheDevice(t *testing.T, r rig) {
	g := r.bare
	if expect.Value(g.DeviceGetCount()) < 2 {
		t.Skip("it needs two devices")
	}
	second := expect.Value(g.OnDevice(1))
	onSecond := g.With(second)
	expect.Equal(t, expect.Value(onSecond.CtxGetDevice()), 1)
	expect.NoError(t, g.DoOnDevice(0, func() error {
		expect.Equal(t, expect.Value(onSecond.CtxGetDevice()), 1)
		expect.Equal(t, expect.Value(g.CtxGetDevice()), 0)
		return nil
	}))
	first := onSecond.Current(expect.Value(g.DevicePrimaryCtxRetain(0)))
	expect.Equal(t, expect.Value(onSecond.With(first).CtxGetDevice()), 0)

	// Another package gets the hook's effect, and its errors as gpu's.
	if other := g.CUDA(); other != nil {
		expect.Equal(t, expect.Value(other.With(second).CtxGetDevice()), 1)
		expect.Error(t, other.With(g.Current(0)).CtxSynchronize(), gpu.ErrorInvalidValue)
	} else {
		expect.Equal(t, expect.Value(g.HIP().With(second).GetDevice()), 1)
		expect.Error(t, g.HIP().With(g.Current(0)).DeviceSynchronize(), gpu.ErrorInvalidValue)
	}
	injected := g.With(ffi.Inject(func(ffi.Call) error { return gpu.ErrorLaunchFailed }))
	expect.Error(t, injected.CtxSynchronize(), gpu.ErrorLaunchFailed, "injected")
}
