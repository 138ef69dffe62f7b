package gpupair

import (
	"cmp"
	"errors"
	"runtime"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/gpu"
	"github.com/symgen/symgen/internal/tests/support/expect"
)

var zeroSizes = []edge{
	{"MemAlloc of 0", gpu.ErrorInvalidValue, func(r rig) error { return expect.ErrorOf(r.MemAlloc(0)) }},
	{"MemAllocManaged of 0", gpu.ErrorInvalidValue, func(r rig) error { return yields[gpu.DevicePtr](0)(r.MemAllocManaged(0, gpu.MemAttachGlobal)) }},
	{"MemAllocAsync of 0", nil, func(r rig) error { return yields[gpu.DevicePtr](0)(r.MemAllocAsync(0, r.stream)) }},
	{"MemAllocHost of 0", nil, func(r rig) error { return yields(ffi.HostMemory{})(r.MemAllocHost(0)) }},
	{"MemHostAlloc of 0", nil, func(r rig) error { return yields(ffi.HostMemory{})(r.MemHostAlloc(0, 0)) }},
	{"MemFree of 0", nil, func(r rig) error { return r.MemFree(0) }},
	{"MemFreeAsync of 0", nil, func(r rig) error { return r.MemFreeAsync(0, r.stream) }},
	{"MemFreeHost of nothing", nil, func(r rig) error { return r.MemFreeHost(ffi.HostMemory{}) }},
	{"MemHostRegister of nothing", gpu.ErrorInvalidValue, func(r rig) error { return r.MemHostRegister(ffi.HostMemory{}, 0) }},
	{"MemHostUnregister of nothing", gpu.ErrorInvalidValue, func(r rig) error { return r.MemHostUnregister(ffi.HostMemory{}) }},
	{"MemHostGetDevicePointer of nothing", gpu.ErrorInvalidValue, func(r rig) error { return expect.ErrorOf(r.MemHostGetDevicePointer(ffi.HostMemory{}, 0)) }},
	{"MemPrefetchAsync of 0", gpu.ErrorInvalidValue, func(r rig) error { return r.MemPrefetchAsync(r.managed(), 0, 0, r.stream) }},
	{"copies of 0", nil, func(r rig) error {
		return errors.Join(r.Memcpy(0, 0, 0), r.MemcpyHtoD(0, nil), r.MemcpyDtoH(nil, 0), r.MemcpyDtoD(0, 0, 0))
	}},
	{"asynchronous copies of 0", nil, emptyCopies},
	{"memsets of 0", nil, func(r rig) error { return errors.Join(r.MemsetD8(0, 1, 0), r.MemsetD16(0, 1, 0), r.MemsetD32(0, 1, 0)) }},
	{"asynchronous memsets of 0", nil, emptyMemsets},
	{"an empty box", nil, func(r rig) error {
		box := r.upload(r.pinned())
		box.Depth = 0
		return errors.Join(r.Memcpy3D(box), r.Memcpy3DAsync(box, r.stream), yields[uint32](0)(r.firstWord()))
	}},
	{"a row with no pitch", nil, func(r rig) error {
		box := r.upload(r.pinned())
		box.SrcPitch, box.SrcHeight, box.DstPitch, box.DstHeight = 0, 0, 0, 0
		return cmp.Or(r.Memcpy3D(box), yields[uint32](7)(r.firstWord()))
	}},
	{"an empty image", gpu.ErrorInvalidImage, func(r rig) error { return expect.ErrorOf(r.ModuleLoadData(nil)) }},
	{"an image that is none", gpu.ErrorInvalidImage, func(r rig) error { return expect.ErrorOf(r.ModuleLoadData([]byte("this is no kernel at all"))) }},
	{"an empty file name", gpu.ErrorInvalidValue, func(r rig) error { return expect.ErrorOf(r.ModuleLoad("")) }},
	{"an empty kernel name", gpu.ErrorInvalidValue, func(r rig) error { return expect.ErrorOf(r.ModuleGetFunction(r.module(), "")) }},
	{"an empty variable name", gpu.ErrorInvalidValue, func(r rig) error {
		_, _, err := r.ModuleGetGlobal(r.module(), "")
		return err
	}},
	{"an absent variable", gpu.ErrorNotFound, func(r rig) error {
		_, _, err := r.ModuleGetGlobal(r.module(), "absent")
		return err
	}},
}

func emptyCopies(r rig) error {
	return errors.Join(r.MemcpyAsync(r.block, r.block+8, 0, r.stream), r.MemcpyDtoDAsync(r.block, r.block+8, 0, r.stream),
		r.MemcpyHtoDAsync(r.block, ffi.HostMemory{}, r.stream), r.MemcpyDtoHAsync(ffi.HostMemory{}, r.block, r.stream))
}

func emptyMemsets(r rig) error {
	return errors.Join(r.MemsetD8Async(r.block, 1, 0, r.stream), r.MemsetD16Async(r.block, 1, 0, r.stream), r.MemsetD32Async(r.block, 1, 0, r.stream))
}

var badMemory = []edge{
	{"MemFree inside a block", gpu.ErrorInvalidValue, func(r rig) error { return r.MemFree(expect.Value(r.MemAlloc(1024)) + 256) }},
	{"MemFreeAsync inside a block", gpu.ErrorInvalidValue, func(r rig) error { return r.MemFreeAsync(expect.Value(r.MemAllocAsync(1024, r.stream))+256, r.stream) }},
	{"MemFreeHost inside a block", gpu.ErrorInvalidValue, func(r rig) error { return r.MemFreeHost(expect.Value(r.MemAllocHost(1024)).Slice(256, 512)) }},
	{"MemFree of host memory", gpu.ErrorInvalidValue, func(r rig) error { return r.MemFree(gpu.DevicePtr(expect.Value(r.MemAllocHost(8)).Ptr())) }},
	{"MemFreeHost of device memory", gpu.ErrorInvalidValue, func(r rig) error { return r.MemFreeHost(ffi.HostMemoryAt(ffi.Ptr(expect.Value(r.MemAlloc(8))), 8)) }},
	{"memory of a pool can be freed at once", nil, func(r rig) error {
		first, second := expect.Value(r.MemAllocAsync(1024, r.stream)), expect.Value(r.MemAllocAsync(1024, r.stream))
		third := expect.Value(r.MemAllocAsync(1024, r.stream))
		return errors.Join(r.MemcpyDtoDAsync(second+8, third+8, 8, r.stream), r.MemFreeAsync(third, r.stream),
			r.StreamSynchronize(r.stream), r.MemFree(second), r.MemFree(first))
	}},
	{"MemFree twice", gpu.ErrorInvalidValue, func(r rig) error {
		p := expect.Value(r.MemAlloc(8))
		return cmp.Or(r.MemFree(p), r.MemFree(p))
	}},
	{"MemHostRegister twice", gpu.ErrorHostMemoryAlreadyRegistered, func(r rig) error {
		var pinner runtime.Pinner
		defer pinner.Unpin()
		own := ffi.PinSlice(&pinner, make([]byte, blockSize))
		expect.NoError(r.t, r.MemHostRegister(own, 0))
		return errors.Join(r.MemHostRegister(own, 0), r.MemHostUnregister(own))
	}},
	{"MemHostRegister of allocated memory", gpu.ErrorInvalidValue, func(r rig) error { return r.MemHostRegister(expect.Value(r.MemAllocHost(8)), 0) }},
	{"MemHostUnregister of allocated memory", gpu.ErrorInvalidValue, func(r rig) error { return r.MemHostUnregister(expect.Value(r.MemAllocHost(8))) }},
	{"MemAllocManaged for one stream", gpu.ErrorInvalidValue, func(r rig) error { return expect.ErrorOf(r.MemAllocManaged(8, gpu.MemAttachSingle)) }},
	{"MemPrefetchAsync of device memory", gpu.ErrorInvalidValue, func(r rig) error { return r.MemPrefetchAsync(r.block, 8, 0, r.stream) }},
	{"MemsetD16 at an odd address", gpu.ErrorInvalidValue, func(r rig) error { return r.MemsetD16(r.block+1, 1, 1) }},
	{"MemsetD32 at an odd address", gpu.ErrorInvalidValue, func(r rig) error { return r.MemsetD32(r.block+2, 1, 1) }},
	{"MemsetD16Async at an odd address", gpu.ErrorInvalidValue, func(r rig) error { return r.MemsetD16Async(r.block+1, 1, 1, r.stream) }},
	{"MemsetD32Async at an odd address", gpu.ErrorInvalidValue, func(r rig) error { return r.MemsetD32Async(r.block+2, 1, 1, r.stream) }},
	{"a memset past the end", gpu.ErrorInvalidValue, func(r rig) error { return r.MemsetD8(r.large(), 1, large+1) }},
	{"a copy past the end", gpu.ErrorInvalidValue, func(r rig) error { return r.MemcpyDtoH(make([]byte, large+1), r.large()) }},
	{"a copy to null", gpu.ErrorInvalidValue, func(r rig) error { return r.MemcpyHtoD(0, []byte{1}) }},
	{"a copy to no allocation", gpu.ErrorInvalidValue, func(r rig) error { return r.MemcpyHtoD(4096, []byte{1}) }},
	{"a copy from no allocation", gpu.ErrorInvalidValue, func(r rig) error { return r.MemcpyDtoH([]byte{1}, 4096) }},
	{"a device copy from no allocation", gpu.ErrorInvalidValue, func(r rig) error { return r.MemcpyDtoD(r.block, 4096, 1) }},
	{"an asynchronous copy to no allocation", gpu.ErrorInvalidValue, func(r rig) error { return r.MemcpyHtoDAsync(4096, r.pinned(), r.stream) }},
	{"a memset of no allocation", gpu.ErrorInvalidValue, func(r rig) error { return r.MemsetD8(4096, 1, 1) }},
	{"a box wider than its pitch", gpu.ErrorInvalidValue, func(r rig) error {
		box := r.upload(r.pinned())
		box.DstPitch, box.Height = 2, 2
		box.SrcHeight, box.DstHeight = 2, 2
		return r.Memcpy3D(box)
	}},
	{"a box of no allocation", gpu.ErrorInvalidValue, func(r rig) error {
		box := r.upload(r.pinned())
		box.DstDevice = 4096
		return r.Memcpy3D(box)
	}},
}
