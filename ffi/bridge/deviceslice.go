package bridge

import (
	"math"
	"unsafe"

	"github.com/symgen/symgen/ffi"
)

// anyDeviceSlice is an ffi.DeviceSlice of any element, which a type switch cannot name.
type anyDeviceSlice interface {
	Ptr() ffi.DevicePtr
	Size() int
}

// asDeviceSlice returns m's address and size if it is a DeviceSlice.
func asDeviceSlice(m ffi.Memory) (address ffi.DevicePtr, size int, ok bool) {
	// Calling a method of m would move every caller's Memory to the heap. These methods keep nothing, so they are called on
	// a copy that escape analysis does not connect with m.
	var hidden ffi.Memory
	*(*[2]uintptr)(unsafe.Pointer(&hidden)) = *(*[2]uintptr)(unsafe.Pointer(&m))
	if s, ok := hidden.(anyDeviceSlice); ok {
		return s.Ptr(), s.Size(), true
	}
	return 0, 0, false
}

// AllocSlice has allocate make room for n elements. For none, it allocates nothing.
func AllocSlice[T any](n int, allocate func(size int) (ffi.DevicePtr, error)) (ffi.DeviceSlice[T], error) {
	elementSize := len(ffi.BytesOf(new(T)))
	if n < 0 || n > math.MaxInt/max(1, elementSize) {
		return ffi.DeviceSlice[T]{}, outOfRange("AllocSlice: n", n)
	}
	if n == 0 {
		return ffi.DeviceSlice[T]{}, nil
	}
	address, err := allocate(n * elementSize)
	if err != nil {
		return ffi.DeviceSlice[T]{}, err
	}
	return ffi.DeviceSliceAt[T](address, n), nil
}

// CheckCopy fails unless both sides of a copy have one length.
func CheckCopy(place string, dst, src int) error {
	if dst != src {
		return bad(place, "dst has %d elements, but src has %d", dst, src)
	}
	return nil
}
