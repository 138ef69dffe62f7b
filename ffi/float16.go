package ffi

import "math"

// Float16 holds the bits of an IEEE 754 half-precision number: CUDA's and HIP's __half.
type Float16 uint16

// BFloat16 holds the bits of a bfloat16: the upper half of a float32.
type BFloat16 uint16

// ToFloat16 rounds f to the nearest Float16, ties to even.
func ToFloat16(f float32) Float16 {
	const infinity, quietNaN, smallestExponent = 0x7c00, 0x7e00, -14
	sign := Float16(math.Float32bits(f) >> 16 & 0x8000)
	size := math.Abs(float64(f))
	switch {
	case math.IsNaN(size):
		return sign | quietNaN
	case size >= 0x1p16:
		return sign | infinity
	}
	// The significand's leading one, and any carry from rounding, add to the exponent's field.
	exponent := max(math.Ilogb(size), smallestExponent)
	significand := math.RoundToEven(math.Ldexp(size, 10-exponent))
	return sign | Float16((exponent-smallestExponent)<<10+int(significand))
}

// Float32 returns h exactly.
func (h Float16) Float32() float32 {
	sign, exponent, fraction := uint32(h&0x8000)<<16, uint32(h>>10&0x1f), uint32(h&0x3ff)
	switch exponent {
	case 0:
		return math.Float32frombits(sign | math.Float32bits(float32(fraction)*0x1p-24))
	case 0x1f:
		return math.Float32frombits(sign | 0xff<<23 | fraction<<13)
	default:
		return math.Float32frombits(sign | (exponent+127-15)<<23 | fraction<<13)
	}
}

// ToBFloat16 rounds f to the nearest BFloat16, ties to even.
func ToBFloat16(f float32) BFloat16 {
	bits := math.Float32bits(f)
	if math.IsNaN(float64(f)) {
		return BFloat16(bits>>16 | 0x40)
	}
	return BFloat16((bits + 0x7fff + bits>>16&1) >> 16)
}

// Float32 returns b exactly.
func (b BFloat16) Float32() float32 { return math.Float32frombits(uint32(b) << 16) }
