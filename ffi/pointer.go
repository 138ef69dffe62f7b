package ffi

import (
	"bytes"
	"runtime"
	"unsafe"

	"github.com/symgen/symgen/ffi/internal/dl"
)

// Stream is a CUDA or HIP stream. Every generated package's stream type is an alias of it. 0 is the default stream.
type Stream uintptr

// DevicePtr is an address in a device's memory. Every generated package's is an alias of it. Add bytes to offset it.
type DevicePtr uint64

// Ptr is a host address that Go's collector does not see: of C's memory, of pinned Go memory, or a mere cookie.
type Ptr uintptr

// Pin returns the address of a Go value, which is valid until pinner.Unpin.
func Pin[T any](pinner *runtime.Pinner, p *T) Ptr {
	pinner.Pin(p)
	return Ptr(unsafe.Pointer(p))
}

// At returns the T at an address. Nothing can check that one is there.
func At[T any](p Ptr) *T { return (*T)(dl.Pointer(uintptr(p))) }

// CString returns s with a NUL after it, for a struct's field or a Raw call. It is Go memory, and needs no freeing.
func CString(s string) *byte { return &append([]byte(s), 0)[0] }

// GoString copies the C string at p. A nil p gives "".
func GoString(p *byte) string { return dl.String(unsafe.Pointer(p)) }

// Text returns what precedes the first NUL of a char array, such as a struct's name field.
func Text(chars []byte) string {
	text, _, _ := bytes.Cut(chars, []byte{0})
	return string(text)
}
