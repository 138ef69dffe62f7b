package ffi_test

import (
	"runtime"
	"testing"
	"unsafe"

	"github.com/symgen/symgen/ffi"
)

// argument reads argument i as a driver does: through the table.
func argument[T any](table *ffi.Ptr, i int) T { return *ffi.At[T](unsafe.Slice(table, i+1)[i]) }

func TestArgsKeepTheirValuesAsTheyGrow(t *testing.T) {
	type box struct {
		corners [5]float64
		id      int16
	}
	const rounds = 200
	args := new(ffi.Args)
	for i := range rounds {
		ffi.AddArg(args.Int32(int32(-i)).Float32(float32(i)).Ptr(1<<47).Float64(0.5).Int64(-1), box{[5]float64{4: float64(i)}, 7})
	}
	table, count := args.Pointers(), args.Len()
	runtime.GC() // The table alone keeps the values alive.
	if count != 6*rounds {
		t.Fatalf("there are %d arguments", count)
	}
	for i := range rounds {
		got := [...]any{
			argument[int32](table, 6*i), argument[float32](table, 6*i+1), argument[uint64](table, 6*i+2),
			argument[float64](table, 6*i+3), argument[int64](table, 6*i+4), argument[box](table, 6*i+5),
		}
		if want := [...]any{int32(-i), float32(i), uint64(1 << 47), 0.5, int64(-1), box{[5]float64{4: float64(i)}, 7}}; got != want {
			t.Fatalf("round %d: got %v, want %v", i, got, want)
		}
	}
	for _, address := range unsafe.Slice(table, count) {
		if address%16 != 0 {
			t.Fatalf("%#x is not aligned", address)
		}
	}
}

func TestReusedArgsKeepNothingOfTheLastLaunch(t *testing.T) {
	const earlier = 40 // more than the first block holds
	args := new(ffi.Args)
	for range earlier {
		ffi.AddArg(args, [2]int64{-1, -1})
	}
	table := ffi.AddArg(args.Reset().Ptr(1), byte(2)).Pointers()
	for i, address := range unsafe.Slice(table, earlier)[args.Len():] {
		if address != 0 {
			t.Errorf("slot %d after the last argument holds %#x", i, address)
		}
	}
	for i := range args.Len() {
		if got, want := argument[[2]int64](table, i), [2]int64{int64(i + 1)}; got != want {
			t.Errorf("a kernel that reads argument %d as 16 bytes gets %x, want %x", i, got, want)
		}
	}
}

func TestNoArgsAreNULL(t *testing.T) {
	var none *ffi.Args
	if none.Pointers() != nil || new(ffi.Args).Int32(1).Reset().Pointers() != nil {
		t.Error("there is a table")
	}
}

func TestArgGivesEachArgumentInItsOwnSize(t *testing.T) {
	args := new(ffi.Args).Int64(9).Reset()
	for range 100 {
		ffi.AddArg(args.Int32(-2).Float32(1).Ptr(3), [17]byte{16: 4})
	}
	want := []string{"\xfe\xff\xff\xff", "\x00\x00\x80\x3f", "\x03\x00\x00\x00\x00\x00\x00\x00", string([]byte{16: 4})}
	for i := range args.Len() {
		if got := string(args.Arg(i)); got != want[i%len(want)] {
			t.Fatalf("argument %d is %q, want %q", i, got, want[i%len(want)])
		}
	}
}
