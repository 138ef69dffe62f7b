//go:build amd64 || arm64

package abi

import (
	"unsafe"

	_ "github.com/ebitengine/purego" // starts threads as C needs them, with or without cgo
)

// The addresses of the assembly routines.
var entry, scopedEntry uintptr

// Go keeps this name linkable: go.dev/issue/67401.
//
//go:linkname cgocall runtime.cgocall
//go:noescape
func cgocall(fn uintptr, frame unsafe.Pointer) int32

// Call calls the function that a frame describes, and returns the low 32 bits of its integer result.
func Call(frame *Header) uint32 { return uint32(cgocall(entry, unsafe.Pointer(frame))) }

// CallScoped makes a frame's three calls in one crossing into C.
func CallScoped(frame *ScopedFrame) { cgocall(scopedEntry, unsafe.Pointer(frame)) }
