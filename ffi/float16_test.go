package ffi_test

import (
	"math"
	"testing"

	"github.com/symgen/symgen/ffi"
)

func TestFloat16Values(t *testing.T) {
	for bits, want := range map[ffi.Float16]float32{0x3c00: 1, 0xc000: -2, 0x7bff: 65504, 0x0001: 0x1p-24, 0x0400: 0x1p-14, 0x3555: 0.333251953125} {
		if got := bits.Float32(); got != want {
			t.Errorf("%#x is %g, not %g", bits, got, want)
		}
	}
	for f, want := range map[float32]ffi.Float16{65519.99: 0x7bff, 65520: 0x7c00, -1e10: 0xfc00, 1e-10: 0} {
		if got := ffi.ToFloat16(f); got != want {
			t.Errorf("%g gives %#x, not %#x", f, got, want)
		}
	}
}

// checkRounding visits every value of a 16-bit type, and the points around the middle between it and the next.
func checkRounding[T interface {
	~uint16
	Float32() float32
}](t *testing.T, round func(float32) T) {
	isFinite := func(f float32) bool { return f-f == 0 }
	for i := range 1 << 16 {
		h := T(i)
		f := h.Float32()
		if back := round(f); back != h && !(math.IsNaN(float64(f)) && math.IsNaN(float64(back.Float32()))) {
			t.Fatalf("%#x comes back as %#x", h, back)
		}
		if next := (h + 1).Float32(); isFinite(f) && isFinite(next) {
			middle := f + (next-f)/2
			got := [3]T{round(math.Nextafter32(middle, f)), round(middle), round(math.Nextafter32(middle, next))}
			if want := [3]T{h, h + h%2, h + 1}; got != want {
				t.Fatalf("around %g: got %#x, want %#x", middle, got, want)
			}
		}
	}
}

func TestFloat16RoundsToEven(t *testing.T)  { checkRounding(t, ffi.ToFloat16) }
func TestBFloat16RoundsToEven(t *testing.T) { checkRounding(t, ffi.ToBFloat16) }
