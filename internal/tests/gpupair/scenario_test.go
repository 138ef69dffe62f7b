package gpupair

import (
	"context"
	"errors"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/gpu"
	"github.com/symgen/symgen/internal/tests/support/expect"
)

// part is a test that gets a rig on the first device.
type part struct {
	name string
	run  func(*testing.T, rig)
}

func runParts(t *testing.T, g *gpu.Lib, parts ...part) {
	for _, p := range parts {
		t.Run(p.name, func(t *testing.T) { p.run(t, newRig(t, g, 0)) })
	}
}

// scenario calls every paired function, and checks what holds on any device.
var scenario = []part{
	{"devices", devices}, {"errors", failures}, {"contexts", contexts},
	{"copies", copies}, {"boxes", boxes}, {"memsets", memsets}, {"host memory", hostMemory}, {"managed memory", managedMemory},
	{"streams", streams}, {"events", events}, {"waiting", waiting},
	{"modules", modules}, {"launches", launches}, {"capture", capture}, {"graph", graph},
}

// wrapper checks what the package adds around the pairs.
var wrapper = []part{{"context stack", contextStack}, {"hooks", hooksChooseTheDevice}, {"allocations", allocatesNothing}}

func holds(t *testing.T, condition bool, what string, got any) {
	t.Helper()
	if !condition {
		t.Errorf("%s is %v", what, got)
	}
}

func devices(t *testing.T, r rig) {
	expect.NoError(t, r.Init(0))
	count, device := expect.Value(r.DeviceGetCount()), expect.Value(r.DeviceGet(0))
	expect.Error(t, expect.ErrorOf(r.OnDevice(count)), gpu.ErrorInvalidDevice)
	expect.Equal(t, expect.Value(r.CtxGetDevice()), device)
	name, bus, uuid := expect.Value(r.DeviceGetName(device)), expect.Value(r.DeviceGetPCIBusId(device)), expect.Value(r.DeviceGetUuid(device))
	holds(t, name != "", "the name", name)
	holds(t, strings.Count(bus, ":") == 2, "the bus address", bus)
	holds(t, uuid != gpu.Uuid{}, "the UUID", uuid)
	expect.Equal(t, expect.Value(r.DeviceGetAttribute(gpu.DeviceAttributeMaxThreadsPerBlock, device)), 1024)
	expect.Equal(t, expect.Value(r.DeviceCanAccessPeer(device, device)), 0)
	free, total, err := r.MemGetInfo()
	expect.NoError(t, err)
	holds(t, 0 < free && free < total, "the free memory", free)
	expect.Equal(t, expect.Value(r.DeviceTotalMem(device)), total)
	expect.NoError(t, r.CtxSetLimit(gpu.LimitStackSize, 2048))
	expect.Equal(t, expect.Value(r.CtxGetLimit(gpu.LimitStackSize)), 2048)
}

func failures(t *testing.T, r rig) {
	function, name := "cuMemAlloc", "CUDA_ERROR_OUT_OF_MEMORY"
	if r.Vendor() == gpu.HIP {
		function, name = "hipMalloc", "hipErrorOutOfMemory"
	}
	_, err := r.MemAlloc(1 << 50)
	expect.Error(t, err, gpu.ErrorOutOfMemory, function+": "+name+" (2): out of memory")
	status, _ := errors.AsType[gpu.Result](err)
	expect.Equal(t, status, gpu.ErrorOutOfMemory)
	expect.Equal(t, expect.Value(r.GetErrorName(status)), name)
	expect.Equal(t, expect.Value(r.GetErrorString(status)), "out of memory")
}

func contexts(t *testing.T, r rig) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	g := r.bare
	ctx := expect.Value(g.CtxCreate(gpu.CtxSchedBlockingSync|gpu.CtxMapHost, 0))
	expect.Equal(t, expect.Value(g.CtxPopCurrent()), ctx)
	expect.Equal(t, expect.Value(g.With(g.Current(ctx)).CtxGetCurrent()), ctx)
	expect.NoError(t, g.Do(ctx, func() error {
		expect.Equal(t, expect.Value(g.CtxGetCurrent()), ctx)
		return nil
	}))
	expect.NoError(t, g.CtxPushCurrent(ctx))
	expect.Equal(t, expect.Value(g.CtxPopCurrent()), ctx)
	expect.NoError(t, g.CtxSetCurrent(ctx))
	expect.Equal(t, expect.Value(g.CtxGetCurrent()), ctx)
	expect.NoError(t, g.CtxDestroy(ctx))

	primary := expect.Value(g.DevicePrimaryCtxRetain(0))
	expect.NoError(t, g.DoOnDevice(0, func() error {
		expect.Equal(t, expect.Value(g.CtxGetCurrent()), primary)
		return nil
	}))
	expect.NoError(t, g.DevicePrimaryCtxRelease(0))
}

func copies(t *testing.T, r rig) {
	expect.NoError(t, errors.Join(
		r.MemcpyHtoD(r.block, []byte{1, 2, 3}), r.MemcpyDtoD(r.block+4, r.block+1, 2), r.Memcpy(r.block+7, r.block, 1)))
	expectAt[byte](t, r, r.block, 1, 2, 3, 0, 2, 3, 0, 1, 0)

	host, temporary := expect.Value(r.MemAllocHost(8)), expect.Value(r.MemAllocAsync(4, r.stream))
	copy(ffi.View[byte](host), "abcd....")
	expect.NoError(t, errors.Join(
		r.MemcpyHtoDAsync(r.block, host.Slice(0, 4), r.stream),
		r.MemcpyDtoDAsync(temporary, r.block+2, 2, r.stream),
		r.MemcpyAsync(temporary+2, r.block, 2, r.stream),
		r.MemcpyDtoHAsync(host.Slice(4, 8), temporary, r.stream),
		r.MemFreeAsync(temporary, r.stream),
		r.StreamSynchronize(r.stream)))
	expect.Equal(t, string(ffi.View[byte](host)), "abcdcdab")
	expect.NoError(t, r.MemFreeHost(host))
}

func boxes(t *testing.T, r rig) {
	host := expect.Value(r.MemAllocHost(128))
	bytes := ffi.View[byte](host)
	for i := range bytes {
		bytes[i] = byte(i)
	}
	expect.NoError(t, r.Memcpy3D(&gpu.Memcpy3D{
		SrcMemoryType: gpu.MemorytypeHost, SrcHost: host.Ptr(), SrcXInBytes: 3, SrcY: 2, SrcZ: 1, SrcPitch: 8, SrcHeight: 4,
		DstMemoryType: gpu.MemorytypeDevice, DstDevice: r.block, DstPitch: 1, DstHeight: 2,
		WidthInBytes: 1, Height: 2, Depth: 3,
	}))
	expectAt[byte](t, r, r.block, 51, 59, 83, 91, 115, 123, 0)

	clear(bytes)
	expect.NoError(t, errors.Join(r.Memcpy3DAsync(&gpu.Memcpy3D{
		SrcMemoryType: gpu.MemorytypeUnified, SrcDevice: r.block, SrcPitch: 2, SrcHeight: 1,
		DstMemoryType: gpu.MemorytypeHost, DstHost: host.Ptr(), DstXInBytes: 3, DstY: 2, DstZ: 1, DstPitch: 8, DstHeight: 4,
		WidthInBytes: 2, Height: 1, Depth: 2,
	}, r.stream), r.StreamSynchronize(r.stream)))
	expect.Equal(t, [...]byte{bytes[51], bytes[52], bytes[53], bytes[83], bytes[84]}, [...]byte{51, 59, 0, 83, 91})
	expect.NoError(t, r.MemFreeHost(host))
}

func memsets(t *testing.T, r rig) {
	expect.NoError(t, errors.Join(
		r.MemsetD8(r.block, 0xF1, 3), r.MemsetD16(r.block+4, 0xF2F3, 1), r.MemsetD32(r.block+8, 0xF4F5F6F7, 2),
		r.MemsetD8Async(r.block+20, 0xE1, 1, r.stream), r.MemsetD16Async(r.block+24, 0xE2E3, 2, r.stream),
		r.MemsetD32Async(r.block+28, 0xE4E5E6E7, 1, r.stream)))
	expectAt[uint32](t, r, r.block, 0xF1F1F1, 0xF2F3, 0xF4F5F6F7, 0xF4F5F6F7, 0, 0xE1, 0xE2E3E2E3, 0xE4E5E6E7, 0)
}

func hostMemory(t *testing.T, r rig) {
	mapped := expect.Value(r.MemHostAlloc(4, gpu.MemhostallocDevicemap))
	ffi.View[uint32](mapped)[0] = 7
	expectAt[uint32](t, r, expect.Value(r.MemHostGetDevicePointer(mapped, 0)), 7)
	expect.NoError(t, r.MemFreeHost(mapped))

	var pinner runtime.Pinner
	defer pinner.Unpin()
	own := ffi.PinSlice(&pinner, make([]byte, blockSize))
	expect.NoError(t, errors.Join(r.MemHostRegister(own, gpu.MemhostregisterPortable), r.MemHostUnregister(own)))
	expect.Error(t, r.MemHostUnregister(own), gpu.ErrorHostMemoryNotRegistered)
}

func managedMemory(t *testing.T, r rig) {
	managed := expect.Value(r.MemAllocManaged(blockSize, gpu.MemAttachGlobal))
	expect.NoError(t, errors.Join(
		r.MemsetD32Async(managed, 9, 1, r.stream), r.MemPrefetchAsync(managed, blockSize, gpu.DeviceCpu, r.stream), r.CtxSynchronize()))
	expect.Equal(t, *ffi.At[uint32](ffi.Ptr(managed)), 9)
	expect.NoError(t, r.MemFree(managed))
}

func streams(t *testing.T, r rig) {
	least, greatest, err := r.CtxGetStreamPriorityRange()
	expect.NoError(t, err)
	holds(t, greatest < least, "the greatest priority", greatest)
	urgent := expect.Value(r.StreamCreateWithPriority(gpu.StreamDefault, greatest))
	expect.Equal(t, expect.Value(r.StreamGetPriority(urgent)), greatest)
	expect.Equal(t, expect.Value(r.StreamGetFlags(urgent)), gpu.StreamDefault)
	expect.Equal(t, expect.Value(r.StreamGetFlags(r.stream)), gpu.StreamNonBlocking)
	expect.NoError(t, errors.Join(r.StreamDestroy(urgent), r.MemsetD8Async(r.block, 7, 2, gpu.StreamLegacy)))
	expectAt[byte](t, r, r.block, 7, 7)
}

func events(t *testing.T, r rig) {
	start, end := expect.Value(r.EventCreate(gpu.EventDefault)), expect.Value(r.EventCreate(gpu.EventBlockingSync))
	untimed := expect.Value(r.EventCreate(gpu.EventBlockingSync | gpu.EventDisableTiming))
	expect.NoError(t, errors.Join(
		r.EventRecord(start, r.stream), r.MemsetD8Async(r.block, 1, blockSize, r.stream), r.EventRecord(end, r.stream),
		r.StreamWaitEvent(0, end, gpu.EventWaitDefault), r.EventRecord(untimed, 0), r.EventSynchronize(untimed)))
	elapsed := expect.Value(r.EventElapsedTime(start, end))
	holds(t, elapsed > 0, "the elapsed time", elapsed)
	expect.Error(t, expect.ErrorOf(r.EventElapsedTime(start, untimed)), gpu.ErrorInvalidHandle)
	expect.NoError(t, errors.Join(r.EventDestroy(start), r.EventDestroy(end), r.EventDestroy(untimed)))
}

func waiting(t *testing.T, r rig) {
	event := expect.Value(r.EventCreate(gpu.EventDisableTiming))
	release := hold(t, r)
	expect.NoError(t, r.EventRecord(event, r.stream))
	expect.Equal[error](t, r.StreamQuery(r.stream), gpu.ErrorNotReady)
	expect.Equal[error](t, r.EventQuery(event), gpu.ErrorNotReady)
	brief, cancel := context.WithTimeout(t.Context(), 5*time.Millisecond)
	defer cancel()
	expect.Error(t, r.StreamSynchronizeContext(brief, r.stream), context.DeadlineExceeded)
	expect.Error(t, r.EventSynchronizeContext(brief, event), context.DeadlineExceeded)
	release()
	expect.NoError(t, errors.Join(
		r.EventSynchronizeContext(t.Context(), event), r.StreamSynchronizeContext(t.Context(), r.stream), r.EventDestroy(event)))
}

func allocatesNothing(t *testing.T, r rig) {
	if build, ok := debug.ReadBuildInfo(); ok && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector makes pools drop their memory")
	}
	shape, host, data, args := r.kernel("shape"), expect.Value(r.MemAllocHost(8)), make([]byte, 8), new(ffi.Args)
	box := &gpu.Memcpy3D{
		SrcMemoryType: gpu.MemorytypeDevice, SrcDevice: r.block, DstMemoryType: gpu.MemorytypeHost, DstHost: host.Ptr(),
		WidthInBytes: 8, Height: 1, Depth: 1,
	}
	measure := func(name string, want error, call func() error) {
		expect.Equal(t, call(), want)
		if n := testing.AllocsPerRun(100, func() { _ = call() }); n != 0 {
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
		"DeviceGetAttribute": func() error { return expect.ErrorOf(r.bare.DeviceGetAttribute(gpu.DeviceAttributeWarpSize, 0)) },
	} {
		measure(name, nil, call)
	}
	expect.NoError(t, r.MemFreeHost(host))
	hold(t, r)
	measure("StreamQuery", gpu.ErrorNotReady, func() error { return r.StreamQuery(r.stream) })
}
