package standin

import (
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/cuda"
	"github.com/symgen/symgen/generated/cudart"
	"github.com/symgen/symgen/generated/hip"
	"github.com/symgen/symgen/generated/hsa"
	"github.com/symgen/symgen/generated/nccl"
	"github.com/symgen/symgen/internal/tests/support/double"
	"github.com/symgen/symgen/internal/tests/support/expect"
	"github.com/symgen/symgen/internal/tests/support/scenario"
)

// reached returns the export that a call into a double with no bodies ended in.
func reached(t *testing.T, exports []string, err error) string {
	t.Helper()
	status, ok := errors.AsType[ffi.Status](err)
	if !ok {
		t.Fatalf("no status: %v", err)
	}
	return exports[status.Code()-double.Unimplemented]
}

// bare returns a double that has nothing but its version.
func bare(library, versionFunc, version string, lacking ...string) double.Double {
	return double.Double{
		Library: library, File: "lib.so", Without: lacking, Source: "testdata/version.c",
		Flags: []string{"-DFUNCTION=" + versionFunc, "-DVERSION=" + version},
	}
}

func TestVersionedEntriesReachTheRightExport(t *testing.T) {
	exports := double.Exports(t, "cuda")
	cu := load(t, cuda.Load, bare("cuda", "cuDriverGetVersion", "13020")).Raw()
	for want, err := range map[string]error{
		"cuCtxCreate_v2":               cu.CtxCreate(nil, 0, 0),
		"cuCtxCreate_v4":               cu.CtxCreateV4(nil, nil, 0, 0),
		"cuGraphInstantiate_v2":        cu.GraphInstantiate(nil, 0, nil, nil, 0),
		"cuGraphInstantiateWithFlags":  cu.GraphInstantiateWithFlags(nil, 0, 0),
		"cuMemPrefetchAsync":           cu.MemPrefetchAsync(0, 0, 0, 0),
		"cuMemPrefetchAsync_v2":        cu.MemPrefetchAsyncV2(0, 0, cuda.MemLocation{}, 0, 0),
		"cuGraphAddKernelNode_v2":      cu.GraphAddKernelNode(nil, 0, nil, 0, nil),
		"cuDeviceGetUuid_v2":           cu.DeviceGetUuid(nil, 0),
		"cuEventElapsedTime_v2":        cu.EventElapsedTime(nil, 0, 0),
		"cuMemAlloc_v2":                cu.MemAlloc(nil, 0),
		"cuMemFree_v2":                 cu.MemFree(0),
		"cuMemHostGetDevicePointer_v2": cu.MemHostGetDevicePointer(nil, nil, 0),
		"cuMemHostRegister_v2":         cu.MemHostRegister(nil, 0, 0),
		"cuCtxDestroy_v2":              cu.CtxDestroy(0),
		"cuCtxPushCurrent_v2":          cu.CtxPushCurrent(0),
		"cuCtxPopCurrent_v2":           cu.CtxPopCurrent(nil),
		"cuEventDestroy_v2":            cu.EventDestroy(0),
		"cuStreamDestroy_v2":           cu.StreamDestroy(0),
		"cuDevicePrimaryCtxRelease_v2": cu.DevicePrimaryCtxRelease(0),
		"cuMemcpyHtoDAsync_v2":         cu.MemcpyHtoDAsync(0, nil, 0, 0),
		"cuMemsetD32Async":             cu.MemsetD32Async(0, 0, 0, 0),
	} {
		expect.Equal(t, reached(t, exports, err), want)
	}
}

func TestOnlyAVariantOfTheOldestReleaseStandsIn(t *testing.T) {
	cu := load(t, cuda.Load, bare("cuda", "cuDriverGetVersion", "12000", "cuEventElapsedTime_v2", "cuMemPrefetchAsync_v2")).Raw()
	expect.Equal(t, reached(t, double.Exports(t, "cuda"), cu.EventElapsedTime(nil, 0, 0)), "cuEventElapsedTime")
	expect.Error(t, cu.MemPrefetchAsyncV2(0, 0, cuda.MemLocation{}, 0, 0), ffi.ErrMissingSymbol)

	_, err := cuda.Load(ffi.WithPath(bare("cuda", "cuDriverGetVersion", "12000", "cuDeviceGetUuid_v2").Build(t)))
	expect.Error(t, err, ffi.ErrMissingSymbol, "cuDeviceGetUuid_v2")
}

func TestExportMatchesTheStructInUse(t *testing.T) {
	exports := double.Exports(t, "hip")
	h := load(t, hip.Load, bare("hip", "hipRuntimeGetVersion", "60443484")).Raw()
	expect.Equal(t, reached(t, exports, h.GetDeviceProperties(new(hip.DeviceProp), 0)), "hipGetDevicePropertiesR0600")
	expect.Equal(t, reached(t, exports, h.GetDevicePropertiesR0000(new(hip.DevicePropR0000), 0)), "hipGetDevicePropertiesR0000")
	expect.Equal(t, unsafe.Sizeof(hip.DeviceProp{}), 1472)
	expect.Equal(t, unsafe.Sizeof(hip.DevicePropR0000{}), 792)
}

func TestUniqueIdAndTheRankAfterItArrive(t *testing.T) {
	nc := loadNCCL(t)
	id := expect.Value(nc.GetUniqueId())
	expect.Equal(t, expect.Value(nc.CommInitRank(8, id, 5)), 8005)
	id.Internal[127]++
	_, err := nc.CommInitRank(8, id, 5)
	expect.Equal(t, err.Error(), "ncclCommInitRank: ncclInvalidArgument (4): invalid argument; last error: that ID is not mine")
}

func TestElevenLaunchArgumentsArrive(t *testing.T) {
	const recorder = 0x7ec0
	cu := loadCUDA(t)
	var pinner runtime.Pinner
	defer pinner.Unpin()
	seen, extra := new([11]uint64), new(ffi.Ptr)
	args := new(ffi.Args).Uint64(uint64(ffi.Pin(&pinner, seen)))
	want := [11]uint64{recorder, 1, 2, 3, 4, 5, math.MaxUint32, 7, 1 << 62, uint64(ffi.Pin(&pinner, args.Pointers())), uint64(ffi.Pin(&pinner, extra))}
	expect.NoError(t, cu.Raw().LaunchKernel(recorder, 1, 2, 3, 4, 5, math.MaxUint32, 7, 1<<62, args.Pointers(), extra))
	expect.Equal(t, *seen, want)
	expect.NoError(t, cu.LaunchKernel(recorder, 1, 2, 3, 4, 5, math.MaxUint32, 7, 1<<62, args))
	want[10] = 0
	expect.Equal(t, *seen, want)
	clear(seen[:])
	expect.NoError(t, cu.With(cu.Current(1)).LaunchKernel(recorder, 1, 2, 3, 4, 5, math.MaxUint32, 7, 1<<62, args))
	expect.Equal(t, *seen, want)
}

func TestErrorsWorkWithIsAndAs(t *testing.T) {
	_, err := loadCurrent(t).MemAlloc(1 << 30)
	expect.Error(t, err, cuda.ErrorOutOfMemory)
	status, _ := errors.AsType[cuda.Result](err)
	failure, _ := errors.AsType[*ffi.Error](err)
	expect.Equal(t, status, cuda.ErrorOutOfMemory)
	expect.Equal(t, *failure, ffi.Error{Function: "cuMemAlloc", Status: status, Text: "out of memory"})
	expect.Equal(t, ffi.Failed(err), true)
	expect.Equal(t, errors.Is(err, cudart.ErrorMemoryAllocation), false)
}

func TestStatusThatIsNoFailureComesBareWithItsResults(t *testing.T) {
	nc, config := loadNCCL(t), nccl.NewConfig()
	config.Blocking = 0
	comm, err := nc.CommInitRankConfig(2, expect.Value(nc.GetUniqueId()), 1, config)
	expect.Equal[error](t, err, nccl.InProgress)
	expect.Equal(t, comm, 2001)
	expect.Equal(t, ffi.Failed(err), false)
	expect.Equal[error](t, loadCUDA(t).StreamQuery(0), cuda.ErrorNotReady)
}

func TestBadArgumentsNeverReachC(t *testing.T) {
	cu := loadCUDA(t).With(ffi.Inject(func(call ffi.Call) error { panic(call.Function + " was entered") }))
	rt := load(t, cudart.Load, runtimeDouble("cudart", "cuda", "13000")).With(ffi.Inject(func(ffi.Call) error { panic("entered") }))
	short := ffi.SliceMemory(make([]float32, 4))
	for want, err := range map[string]error{
		"cuMemAlloc: bytesize: bad argument: -1 is out of range":         expect.ErrorOf(cu.MemAlloc(-1)),
		"cuDeviceGet: ordinal: bad argument: 2147483648 is out of range": expect.ErrorOf(cu.DeviceGet(math.MaxInt32 + 1)),
		"name: bad argument: it has a NUL at byte 1":                     expect.ErrorOf(cu.ModuleGetFunction(1, "a\x00b")),
		"optionValues: bad argument: its length is 0, and must be 1":     expect.ErrorOf(cu.ModuleLoadDataEx(nil, []cuda.JitOption{0}, nil)),
		"src: bad argument: its length is 16, and 17 is needed":          rt.Memcpy(ffi.DevicePtr(1), short, 17, cudart.MemcpyHostToDevice),
		"its length is 16, and 9223372036854775807 is needed":            rt.Memcpy2D(short, 1<<62, ffi.DevicePtr(1), 1, 1, 5, cudart.MemcpyDefault),
	} {
		expect.Error(t, err, ffi.ErrArgument, want)
	}
}

func TestSizeThatFitsNoIntIsAnError(t *testing.T) {
	free, _, err := loadCUDA(t).MemGetInfo()
	expect.Error(t, err, ffi.ErrOverflow, "total")
	expect.Equal(t, free, 1)
}

func TestHostOrDeviceMemory(t *testing.T) {
	rt := load(t, cudart.Load, runtimeDouble("cudart", "cuda", "13000"))
	var pinner runtime.Pinner
	defer pinner.Unpin()
	from, pinned, to := []ffi.Float16{1, 2, 3, 4}, ffi.PinSlice(&pinner, make([]uint64, 2)), uint64(0)
	expect.NoError(t, rt.Memcpy(pinned, ffi.SliceMemory(from), 8, cudart.MemcpyDefault))
	expect.NoError(t, rt.Memcpy(ffi.ValueMemory(&to), ffi.DevicePtr(pinned.Ptr()), 8, cudart.MemcpyDefault))
	expect.Equal(t, to, 0x0004000300020001)
}

func TestSizeThenFillIsOneCall(t *testing.T) {
	cu := loadCurrent(t)
	stream, memory, host := expect.Value(cu.StreamCreate(0)), expect.Value(cu.MemAlloc(4)), expect.Value(cu.MemHostAlloc(4, 0))
	for _, copies := range []int{0, 3} {
		graph := expect.Value(cu.Capture(stream, 0, func() (err error) {
			for range copies {
				err = errors.Join(err, cu.MemcpyHtoDAsync(memory, host, stream))
			}
			return err
		}))
		if nodes := expect.Value(cu.GraphGetNodes(graph)); !slices.Equal(nodes, slices.Repeat([]cuda.GraphNode{100}, copies)) {
			t.Errorf("%d copies gave the nodes %v", copies, nodes)
		}
	}
}

func TestImageGetsItsNUL(t *testing.T) {
	cu := loadCurrent(t)
	// C must stop at the slice's end, though the text that it looks for lies just beyond.
	cut := strings.Index(string(scenario.AddPTX), ".entry add") + 3
	expect.Value(cu.ModuleLoadData(scenario.AddPTX))
	_, err := cu.ModuleLoadData(scenario.AddPTX[:cut])
	expect.Error(t, err, cuda.ErrorInvalidValue)
}

func TestAttributesHaveTheirOwnTypes(t *testing.T) {
	h, agent := loadHSA(t), hsa.Agent{Handle: 2}
	expect.Equal(t, expect.Value(h.AgentGetInfoName(agent)), strings.Repeat("a", 64))
	expect.Equal(t, expect.Value(h.AgentGetInfoWorkgroupMaxDim(agent)), [3]uint16{1024, 512, 64})
	expect.Equal(t, expect.Value(h.AgentGetInfoAmdChipId(agent)), 0x7402)
	expect.Equal(t, expect.Value(h.IsaGetInfoAltName(hsa.Isa{})), "gfx942")
}

func TestExtensionTableCanBeCalled(t *testing.T) {
	var table hsa.VenAmdLoader100Pfn
	expect.Error(t, table.HsaVenAmdLoaderQueryHostAddress.Call(nil, nil), ffi.ErrArgument, "NULL")
	expect.NoError(t, loadHSA(t).SystemGetMajorExtensionTable(hsa.ExtensionAmdLoader, 1, ffi.ValueMemory(&table)))
	var code [2]byte
	var host ffi.Ptr
	expect.NoError(t, table.HsaVenAmdLoaderQueryHostAddress.Call(unsafe.Pointer(&code[0]), &host))
	expect.Equal(t, host, ffi.Ptr(unsafe.Pointer(&code[1])))
	expect.Error(t, table.HsaVenAmdLoaderQueryHostAddress.Call(nil, &host), hsa.StatusErrorInvalidArgument)
}

func TestResultThatCWritesAfterItReturns(t *testing.T) {
	nc := loadNCCL(t)
	var child *nccl.Comm
	expect.NoError(t, nc.Group(func() (err error) {
		child, err = nc.CommSplit(4000, 0, 0, nil)
		runtime.GC()
		return errors.Join(err, expect.ErrorOf(nc.CommCount(4000)))
	}))
	expect.Equal(t, expect.Value(nc.CommCount(4000)), 4)
	expect.Equal(t, *child, 7001)
}

// The example of the README, and the aliases that let one package's values go into another.
func TestFirstExample(t *testing.T) {
	t.Setenv("SYMGEN_CUDA_PATH", cudaDouble.Build(t))
	xs := []float32{1, 2, 3}

	cu, err := cuda.Load()
	expect.NoError(t, err)
	defer cu.Close() //nolint:errcheck // as users write it
	expect.NoError(t, cu.Init(0))
	dev, err := cu.DeviceGet(0)
	expect.NoError(t, err)
	name, err := cu.DeviceGetName(dev)
	expect.NoError(t, err)
	ctx, err := cu.DevicePrimaryCtxRetain(dev)
	expect.NoError(t, err)
	cu = cu.With(cu.Current(ctx))
	buf, err := cu.MemAlloc(4 * len(xs))
	expect.NoError(t, err)
	err = cu.MemcpyHtoD(buf, ffi.Bytes(xs))
	expect.Equal(t, errors.Is(err, cuda.ErrorOutOfMemory), false)
	var p cuda.DevicePtr
	expect.NoError(t, cu.Raw().MemAlloc(&p, 1024))
	expect.Equal(t, cu.Has("cuCtxCreate_v4"), true)

	back := make([]float32, len(xs))
	expect.NoError(t, cu.MemcpyDtoH(ffi.Bytes(back), buf))
	expect.Equal(t, [3]float32(back), [3]float32(xs))
	expect.Equal(t, name, "Stand-in 0")
	expect.NoError(t, loadNCCL(t).AllReduce(buf, p, len(xs), nccl.Float32, nccl.Sum, 1000, expect.Value(cu.StreamCreate(0))))
}
