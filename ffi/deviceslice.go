package ffi

import (
	"fmt"
	"math"
	"unsafe"
)

// DeviceSlice is a typed view of device memory. It does not own the memory: free that by its [DeviceSlice.Ptr]. It is a
// [StableMemory], and the zero value is NULL.
type DeviceSlice[T any] struct {
	ptr    DevicePtr
	length int
}

// DeviceSliceAt describes n elements of device memory. Nothing can check that they are there. It panics if n is out of
// range, or if T is not plain, as for [Bytes].
func DeviceSliceAt[T any](p DevicePtr, n int) DeviceSlice[T] {
	if n < 0 || n > math.MaxInt/max(1, plainSize[T]()) {
		panic(fmt.Sprintf("ffi: the length %d is out of range", n))
	}
	if p == 0 {
		return DeviceSlice[T]{}
	}
	return DeviceSlice[T]{p, n}
}

// Ptr returns the address of the first element.
func (s DeviceSlice[T]) Ptr() DevicePtr { return s.ptr }

// Len returns the number of elements.
func (s DeviceSlice[T]) Len() int { return s.length }

// Size returns the size in bytes.
func (s DeviceSlice[T]) Size() int {
	var element T
	return s.length * int(unsafe.Sizeof(element))
}

// Slice returns the elements from low up to high. It panics if they are out of range.
func (s DeviceSlice[T]) Slice(low, high int) DeviceSlice[T] {
	if low < 0 || high < low || high > s.length {
		panic(fmt.Sprintf("ffi: elements [%d:%d] are out of the range of %d", low, high, s.length))
	}
	skipped := DeviceSlice[T]{length: low}
	return DeviceSlice[T]{s.ptr + DevicePtr(skipped.Size()), high - low}
}

func (DeviceSlice[T]) isMemory() {}
func (DeviceSlice[T]) isStable() {}
