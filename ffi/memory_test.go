package ffi_test

import (
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/symgen/symgen/ffi"
)

func TestViewsShareMemory(t *testing.T) {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	words := make([]uint32, 4)
	memory := ffi.PinSlice(&pinner, words)
	halves := ffi.View[ffi.BFloat16](memory.Slice(4, 11))
	halves[2] = 0x0102
	if len(halves) != 3 || !slices.Equal(words, []uint32{0, 0, 0x0102, 0}) || ffi.Bytes(words)[9] != 1 {
		t.Errorf("the view is %v, and the memory %v", halves, words)
	}
	if ffi.View[uint64](ffi.HostMemoryAt(0, 64)) != nil || ffi.PinSlice(&pinner, []int(nil)).Len() != 0 {
		t.Error("there is memory at NULL")
	}
}

func TestUnsoundViewsPanic(t *testing.T) {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	memory := ffi.PinSlice(&pinner, make([]uint64, 8))
	for _, c := range []struct {
		want string
		fn   func()
	}{
		{"out of the range of 64", func() { memory.Slice(0, 65) }},
		{"out of the range of 64", func() { memory.Slice(-1, 3) }},
		{"not aligned to 4", func() { ffi.View[float32](memory.Slice(2, 10)) }},
		{"holds Go pointers", func() { ffi.View[struct{ a [1]string }](memory) }},
		{"holds Go pointers", func() { ffi.View[struct{ a [1]string }](memory) }}, // also once the type is known
		{"holds Go pointers", func() { ffi.Bytes([]*int{nil}) }},
		{"holds Go pointers", func() { ffi.AddArg(new(ffi.Args), []int{}) }},
	} {
		func() {
			defer func() {
				if got, _ := recover().(string); !strings.Contains(got, c.want) {
					t.Errorf("the panic is %q, not about %q", got, c.want)
				}
			}()
			c.fn()
		}()
	}
}

func TestStrings(t *testing.T) {
	got := [...]string{ffi.GoString(ffi.CString("héllo")), ffi.GoString(nil), ffi.Text([]byte("ab\x00c")), ffi.Text([]byte("full"))}
	if want := [...]string{"héllo", "", "ab", "full"}; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEmptyTailPointsIntoItsMemory(t *testing.T) {
	memory := ffi.HostMemoryAt(4096, 64)
	if tail := memory.Slice(64, 64); tail.Ptr() != 4096 || tail.Len() != 0 {
		t.Errorf("the tail has %d bytes at %d", tail.Len(), tail.Ptr())
	}
}
