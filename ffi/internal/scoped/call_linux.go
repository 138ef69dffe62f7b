//go:build (amd64 || arm64) && !symgen_off

package scoped

import (
	"unsafe"

	_ "github.com/ebitengine/purego" // starts threads as C needs them, with or without cgo
)

// entry is the address of the assembly routine.
var entry uintptr

//go:linkname cgocall runtime.cgocall
//go:noescape
func cgocall(fn uintptr, frame unsafe.Pointer) int32

// Call makes a frame's three calls.
func Call(frame *Frame) { cgocall(entry, unsafe.Pointer(frame)) }
