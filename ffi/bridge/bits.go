package bridge

import "unsafe"

// These reach the members that Go cannot declare as fields. Offsets are from the start of the record *r.

// Member returns the T at offset.
func Member[T, R any](r *R, offset int) *T { return (*T)(unsafe.Add(unsafe.Pointer(r), offset)) }

// Elements returns the first n elements of the flexible array at offset.
func Elements[T, R any](r *R, offset, n int) []T {
	if n == 0 {
		return nil
	}
	return unsafe.Slice(Member[T](r, offset), n)
}

// Get copies the T at offset, which need not be aligned.
func Get[T, R any](r *R, offset int) (v T) {
	copy(bytesOf(&v), bytesOf(r)[offset:])
	return v
}

// Set undoes Get.
func Set[T, R any](r *R, offset int, v T) { copy(bytesOf(r)[offset:], bytesOf(&v)) }

// Bits returns the unsigned bit-field of that width that starts at bit.
func Bits[R any](r *R, bit, width int) (v uint64) {
	data := bytesOf(r)
	for i := range width {
		v |= uint64(data[(bit+i)/8]>>((bit+i)%8)&1) << i
	}
	return v
}

// SignedBits is Bits for a signed bit-field.
func SignedBits[R any](r *R, bit, width int) int64 {
	return int64(Bits(r, bit, width)<<(64-width)) >> (64 - width)
}

// SetBits stores the low bits of v in a bit-field.
func SetBits[R any](r *R, bit, width int, v uint64) {
	data := bytesOf(r)
	for i := range width {
		at, shift := &data[(bit+i)/8], (bit+i)%8
		*at = *at&^(1<<shift) | byte(v>>i&1)<<shift
	}
}
