package ffi_test

import (
	"errors"
	"math"
	"testing"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/ffi/bridge"
	"github.com/symgen/symgen/internal/tests/support/expect"
)

func TestDeviceSliceCountsInElements(t *testing.T) {
	part := ffi.DeviceSliceAt[float64](0x1000, 10).Slice(2, 7)
	expect.Equal(t, part, ffi.DeviceSliceAt[float64](0x1010, 5))
	expect.Equal(t, [3]int{int(part.Ptr()), part.Len(), part.Size()}, [3]int{0x1010, 5, 40})
	expect.Equal(t, ffi.DeviceSliceAt[byte](0, 9), ffi.DeviceSlice[byte]{})
	for name, wrong := range map[string]func(){
		"past the end": func() { part.Slice(0, 6) },
		"backwards":    func() { part.Slice(2, 1) },
		"negative":     func() { ffi.DeviceSliceAt[byte](1, -1) },
		"too long":     func() { ffi.DeviceSliceAt[int32](1, math.MaxInt/2) },
		"not plain":    func() { ffi.DeviceSliceAt[string](1, 1) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() { expect.Equal(t, recover() != nil, true) }()
			wrong()
		})
	}
}

func TestDeviceSliceIsAMemoryWithALength(t *testing.T) {
	s := ffi.DeviceSliceAt[float32](0x1000, 4)
	var stable ffi.StableMemory = s
	expect.Equal(t, bridge.MemoryAddress(stable), 0x1000)
	expect.Error(t, bridge.CheckMemory("dst", s, 17), ffi.ErrArgument, "16")
	expect.Error(t, bridge.CheckHost("dst", s), ffi.ErrArgument)
	expect.Equal(t, testing.AllocsPerRun(10, func() {
		if rest := s.Slice(1, 4); bridge.MemoryAddress(rest) != 0x1004 || bridge.CheckMemory("dst", rest, 12) != nil {
			t.Fatal("the rest of the slice is not where it should be")
		}
	}), 0)
}

func TestAllocSliceAsksForBytes(t *testing.T) {
	full := errors.New("full")
	allocate := func(size int) (ffi.DevicePtr, error) {
		if size != 24 {
			return 0, full
		}
		return 0x1000, nil
	}
	expect.Equal(t, expect.Value(bridge.AllocSlice[int64](3, allocate)), ffi.DeviceSliceAt[int64](0x1000, 3))
	expect.Equal(t, expect.Value(bridge.AllocSlice[int64](0, allocate)).Ptr(), 0)
	expect.Error(t, expect.ErrorOf(bridge.AllocSlice[int64](4, allocate)), full)
	for _, n := range []int{-1, math.MaxInt/4 + 4} {
		expect.Error(t, expect.ErrorOf(bridge.AllocSlice[int64](n, allocate)), ffi.ErrArgument)
	}
}
