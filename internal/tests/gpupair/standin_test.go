//go:build sdk

package gpupair

import (
	"errors"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/cuda"
	"github.com/symgen/symgen/generated/gpu"
	"github.com/symgen/symgen/generated/hip"
	"github.com/symgen/symgen/internal/tests/support/clib"
	"github.com/symgen/symgen/internal/tests/support/expect"
	"github.com/symgen/symgen/parser/manifest"
)

// compile builds a vendor's stand-in against its real header, and returns the file.
func compile(t *testing.T, vendor gpu.Vendor, flags ...string) string {
	t.Helper()
	flags = append(flags, "-O0", "-Wno-unused-function", "-Wl,-Bsymbolic", "testdata/devices.c", "testdata/work.c", "-isystem")
	if vendor == gpu.CUDA {
		return clib.Compile(t, "libcuda.so.1", append(flags, clib.SDK(t, clib.CUDAHeaders))...)
	}
	return clib.Compile(t, "libamdhip64.so.6", append(flags, clib.SDK(t, clib.ROCmHeaders), "-D__HIP_PLATFORM_AMD__")...)
}

// TestStandIns holds all that needs the two stand-ins, so that they are compiled once.
func TestStandIns(t *testing.T) {
	files := map[gpu.Vendor]string{gpu.CUDA: compile(t, gpu.CUDA), gpu.HIP: compile(t, gpu.HIP)}
	t.Run("choice", func(t *testing.T) { choice(t, files[gpu.CUDA], files[gpu.HIP]) })
	for vendor, file := range files {
		for name, test := range map[string]func(*testing.T, *gpu.Lib){
			"scenario": wholeScenario, "by name": translatesByName, "no match": refusesWhatHasNoMatch,
			"hooks": hooksChooseTheDevice, "allocations": allocatesNothing, "close": closes,
		} {
			t.Run(string(vendor)+"/"+name, func(t *testing.T) {
				g := expect.Value(gpu.Load(ffi.WithPath(file)))
				expect.Equal(t, g.Vendor(), vendor)
				test(t, g)
			})
		}
	}
}

func choice(t *testing.T, nvidia, amd string) {
	both := ffi.WithPath(filepath.Dir(amd), filepath.Dir(nvidia))
	g := expect.Value(gpu.Load(both))
	expect.Equal(t, g.Info().Path, nvidia)
	holds(t, g.CUDA() != nil && g.HIP() == nil, "the vendor", g.Vendor())

	for _, devices := range []string{"none", "0"} {
		t.Setenv("STANDIN_CUDA_DEVICES", devices)
		g = expect.Value(gpu.Load(both))
		expect.Equal(t, g.Info().Path, amd)
		holds(t, g.CUDA() == nil && g.HIP() != nil, "the vendor", g.Vendor())
	}
	t.Setenv("SYMGEN_HIP_PATH", amd)
	t.Setenv("SYMGEN_CUDA_PATH", nvidia)
	expect.Equal(t, expect.Value(gpu.Load()).Vendor(), gpu.HIP)
	t.Setenv("SYMGEN_GPU_PATH", t.TempDir())
	expect.Error(t, expect.ErrorOf(gpu.Load()), ffi.ErrNotFound, os.Getenv("SYMGEN_GPU_PATH"))

	t.Setenv("STANDIN_HIP_DEVICES", "none")
	_, err := gpu.Load(both)
	expect.Error(t, err, gpu.ErrNoDevice, "NVIDIA: "+nvidia+": it counts no devices", "AMD: "+amd+": hipInit: hipErrorNoDevice (100)")
	expect.Error(t, err, gpu.ErrorNoDevice)
}

// wholeScenario also checks that the scenario leaves no pair out. The same code runs on both vendors, so one can tell.
func wholeScenario(t *testing.T, g *gpu.Lib) {
	called := map[string]bool{}
	runScenario(t, g.With(ffi.Inject(func(call ffi.Call) error {
		called[call.Function] = true
		return nil
	})), true)
	pairs, diagnostics := manifest.ParsePairsFile("../../../tables/gpu/pairs.toml")
	if pairs == nil {
		t.Fatal(diagnostics)
	}
	for _, f := range pairs.Functions {
		if name := "cu" + f.Name; !g.Has(name) || g.Vendor() == gpu.CUDA && !called[name] {
			t.Errorf("%s is missing, or the scenario does not call it", name)
		}
	}
}

// translatesByName checks values whose numbers or names differ between the vendors.
func translatesByName(t *testing.T, g *gpu.Lib) {
	for attribute, want := range map[gpu.DeviceAttribute]int{
		gpu.DeviceAttributeMaxBlockDimZ: 64, gpu.DeviceAttributeWarpSize: 32, gpu.DeviceAttributeMultiprocessorCount: 101,
		gpu.DeviceAttributeGlobalMemoryBusWidth: 512, gpu.DeviceAttributeMaxSharedMemoryPerBlockOptin: 65536,
	} {
		expect.Equal(t, expect.Value(g.DeviceGetAttribute(attribute, 1)), want)
	}
	expect.Equal(t, expect.Value(g.DeviceGetName(1)), "stand-in 1")
	expect.Equal(t, expect.Value(g.DeviceGetPCIBusId(1)), "0000:01:00.0")
	expect.Equal(t, expect.Value(g.DeviceGetUuid(1)).Bytes[15], 31)
	expect.Equal(t, expect.Value(g.DeviceCanAccessPeer(0, 1)), 1)
	expect.Equal(t, expect.Value(g.GraphNodeGetType(1)), gpu.GraphNodeTypeBatchMemOp)

	values := []ffi.Ptr{3, 0}
	expect.Value(g.ModuleLoadDataEx(shapePTX, []gpu.JitOption{gpu.JitOptimizationLevel, gpu.JitMaxThreadsPerBlock}, values))
	expect.Equal(t, [2]ffi.Ptr(values), [2]ffi.Ptr{3, 256})

	_, err := g.ModuleLoadData([]byte("no kernel"))
	expect.Error(t, err, gpu.ErrorInvalidPtx, "the stand-in's text")
	expect.Error(t, err, map[gpu.Vendor]error{gpu.CUDA: cuda.ErrorInvalidPtx, gpu.HIP: hip.ErrorInvalidKernelFile}[g.Vendor()])
	expect.Error(t, g.Memcpy3D(nil), gpu.ErrorInvalidValue)
	_, node, log, err := g.GraphInstantiate(0)
	expect.Error(t, err, gpu.ErrorInvalidValue)
	holds(t, node == 7 && log == "no graph", "the log of a failure", log)
}

func refusesWhatHasNoMatch(t *testing.T, g *gpu.Lib) {
	unreached := g.With(ffi.Inject(func(call ffi.Call) error {
		t.Errorf("%s was called", call.Function)
		return ffi.ErrClosed
	}))
	noMatch := func(err error, what string) {
		t.Helper()
		expect.Error(t, err, errors.ErrUnsupported, string(g.Vendor())+" has no match for "+what)
	}
	noMatch(expect.ErrorOf(unreached.DeviceGetAttribute(9999, 0)), "DeviceAttribute(9999)")
	noMatch(expect.ErrorOf(unreached.StreamCreate(gpu.StreamNonBlocking|8)), "StreamFlags(8)")
	noMatch(expect.ErrorOf(unreached.MemHostAlloc(1, 1<<31)), "MemHostAllocFlags(2147483648)")
	noMatch(unreached.Memcpy3D(&gpu.Memcpy3D{SrcMemoryType: 3}), "MemoryType(3)")
	noMatch(expect.ErrorOf(unreached.Capture(0, 7, nil)), "StreamCaptureMode(7)")
	expect.Error(t, expect.ErrorOf(unreached.GraphCreate(1)), ffi.ErrArgument, "GraphCreate: flags", "must be 0")
	expect.Error(t, expect.ErrorOf(g.GraphNodeGetType(2)), errors.ErrUnsupported, "GraphNodeGetType", "which has no match")
	unknownFlag := map[gpu.Vendor]string{gpu.CUDA: "gave CUstream_flags(64)", gpu.HIP: "gave 64"}[g.Vendor()]
	expect.Error(t, expect.ErrorOf(g.StreamGetFlags(0)), errors.ErrUnsupported, unknownFlag)

	// Both vendors fail here with 912, which means different things.
	err := g.LaunchKernel(0, 0, 0, 0, 0, 0, 0, 0, 0, nil)
	expect.Equal(t, errors.Is(err, gpu.ErrorInvalidClusterSize), g.Vendor() == gpu.CUDA)
	if g.Vendor() == gpu.CUDA {
		expect.Equal(t, expect.Value(g.DeviceGetAttribute(gpu.DeviceAttributeClusterLaunch, 0)), -1)
		return
	}
	expect.Error(t, err, hip.ErrorInvalidTexture, "hipModuleLaunchKernel")
	noMatch(expect.ErrorOf(unreached.DeviceGetAttribute(gpu.DeviceAttributeClusterLaunch, 0)), "CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH")
	noMatch(expect.ErrorOf(unreached.CtxCreate(gpu.CtxMapHost|gpu.CtxSyncMemops, 0)), "CU_CTX_SYNC_MEMOPS")
	noMatch(expect.ErrorOf(unreached.ModuleLoadDataEx(shapePTX, []gpu.JitOption{gpu.JitTarget}, []ffi.Ptr{90})), "CU_JIT_TARGET")
	noMatch(unreached.FuncSetAttribute(0, gpu.FuncAttributeNumRegs, 1), "CU_FUNC_ATTRIBUTE_NUM_REGS")
}

func hooksChooseTheDevice(t *testing.T, g *gpu.Lib) {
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
		expect.Error(t, other.With(g.Current(99)).CtxSynchronize(), gpu.ErrorInvalidContext)
	} else {
		expect.Equal(t, expect.Value(g.HIP().With(second).GetDevice()), 1)
		expect.Error(t, g.HIP().With(g.Current(99)).DeviceSynchronize(), gpu.ErrorInvalidContext)
	}
	injected := g.With(ffi.Inject(func(ffi.Call) error { return gpu.ErrorLaunchFailed }))
	expect.Error(t, injected.CtxSynchronize(), gpu.ErrorLaunchFailed, "injected")
}

func allocatesNothing(t *testing.T, g *gpu.Lib) {
	if build, ok := debug.ReadBuildInfo(); ok && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector makes pools drop their memory")
	}
	r := newRig(t, g)
	shape, host, data, args := loadShape(t, r), expect.Value(r.MemAllocHost(8)), make([]byte, 8), new(ffi.Args)
	box := &gpu.Memcpy3D{SrcMemoryType: gpu.MemorytypeDevice, SrcDevice: r.block, DstMemoryType: gpu.MemorytypeHost, DstHost: host.Ptr()}
	measure := func(name string, want error, call func() error) {
		expect.Equal(t, call(), want)
		if n := testing.AllocsPerRun(1000, func() { _ = call() }); n != 0 {
			t.Errorf("%s allocates %v times", name, n)
		}
	}
	for name, call := range map[string]func() error{
		"LaunchKernel": func() error {
			return r.LaunchKernel(shape, 1, 1, 1, 1, 1, 1, 0, r.stream, args.Reset().Ptr(r.block).Uint32(1))
		},
		"MemcpyHtoD":         func() error { return r.MemcpyHtoD(r.block, data) },
		"MemcpyDtoH":         func() error { return r.MemcpyDtoH(data, r.block) },
		"MemcpyHtoDAsync":    func() error { return r.MemcpyHtoDAsync(r.block, host, r.stream) },
		"MemcpyDtoHAsync":    func() error { return r.MemcpyDtoHAsync(host, r.block, r.stream) },
		"Memcpy":             func() error { return r.Memcpy(r.block, r.block+8, 8) },
		"MemcpyAsync":        func() error { return r.MemcpyAsync(r.block, r.block+8, 8, r.stream) },
		"Memcpy3DAsync":      func() error { return r.Memcpy3DAsync(box, r.stream) },
		"DeviceGetAttribute": func() error { return expect.ErrorOf(g.DeviceGetAttribute(gpu.DeviceAttributeWarpSize, 0)) },
	} {
		measure(name, nil, call)
	}
	expect.NoError(t, r.MemFreeHost(host))
	hold(t, r)
	measure("StreamQuery", gpu.ErrorNotReady, func() error { return r.StreamQuery(r.stream) })
}

func closes(t *testing.T, g *gpu.Lib) {
	derived := g.With(expect.Value(g.OnDevice(0)))
	expect.Equal(t, g.Has("cuDriverGetVersion"), false)
	expect.NoError(t, derived.Close())
	expect.Error(t, g.CtxSynchronize(), ffi.ErrClosed)
	expect.Equal(t, g.Has("cuMemAlloc"), false)
}

func TestCommonPathNeedsNoHIPContexts(t *testing.T) {
	g := expect.Value(gpu.Load(ffi.WithPath(compile(t, gpu.HIP, "-DWITHOUT_CONTEXTS"))))
	expect.Equal(t, g.Has("cuCtxPushCurrent") || g.Has("cuDevicePrimaryCtxRetain"), false)
	for _, part := range []func(*testing.T, rig){devices, copies, memsets, hostMemory, streams, events, launches, capture, waiting} {
		part(t, newRig(t, g))
	}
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
