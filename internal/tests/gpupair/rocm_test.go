//go:build sdk

package gpupair

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/gpu"
	"github.com/symgen/symgen/generated/hip"
	"github.com/symgen/symgen/internal/tests/support/clib"
	"github.com/symgen/symgen/internal/tests/support/expect"
	"github.com/symgen/symgen/internal/tests/support/kfd"
)

// TestUnderROCm runs the real HIP on the stand-in driver.
func TestUnderROCm(t *testing.T) {
	kfd.Build(t, "testdata/twins.c").Run(t, func(t *testing.T) {
		g := expect.Value(gpu.Load())
		expect.Equal(t, expect.Value(g.DeviceGetCount()), 2)
		t.Run("scenario", func(t *testing.T) { runWholeScenario(t, g) })
		runBeyondScenario(t, g)
		runParts(t, g, part{"by name", translatesForHIP}, part{"no match", refusesWhatHasNoMatch})
		t.Run("no contexts", func(t *testing.T) { needsNoContexts(t, g) })
		t.Run("choice", choice)
		t.Run("close", func(t *testing.T) { closes(t, g) })
	})
}

func translatesForHIP(t *testing.T, r rig) {
	expectAttributes(t, r, map[gpu.DeviceAttribute]int{
		gpu.DeviceAttributeMaxBlockDimZ: 1024, gpu.DeviceAttributeWarpSize: 32, gpu.DeviceAttributePciBusId: 2,
		gpu.DeviceAttributeGlobalMemoryBusWidth: 384, gpu.DeviceAttributeComputeCapabilityMajor: 11,
	})
	expect.Equal(t, expect.Value(r.DeviceGetName(1)), "Stand-in gfx1100")
	expect.Equal(t, expect.Value(r.DeviceGetPCIBusId(1)), "0000:02:00.0")
	expect.Equal(t, expect.Value(r.DeviceGetUuid(1)).Bytes, [16]byte([]byte("1122334455667701")))

	failing := func(status hip.Error) error {
		return r.With(ffi.Inject(func(ffi.Call) error { return status })).CtxSynchronize()
	}
	expect.Error(t, failing(hip.ErrorInvalidKernelFile), gpu.ErrorInvalidPtx)
	// This has the number of CUDA's ErrorInvalidClusterSize.
	err := failing(hip.ErrorInvalidTexture)
	expect.Error(t, err, hip.ErrorInvalidTexture)
	expect.Equal(t, errors.Is(err, gpu.ErrorInvalidClusterSize), false)
}

// needsNoContexts checks that a program which uses OnDevice calls none of the functions that HIP has deprecated.
func needsNoContexts(t *testing.T, g *gpu.Lib) {
	called := map[string]bool{}
	runParts(t, g.With(recorder(called)), slices.DeleteFunc(slices.Clone(scenario), func(p part) bool { return p.name == "contexts" || p.name == "graph" })...)
	for function := range called {
		holds(t, !strings.Contains(function, "Ctx"), "one function", function)
	}
}

func choice(t *testing.T) {
	nvidia, amd := compileDouble(t), os.Getenv("SYMGEN_HIP_PATH")
	both := ffi.WithPath(amd, filepath.Dir(nvidia))
	g := expect.Value(gpu.Load(both))
	expect.Equal(t, g.Info().Path, nvidia)
	holds(t, g.CUDA() != nil && g.HIP() == nil, "the vendor", g.Vendor())

	for _, devices := range []string{"none", "0"} {
		t.Setenv("STANDIN_CUDA_DEVICES", devices)
		g = expect.Value(gpu.Load(both))
		holds(t, g.CUDA() == nil && g.HIP() != nil, "the vendor", g.Vendor())
	}
	expect.Error(t, expect.ErrorOf(gpu.Load(ffi.WithPath(filepath.Dir(nvidia)))), gpu.ErrNoDevice, "NVIDIA: "+nvidia+": it counts no devices")
	t.Setenv("SYMGEN_GPU_PATH", t.TempDir())
	expect.Error(t, expect.ErrorOf(gpu.Load()), ffi.ErrNotFound, os.Getenv("SYMGEN_GPU_PATH"))
}

func TestRealLibrariesWithNoDevice(t *testing.T) {
	if _, err := os.Stat("/dev/kfd"); err == nil {
		t.Skip("this machine has an AMD device")
	}
	stubs := filepath.Join(clib.SDK(t, clib.CUDALibraries), "stubs")
	_, err := gpu.Load(ffi.WithPath(stubs, clib.SDK(t, clib.ROCmLibraries)))
	expect.Error(t, err, gpu.ErrNoDevice, "libamdhip64.so.6", "hipInit: hipErrorNoDevice (100)")
	expect.Error(t, err, gpu.ErrorNoDevice)
	holds(t, strings.Contains(err.Error(), "STUB_LIBRARY"), "the message about the stub", err)
	t.Log(err)
}
