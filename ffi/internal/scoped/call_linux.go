//go:build (amd64 || arm64) && !symgen_off

package scoped

import (
	_ "unsafe" // for go:linkname

	_ "github.com/ebitengine/purego" // starts threads as C needs them, with or without cgo
)

// entry is the address of the assembly routine.
var entry uintptr

//go:linkname cgocall runtime.cgocall
//go:noescape
func cgocall(fn uintptr, frame *Frame) int32

// Call makes a frame's three calls, and returns the low 32 bits of its function's result, or [NotEntered].
func Call(frame *Frame) uint32 { return uint32(cgocall(entry, frame)) }
