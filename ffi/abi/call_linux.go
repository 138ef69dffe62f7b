//go:build (amd64 || arm64) && !symgen_off

package abi

import (
	_ "unsafe" // for go:linkname

	_ "github.com/ebitengine/purego" // starts threads as C needs them, with or without cgo
)

// entry is the address of the assembly routine.
var entry uintptr

// Go keeps this name linkable: go.dev/issue/67401.
//
//go:linkname cgocall runtime.cgocall
//go:noescape
func cgocall(fn uintptr, frame *Header) int32

// Call calls the function that a frame describes, and returns the low 32 bits of its integer result.
func Call(frame *Header) uint32 { return uint32(cgocall(entry, frame)) }
