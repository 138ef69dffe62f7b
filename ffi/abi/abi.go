// Package abi calls a C function whose arguments the generator has already placed. It is the purego back end of
// generated packages, and is for them alone.
package abi

import "unsafe"

// Header starts a frame. The frame may be on the goroutine's stack: it is read before C is entered and never again,
// since a callback can move that stack. What Result and Indirect point to must therefore be on the heap.
type Header struct {
	// Fn is the function's address.
	Fn uintptr
	// Count is the number of words in use. The first go into the integer registers, the rest onto C's stack.
	Count uintptr
	// Floats, if not nil, goes into the floating-point registers.
	Floats *Floats
	// Result, if not nil, receives the result registers.
	Result *Result
	// Indirect is where arm64 returns a large struct.
	Indirect unsafe.Pointer
}

// Frame is a header and its words. W is an array of at least 8 uintptr, so that every register can be loaded.
type Frame[W any] struct {
	Header Header
	Words  W
}

// Floats holds the bits of the floating-point argument registers.
type Floats [8]uintptr

// Result holds the registers that a function returns in.
type Result struct {
	Words  [2]uintptr
	Floats [4]uintptr
}

func bytesOf[T any](v *T) []byte { return unsafe.Slice((*byte)(unsafe.Pointer(v)), unsafe.Sizeof(*v)) }

// Load returns size bytes of *v, from offset, as a register's value.
func Load[T any](v *T, offset, size int) (word uintptr) {
	copy(bytesOf(&word), bytesOf(v)[offset:offset+size])
	return word
}

// Store writes the low size bytes of a register into *v at offset.
func Store[T any](v *T, offset, size int, word uintptr) {
	copy(bytesOf(v)[offset:offset+size], bytesOf(&word))
}

// Spread copies *v into consecutive words.
func Spread[T any](words []uintptr, v *T) {
	copy(unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), len(words)*int(unsafe.Sizeof(words[0]))), bytesOf(v))
}
