//go:build linux && (amd64 || arm64) && !symgen_off

package scoped

import (
	"runtime"
	"slices"
	"testing"

	"github.com/ebitengine/purego"
)

// onHeap makes what it is given escape.
var onHeap *Frame

func TestCall(t *testing.T) {
	const argument, status, leaveStatus = 1 << 40, 0x80000007, 9
	// The three functions are Go's, so that the test needs no C compiler for its target. Each records its arguments.
	var seen []uintptr
	var enterStatus uintptr
	enter := purego.NewCallback(func(a uintptr) uintptr {
		seen = append(seen, a)
		return 1<<32 | enterStatus // The upper half of a result means nothing.
	})
	fn := purego.NewCallback(func(a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14 uintptr) uintptr {
		seen = append(seen, a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14)
		runtime.GC()
		return status
	})
	leave := purego.NewCallback(func(a uintptr) uintptr {
		seen = append(seen, a)
		return leaveStatus
	})
	words := []uintptr{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 1 << 63} // as many as a callback can take

	for _, want := range []struct {
		results [3]uint32
		seen    []uintptr
	}{
		{[3]uint32{0, status, leaveStatus}, slices.Concat([]uintptr{argument}, words, []uintptr{0})},
		{[3]uint32{5, 0, 0}, []uintptr{argument}},
	} {
		seen, enterStatus = nil, uintptr(want.results[0])
		onHeap = &Frame{Scope: Scope{enter, argument, leave}, Fn: fn}
		copy(onHeap.Words[:], words)
		Call(onHeap)
		if got := [3]uint32{onHeap.Entered, onHeap.Status, onHeap.Left}; got != want.results || !slices.Equal(seen, want.seen) {
			t.Errorf("results %x after arguments %x, want %x after %x", got, seen, want.results, want.seen)
		}
	}
}
