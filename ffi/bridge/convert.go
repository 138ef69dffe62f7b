package bridge

import (
	"slices"
	"strconv"
	"unsafe"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/ffi/internal/dl"
)

var (
	never bool
	sink  any //nolint:unused // storing here is what makes a value escape
)

// Keep moves whatever v points to onto the heap, where it stays in place, and keeps it alive up to this point.
func Keep[T any](v T) {
	if never {
		sink = v
	}
}

// Bool returns b as C passes it.
func Bool(b bool) uintptr {
	if b {
		return 1
	}
	return 0
}

// Word returns a struct of at most 8 bytes as the register that C passes it in.
func Word[T any](v T) (word uintptr) {
	copy(bytesOf(&word), bytesOf(&v))
	return word
}

// FromWord undoes Word.
func FromWord[T any](word uintptr) (v T) {
	copy(bytesOf(&v), bytesOf(&word))
	return v
}

// Cast copies the bytes of v into a To, as many as both have.
func Cast[To, From any](v From) (to To) {
	copy(bytesOf(&to), bytesOf(&v))
	return to
}

// Pointer returns an address that C gave as a pointer.
func Pointer(address uintptr) unsafe.Pointer { return dl.Pointer(address) }

// String copies the C string at an address.
func String(address uintptr) string { return dl.String(dl.Pointer(address)) }

// First returns the address of a slice's first element, or nil if it has none.
func First[T any](xs []T) *T {
	if len(xs) == 0 {
		return nil
	}
	return &xs[0]
}

// Trim shortens xs to the count that C reported.
func Trim[T any, N Integer](xs []T, count N) []T { return xs[:max(0, min(len(xs), Size(count)))] }

// TrimZeros shortens xs to what precedes its first zero.
func TrimZeros[T comparable](xs []T) []T {
	var zero T
	if end := slices.Index(xs, zero); end >= 0 {
		return xs[:end]
	}
	return xs
}

// Clone copies an array that C owns.
func Clone[T any, N Integer](start ffi.Ptr, count N) []T {
	if start == 0 || count <= 0 {
		return nil
	}
	return slices.Clone(unsafe.Slice(ffi.At[T](start), count))
}

// Buffer returns count elements for C to fill, with room after them for a NUL that it may not have counted.
func Buffer[T any, N Integer](count N) []T { return make([]T, Size(count)+1)[:count] }

// EnumName is the String of a number that its enumeration has no name for.
func EnumName[T Integer](enum string, v T) string {
	if v < 0 {
		return enum + "(" + strconv.FormatInt(int64(v), 10) + ")"
	}
	return enum + "(" + strconv.FormatUint(uint64(v), 10) + ")"
}

// MemoryAddress returns where m is. Call KeepMemory once C is done with it.
func MemoryAddress(m ffi.Memory) ffi.Ptr {
	// A type switch, unlike a method, lets the caller's interface value stay on its stack.
	switch m := m.(type) {
	case nil:
		return 0
	case ffi.DevicePtr:
		return ffi.Ptr(m)
	case ffi.HostMemory:
		return m.Ptr()
	case ffi.GoMemory:
		return ffi.Ptr(unsafe.Pointer(First(m)))
	default:
		if address, _, ok := asDeviceSlice(m); ok {
			return ffi.Ptr(address)
		}
		// Pointers to those types, and structs that embed them, have their methods too.
		panic("ffi: a Memory must be a DevicePtr, a DeviceSlice, a HostMemory or a GoMemory itself")
	}
}

// KeepMemory is Keep for the Go memory in m, if any.
func KeepMemory(m ffi.Memory) {
	if data, ok := m.(ffi.GoMemory); ok {
		Keep(unsafe.SliceData(data))
	}
}

// MemoryLen returns the size in bytes of host memory, and 0 for any other.
func MemoryLen(m ffi.Memory) int {
	size, _ := hostSize(m)
	return size
}

func hostSize(m ffi.Memory) (size int, known bool) {
	switch m := m.(type) {
	case ffi.HostMemory:
		return m.Len(), true
	case ffi.GoMemory:
		return len(m), true
	default:
		return 0, false
	}
}
