package device

import (
	"context"
	"errors"
	"flag"
	"math"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/cuda"
	"github.com/symgen/symgen/generated/cudart"
	"github.com/symgen/symgen/internal/tests/support/expect"
	"github.com/symgen/symgen/internal/tests/support/scenario"
)

const n, size = 1024, 4 * 1024

func TestGraphOfMemsetKernelAndCopyNodes(t *testing.T) {
	cu, ctx := useGPU(t)
	a, sum, host := expect.Value(cu.MemAlloc(size)), expect.Value(cu.MemAlloc(size)), expect.Value(cu.MemHostAlloc(size, 0))
	graph := expect.Value(cu.GraphCreate(0))
	set := expect.Value(cu.GraphAddMemsetNode(graph, nil,
		&cuda.MemsetNodeParams{Dst: a, Value: math.Float32bits(1.5), ElementSize: 4, Width: n, Height: 1}, ctx))
	add := expect.Value(cu.GraphAddKernelNode(graph, []cuda.GraphNode{set}, &cuda.KernelNodeParams{
		Func: expect.Value(scenario.LoadAdd(cu)), GridDimX: n / 256, GridDimY: 1, GridDimZ: 1, BlockDimX: 256, BlockDimY: 1, BlockDimZ: 1,
		KernelParams: new(ffi.Args).Ptr(a).Ptr(a).Ptr(sum).Uint32(n).Pointers(),
	}))
	fetch := expect.Value(cu.GraphAddMemcpyNode(graph, []cuda.GraphNode{add}, &cuda.Memcpy3D{
		SrcMemoryType: cuda.MemorytypeDevice, SrcDevice: sum, DstMemoryType: cuda.MemorytypeHost, DstHost: host.Ptr(),
		WidthInBytes: size, Height: 1, Depth: 1,
	}, ctx))
	seen := make(chan float32, 2)
	callback := ffi.NewHostFunc(func() { seen <- ffi.View[float32](host)[n-1] })
	defer callback.Release()
	expect.Value(cu.GraphAddHostNode(graph, []cuda.GraphNode{fetch}, &cuda.HostNodeParams{Fn: cuda.HostFn(callback.Func()), UserData: callback.Data()}))
	expect.Equal(t, len(expect.Value(cu.GraphGetNodes(graph))), 4)

	executable, _, log, err := cu.GraphInstantiate(graph)
	expect.NoError(t, err)
	expect.Equal(t, log, "")
	runtime.GC()
	expect.NoError(t, errors.Join(cu.GraphLaunch(executable, 0), cu.GraphLaunch(executable, 0), cu.StreamSynchronize(0)))
	expectAll(t, ffi.View[float32](host), func(int) float32 { return 3 })
	expect.Equal(t, <-seen+<-seen, 6)
}

func TestVersionedEntries(t *testing.T) {
	cu, _ := useGPU(t)
	if expect.Value(cu.DeviceGetUuid(0)) == (cuda.Uuid{}) {
		t.Error("the UUID is zero")
	}
	managed := expect.Value(cu.MemAllocManaged(size, cuda.MemAttachGlobal))
	start, end := expect.Value(cu.EventCreate(0)), expect.Value(cu.EventCreate(0))
	expect.NoError(t, errors.Join(
		cu.EventRecord(start, 0),
		cu.MemPrefetchAsync(managed, size, 0, 0),
		cu.MemPrefetchAsyncV2(managed, size, cuda.MemLocation{Type: cuda.MemLocationTypeDevice}, 0, 0),
		cu.MemsetD16Async(managed, 0xbeef, size/2, 0),
		cu.EventRecord(end, 0),
		cu.EventSynchronizeContext(t.Context(), end)))
	expectAll(t, ffi.View[uint16](ffi.HostMemoryAt(ffi.Ptr(managed), size)), func(int) uint16 { return 0xbeef })
	if took := expect.Value(cu.EventElapsedTime(start, end)); took <= 0 {
		t.Errorf("it took %v ms", took)
	}
	expect.Error(t, expect.ErrorOf(cu.MemAlloc(1<<50)), cuda.ErrorOutOfMemory, "cuMemAlloc: CUDA_ERROR_OUT_OF_MEMORY (2): out of memory")
}

func TestAttributes(t *testing.T) {
	cu, ctx := useGPU(t)
	memory, managed := expect.Value(cu.MemAlloc(size)), expect.Value(cu.MemAllocManaged(size, cuda.MemAttachGlobal))
	expect.Equal(t, expect.Value(cu.PointerGetAttributeContext(memory)), ctx)
	expect.Equal(t, expect.Value(cu.PointerGetAttributeMemoryType(memory)), cuda.MemorytypeDevice)
	expect.Equal(t, expect.Value(cu.PointerGetAttributeRangeStartAddr(memory+8)), memory)
	expect.Equal(t, expect.Value(cu.PointerGetAttributeRangeSize(memory)), size)
	expect.Equal(t, expect.Value(cu.PointerGetAttributeIsManaged(memory)), 0)
	expect.Equal(t, expect.Value(cu.PointerGetAttributeIsManaged(managed)), 1)
	expect.Equal(t, expect.Value(cu.MemRangeGetAttributeReadMostly(managed, size)), 0)
}

func TestGettersReturnWhatWasSet(t *testing.T) {
	cu, _ := useGPU(t)
	stream := expect.Value(cu.StreamCreate(cuda.StreamNonBlocking))
	expect.Equal(t, expect.Value(cu.StreamGetFlags(stream)), cuda.StreamNonBlocking)
	expect.NoError(t, cu.StreamDestroy(stream))
	pool := expect.Value(cu.DeviceGetDefaultMemPool(0))
	for _, value := range []int{0, 1} {
		expect.NoError(t, cu.MemPoolSetAttributeReuseAllowOpportunistic(pool, value))
		expect.Equal(t, expect.Value(cu.MemPoolGetAttributeReuseAllowOpportunistic(pool)), value)
	}
}

func TestRegisteredGoMemory(t *testing.T) {
	cu, _ := useGPU(t)
	var pinner runtime.Pinner
	defer pinner.Unpin()
	values := make([]ffi.Float16, 1<<20)
	host := ffi.PinSlice(&pinner, values)
	expect.NoError(t, cu.MemHostRegister(host, 0))
	mapped := expect.Value(cu.MemHostGetDevicePointer(host, 0))
	expect.NoError(t, errors.Join(
		cu.MemsetD16Async(mapped, uint16(ffi.ToFloat16(0.5)), len(values), 0), cu.StreamSynchronize(0), cu.MemHostUnregister(host)))
	expectAll(t, values, func(int) ffi.Float16 { return 0x3800 })
}

func TestOverAlignedResult(t *testing.T) {
	cu, _ := useGPU(t)
	if expect.Value(cu.DeviceGetAttribute(cuda.DeviceAttributeComputeCapabilityMajor, 0)) < 9 {
		t.Skip("tensor maps need compute capability 9.0")
	}
	memory := expect.Value(cu.MemAlloc(64 * 64 * 4))
	tensorMap := expect.Value(cu.TensorMapEncodeTiled(cuda.TensorMapDataTypeFloat32, memory,
		[]uint64{64, 64}, []uint64{64 * 4}, []uint32{16, 16}, []uint32{1, 1}, 0, 0, 0, 0))
	if *tensorMap == (cuda.TensorMap{}) {
		t.Error("the map is empty")
	}
	expect.NoError(t, cu.TensorMapReplaceAddress(tensorMap, memory))
}

func TestCallbacksAndWaiting(t *testing.T) {
	cu, _ := useGPU(t)
	stream, release := expect.Value(cu.StreamCreate(cuda.StreamNonBlocking)), make(chan cuda.Result)
	expect.NoError(t, cu.StreamAddCallback(stream, func(_ cuda.Stream, status cuda.Result) { release <- status }, 0))
	expect.Equal[error](t, cu.StreamQuery(stream), cuda.ErrorNotReady)
	expect.Equal(t, testing.AllocsPerRun(100, func() { _ = cu.StreamQuery(stream) }), 0)
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	expect.Error(t, cu.StreamSynchronizeContext(ctx, stream), context.DeadlineExceeded)
	expect.Equal(t, <-release, cuda.Success)
	expect.NoError(t, cu.StreamSynchronizeContext(t.Context(), stream))

	asked := 0
	_, block, err := cu.OccupancyMaxPotentialBlockSize(expect.Value(scenario.LoadAdd(cu)), func(int32) uint64 { asked++; return 0 }, 0, 128)
	expect.NoError(t, err)
	expect.Equal(t, [2]bool{asked > 0, block == 128}, [2]bool{true, true})
}

func TestRuntime(t *testing.T) {
	cu, ctx := openGPU(t)
	rt := optional(t, cudart.Default)
	rt = rt.With(rt.Current(0))
	memory, back := expect.Value(rt.Malloc(size)), make([]uint32, n)
	expect.Equal(t, expect.Value(cu.With(cu.Current(ctx)).PointerGetAttributeContext(memory)), ctx)
	stream := expect.Value(rt.StreamCreate())
	graph := expect.Value(rt.Capture(stream, cudart.StreamCaptureModeThreadLocal, func() error { return rt.MemsetAsync(memory, 7, size, stream) }))
	expect.NoError(t, errors.Join(
		rt.GraphLaunch(expect.Value(rt.GraphInstantiate(graph, 0)), stream),
		rt.StreamSynchronizeContext(t.Context(), stream),
		rt.Memcpy(ffi.SliceMemory(back), memory, size, cudart.MemcpyDeviceToHost)))
	expectAll(t, back, func(int) uint32 { return 0x07070707 })

	// This passes a struct by value, and gets one back.
	pitched := expect.Value(rt.Malloc3D(cudart.Extent{Width: 100, Height: 3, Depth: 2}))
	expect.Equal(t, [2]uint64{pitched.Xsize, pitched.Ysize}, [2]uint64{100, 3})
	if err := rt.SetDevice(1 << 20); !strings.Contains(err.Error(), "invalid device ordinal") {
		t.Error(err)
	}
}

func TestThreadIsRestoredWhenItsContextGoes(t *testing.T) {
	cu, _ := openGPU(t)
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	before := expect.Value(cu.CtxGetCurrent())
	created := expect.Value(cu.CtxCreate(0, 0))
	expect.Equal(t, expect.Value(cu.CtxPopCurrent()), created)
	expect.NoError(t, cu.With(cu.Current(created)).CtxDestroy(created))
	expect.NoError(t, cu.With(cu.Current(expect.Value(cu.DevicePrimaryCtxRetain(0)))).DevicePrimaryCtxReset(0))
	expect.Equal(t, expect.Value(cu.CtxGetCurrent()), before)
	expect.NoError(t, cu.DevicePrimaryCtxRelease(0))
}

var stressTime = flag.Duration("stress", time.Minute, "how long the stress test runs")

func TestStress(t *testing.T) {
	cu, primary := openGPU(t)
	var second cuda.Context
	// Creating a context makes it current, so that and the pop must be on one thread.
	expect.NoError(t, cu.Do(primary, func() (err error) {
		if second, err = cu.CtxCreate(0, 0); err != nil {
			return err
		}
		return cu.Raw().CtxPopCurrent(nil)
	}))
	ctx, cancel := context.WithTimeout(t.Context(), *stressTime)
	defer cancel()
	rounds, errs := scenario.Stress(ctx, cu, [2]cuda.Context{primary, second})
	expect.NoError(t, errors.Join(append(errs, cu.CtxDestroy(second))...))
	if t.Logf("%d rounds in %v", rounds, *stressTime); rounds < scenario.Workers {
		t.Error("too few rounds were done")
	}
}
