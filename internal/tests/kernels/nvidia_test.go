package kernels

import (
	"fmt"
	"testing"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/cuda"
	"github.com/symgen/symgen/generated/gpu"
	"github.com/symgen/symgen/internal/tests/kernels/nvidia"
	"github.com/symgen/symgen/internal/tests/kernels/portable"
	"github.com/symgen/symgen/internal/tests/support/expect"
)

func firstNVIDIA(t *testing.T) (*gpu.Lib, *cuda.Lib) {
	g := firstDevice(t)
	if g.CUDA() == nil || !g.CUDA().Has("cuFuncGetParamInfo") {
		t.Skip("this needs an NVIDIA GPU with driver 12.4")
	}
	return g, g.CUDA()
}

func TestCheckArgsOnRealDevice(t *testing.T) {
	g, cu := firstNVIDIA(t)
	ks := expect.Value(portable.Compile(g))
	function := func(name string) cuda.Function {
		return expect.Value(cu.ModuleGetFunction(cuda.Module(ks.Module()), name))
	}
	plot, count := function("plot"), function("count")
	type unpadded struct {
		slope   float32
		offsets [4]float32
	}
	var args ffi.Args
	expect.NoError(t, cu.CheckArgs(plot, ffi.AddArg(args.Reset(), portable.Line{}).Ptr(0)))
	expect.Error(t, cu.CheckArgs(plot, ffi.AddArg(args.Reset(), unpadded{1, [4]float32{}}).Ptr(0)), ffi.ErrArgument,
		"argument 1 has 20 bytes, but the kernel's parameter has 32")
	expect.Error(t, cu.CheckArgs(count, args.Reset().Ptr(0).Float64(1)), ffi.ErrArgument, "argument 2 has 8 bytes, but the kernel's parameter has 4")
	expect.Error(t, cu.CheckArgs(count, args.Reset().Ptr(0).Uint32(1).Int32(2)), ffi.ErrArgument, "argument 3 has 4 bytes, but the kernel has only 2")
	expect.Error(t, cu.CheckArgs(count, nil), ffi.ErrArgument, "argument 1 is missing")
	expect.Error(t, cu.CheckArgs(0, nil), ffi.ErrArgument, "null")
	expect.NoError(t, ks.Close())
}

func TestLoadOnRealDevice(t *testing.T) {
	g, _ := firstNVIDIA(t)
	image := func(count string) []byte {
		return fmt.Appendf(nil, `.version 7.0
			.target sm_70
			.address_size 64
			.entry plot(.param .align 16 .b8 l[32], .param .u64 y) { ret; }
			.entry mix(.param .u8 a, .param .u8 b, .param .u16 c, .param .f64 d, .param .u64 e, .param .u64 f, .param .u64 g) { ret; }
			.entry %s { ret; }`, count)
	}
	load := func(count string) error { return expect.ErrorOf(portable.Load(g, image(count))) }
	ks := expect.Value(portable.Load(g, image("count(.param .u64 counter, .param .u32 step)")))
	expect.NoError(t, ks.Count(oneThread, ffi.DeviceSlice[uint32]{}, 1))
	expect.NoError(t, g.CtxSynchronize())
	expect.NoError(t, ks.Close())
	expect.Error(t, load("count(.param .u64 counter, .param .u64 step)"), ffi.ErrArgument, "kernel count", "parameter 2 (step) has 8 bytes in the image, but 4 in Go")
	expect.Error(t, load("count(.param .u64 counter)"), ffi.ErrArgument, "kernel count", "1 parameters in the image, but 2 in Go")
	expect.Error(t, load("other()"), gpu.ErrorNotFound, "kernel count")
	expect.Error(t, load("count(nonsense)"), gpu.ErrorInvalidPtx, "nonsense")
}

func TestCUDAsOwnTypesAndClustersOnRealDevice(t *testing.T) {
	g, cu := firstNVIDIA(t)
	if expect.Value(cu.DeviceGetAttribute(cuda.DeviceAttributeComputeCapabilityMajor, 0)) < 9 {
		t.Skip("this needs compute capability 9.0")
	}
	ks := expect.Value(nvidia.Compile(cu))
	out := upload[uint64](t, g, 0, 0, 0)
	expect.NoError(t, ks.Unpack(oneThread, 5, cuda.TensorMap{Opaque: [16]uint64{15: 6}}, ffi.ToBFloat16(7), out))
	expect.Equal(t, [3]uint64(download(t, g, out)), [3]uint64{5, 6, 7})

	blocks := upload[uint32](t, g, 0)
	launch := ffi.Launch{Grid: ffi.Dim{X: 4, Y: 2}, Block: ffi.Dim{X: 1}, Cluster: ffi.Dim{X: 2, Y: 2}}
	expect.Equal(t, testing.AllocsPerRun(100, func() { expect.NoError(t, ks.ClusterSize(launch, blocks)) }), 0)
	expect.Equal(t, download(t, g, blocks)[0], 4)
	launch.Cluster.X = 3
	expect.Error(t, ks.ClusterSize(launch, blocks), cuda.ErrorInvalidClusterSize)
	expect.NoError(t, ks.Close())

	either := expect.Value(portable.Compile(g))
	expect.Error(t, either.Count(launch, blocks, 1), gpu.ErrorInvalidClusterSize)
	expect.NoError(t, either.Close())
}
