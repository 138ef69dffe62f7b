//go:build sdk

package gpupair

import (
	"errors"
	"sync"
	"testing"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/cuda"
	"github.com/symgen/symgen/generated/gpu"
	"github.com/symgen/symgen/internal/tests/support/clib"
	"github.com/symgen/symgen/internal/tests/support/expect"
	"github.com/symgen/symgen/parser/manifest"
)

// compileDouble builds the test double of CUDA against the real header, and returns the file.
func compileDouble(t *testing.T) string {
	t.Helper()
	return clib.Compile(t, "libcuda.so.1", "-O0", "-Wl,-Bsymbolic", "testdata/devices.c", "testdata/work.c", "-isystem", clib.SDK(t, clib.CUDAHeaders))
}

// TestOnCUDADouble checks the side of CUDA, whose driver runs only on a real GPU.
func TestOnCUDADouble(t *testing.T) {
	g := expect.Value(gpu.Load(ffi.WithPath(compileDouble(t))))
	t.Run("scenario", func(t *testing.T) { runWholeScenario(t, g) })
	runParts(t, g, wrapper...)
	runParts(t, g, part{"by name", translatesForCUDA}, part{"no match", refusesWhatHasNoMatch})
	t.Run("close", func(t *testing.T) { closes(t, g) })
}

// runWholeScenario also checks that the scenario leaves no pair out.
func runWholeScenario(t *testing.T, g *gpu.Lib) {
	called := map[string]bool{}
	runParts(t, g.With(recorder(called)), scenario...)
	pairs, diagnostics := manifest.ParsePairsFile("../../../tables/gpu/pairs.toml")
	if pairs == nil {
		t.Fatal(diagnostics)
	}
	for _, f := range pairs.Functions {
		if name := byVendor(g, "cu"+f.Name, "hip"+f.With, "hip"+f.With); !g.Has("cu"+f.Name) || !called[name] {
			t.Errorf("%s is missing, or the scenario does not call it", name)
		}
	}
}

// recorder returns a hook that notes the C functions that are called.
func recorder(called map[string]bool) ffi.Hook {
	var lock sync.Mutex
	return ffi.Inject(func(call ffi.Call) error {
		lock.Lock()
		defer lock.Unlock()
		called[call.Function] = true
		return nil
	})
}

func translatesForCUDA(t *testing.T, r rig) {
	expectAttributes(t, r, map[gpu.DeviceAttribute]int{
		gpu.DeviceAttributeMaxBlockDimZ: 64, gpu.DeviceAttributeWarpSize: 32, gpu.DeviceAttributeMultiprocessorCount: 101,
		gpu.DeviceAttributeGlobalMemoryBusWidth: 512, gpu.DeviceAttributeMaxSharedMemoryPerBlockOptin: 65536,
		gpu.DeviceAttributeClusterLaunch: -1,
	})
	expect.Equal(t, expect.Value(r.DeviceGetName(1)), "stand-in 1")
	expect.Equal(t, expect.Value(r.DeviceGetPCIBusId(1)), "0000:01:00.0")
	expect.Equal(t, expect.Value(r.DeviceGetUuid(1)).Bytes[15], 31)
	expect.Equal(t, expect.Value(r.DeviceCanAccessPeer(0, 1)), 1)

	values := []ffi.Ptr{3, 0}
	expect.Value(r.ModuleLoadDataEx(kernelsPTX, []gpu.JitOption{gpu.JitOptimizationLevel, gpu.JitMaxThreadsPerBlock}, values))
	expect.Equal(t, [2]ffi.Ptr(values), [2]ffi.Ptr{3, 256})

	_, err := r.ModuleLoadData([]byte("no kernel"))
	expect.Error(t, err, gpu.ErrorInvalidPtx, "the stand-in's text")
	expect.Error(t, err, cuda.ErrorInvalidPtx)
	expect.Error(t, r.LaunchKernel(0, 0, 0, 0, 0, 0, 0, 0, 0, nil), gpu.ErrorInvalidClusterSize)
	_, node, log, err := r.GraphInstantiate(0)
	expect.Error(t, err, gpu.ErrorInvalidValue)
	holds(t, node == 7 && log == "no graph", "the log of a failure", log)

	expect.Error(t, expect.ErrorOf(r.GraphNodeGetType(2)), errors.ErrUnsupported, "GraphNodeGetType", "which has no match")
	expect.Error(t, expect.ErrorOf(r.StreamGetFlags(0)), errors.ErrUnsupported, "gave CUstream_flags(64)")
}

// expectAttributes checks attributes of the second device, whose numbers or names differ between the vendors.
func expectAttributes(t *testing.T, r rig, want map[gpu.DeviceAttribute]int) {
	t.Helper()
	for attribute, value := range want {
		if got := expect.Value(r.DeviceGetAttribute(attribute, 1)); got != value {
			t.Errorf("%v is %d, want %d", attribute, got, value)
		}
	}
}

func refusesWhatHasNoMatch(t *testing.T, r rig) {
	unreached := r.bare.With(ffi.Inject(func(call ffi.Call) error {
		t.Errorf("%s was called", call.Function)
		return ffi.ErrClosed
	}))
	noMatch := func(err error, what string) {
		t.Helper()
		expect.Error(t, err, errors.ErrUnsupported, string(r.Vendor())+" has no match for "+what)
	}
	noMatch(expect.ErrorOf(unreached.DeviceGetAttribute(9999, 0)), "DeviceAttribute(9999)")
	noMatch(expect.ErrorOf(unreached.StreamCreate(gpu.StreamNonBlocking|8)), "StreamFlags(8)")
	noMatch(expect.ErrorOf(unreached.MemHostAlloc(1, 1<<31)), "MemHostAllocFlags(2147483648)")
	noMatch(unreached.Memcpy3D(&gpu.Memcpy3D{SrcMemoryType: 3}), "MemoryType(3)")
	noMatch(expect.ErrorOf(unreached.Capture(0, 7, nil)), "StreamCaptureMode(7)")
	expect.Error(t, expect.ErrorOf(unreached.GraphCreate(1)), ffi.ErrArgument, "GraphCreate: flags", "must be 0")
	if r.Vendor() == gpu.HIP {
		noMatch(expect.ErrorOf(unreached.DeviceGetAttribute(gpu.DeviceAttributeClusterLaunch, 0)), "CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH")
		noMatch(expect.ErrorOf(unreached.CtxCreate(gpu.CtxMapHost|gpu.CtxSyncMemops, 0)), "CU_CTX_SYNC_MEMOPS")
		noMatch(expect.ErrorOf(unreached.ModuleLoadDataEx(nil, []gpu.JitOption{gpu.JitTarget}, []ffi.Ptr{90})), "CU_JIT_TARGET")
		noMatch(unreached.FuncSetAttribute(0, gpu.FuncAttributeNumRegs, 1), "CU_FUNC_ATTRIBUTE_NUM_REGS")
	}
}

func closes(t *testing.T, g *gpu.Lib) {
	derived := g.With(expect.Value(g.OnDevice(0)))
	expect.Equal(t, g.Has("cuDriverGetVersion"), false)
	expect.NoError(t, derived.Close())
	expect.Error(t, g.CtxSynchronize(), ffi.ErrClosed)
	expect.Error(t, expect.ErrorOf(g.StreamGetFlags(0)), ffi.ErrClosed)
	expect.Equal(t, g.Has("cuMemAlloc"), false)
}
