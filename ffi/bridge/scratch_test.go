package bridge

import (
	"bytes"
	"runtime"
	"strings"
	"testing"
	"unsafe"

	"github.com/symgen/symgen/ffi"
)

func TestScratchGivesZeroedMemoryThatNothingElseHas(t *testing.T) {
	for range 3 {
		s := NewScratch()
		all := [][]byte{unsafe.Slice(Cell[byte](s), 16)}
		for size := 1; size < 3*blockSize; size *= 3 {
			// A library may write a wider result than it documents.
			all = append(all, unsafe.Slice(Out[byte](s), 8), s.Bytes(size), OutAligned[[128]byte](s, 128)[:])
			if address := uintptr(unsafe.Pointer(&all[len(all)-1][0])); address%128 != 0 {
				t.Fatalf("%#x is not aligned", address)
			}
		}
		for i, memory := range all {
			if bytes.Count(memory, []byte{0}) != len(memory) {
				t.Fatalf("piece %d is not zero", i)
			}
			copy(memory, bytes.Repeat([]byte{0xff}, len(memory)))
		}
		s.Free()
	}
}

func TestStringsOutliveTheBlocksThatTheyOutgrow(t *testing.T) {
	s := NewScratch()
	defer s.Free()
	texts := []string{"", strings.Repeat("a", 2*blockSize), "b", strings.Repeat("c", 9*blockSize)}
	table := unsafe.Slice(s.Strings(texts), len(texts)+1)
	runtime.GC()
	for i, want := range texts {
		if got := ffi.GoString(table[i]); got != want || table[i] == nil {
			t.Errorf("string %d has %d bytes, not %d", i, len(got), len(want))
		}
	}
	if table[len(texts)] != nil {
		t.Error("the table does not end with NULL")
	}
}

func TestLateMemoryIsNeverReused(t *testing.T) {
	seen := map[uintptr]bool{}
	for i := range 2000 {
		if i%500 == 0 {
			runtime.GC()
		}
		seen[uintptr(unsafe.Pointer(Late[uintptr]()))] = true
	}
	if len(seen) != 2000 {
		t.Errorf("only %d addresses are distinct", len(seen))
	}
}
