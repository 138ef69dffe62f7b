//go:build linux && (amd64 || arm64) && !symgen_off

package scoped

import (
	"runtime"
	"slices"
	"testing"
	"unsafe"

	"github.com/ebitengine/purego"
)

// onHeap makes what it is given escape.
var onHeap *Scope

// growStack moves the stack of a new goroutine.
func growStack(depth int) byte {
	var ballast [1024]byte
	if depth == 0 {
		return 0
	}
	ballast[depth] = growStack(depth - 1)
	return ballast[depth/2]
}

func TestCall(t *testing.T) {
	const argument, strandedMark = 1 << 40, 0xdead
	// The functions are Go's, so that the test needs no C compiler for its target. Each records its arguments.
	var seen []uintptr
	var statuses [3]uintptr
	var count int
	enter := purego.NewCallback(func(a uintptr) uintptr {
		seen = append(seen, a)
		growStack(256)
		return 1<<32 | statuses[0] // The upper half of a result means nothing.
	})
	fn := purego.NewCallback(func(a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14 uintptr) uintptr {
		seen = append(seen, []uintptr{a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14}[:count]...)
		runtime.GC()
		return 1<<32 | statuses[1]
	})
	leave := purego.NewCallback(func(a uintptr) uintptr {
		seen = append(seen, a)
		return 1<<32 | statuses[2]
	})
	stranded := purego.NewCallback(func() { seen = append(seen, strandedMark) })
	onHeap = &Scope{enter, argument, leave, stranded}
	words := [...]uintptr{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 1 << 63} // as many as a callback can take

	for count = range len(words) + 1 {
		all := slices.Concat([]uintptr{argument}, words[:count], []uintptr{0})
		for _, test := range []struct {
			statuses [3]uintptr
			result   uint32
			seen     []uintptr
		}{
			{[3]uintptr{0, 0x80000007, 0}, 0x80000007, all},
			{[3]uintptr{0, NotEntered, 0}, NotEntered + 1, all},
			{[3]uintptr{0, 3, 9}, 3, slices.Concat(all, []uintptr{strandedMark})},
			{[3]uintptr{5, 0, 0}, NotEntered, all[:1]},
		} {
			seen, statuses = nil, test.statuses
			result := make(chan uint32)
			go func() {
				onStack := words
				result <- Call(&Frame{onHeap, fn, unsafe.SliceData(onStack[:]), count})
			}()
			if got := <-result; got != test.result || !slices.Equal(seen, test.seen) {
				t.Errorf("result %x after arguments %x, want %x after %x", got, seen, test.result, test.seen)
			}
		}
	}
}
