//go:build !symgen_off

package abi

import (
	"syscall"
	"unsafe"
)

// Call calls the function that a frame describes, and returns the low 32 bits of its integer result.
func Call(frame *Header) uint32 {
	// SyscallN loads the first four words into the floating-point registers too, and returns the first of those.
	words := unsafe.Slice((*uintptr)(unsafe.Add(unsafe.Pointer(frame), unsafe.Sizeof(*frame))), frame.Count)
	word, float, _ := syscall.SyscallN(frame.Fn, words...)
	if frame.Result != nil {
		frame.Result.Words[0], frame.Result.Floats[0] = word, float
	}
	return uint32(word)
}
