package abi

import "runtime"

// CanScope says that this platform has [CallScoped].
const CanScope = runtime.GOOS == "linux" && (runtime.GOARCH == "amd64" || runtime.GOARCH == "arm64")

// Scope is a pair of C functions that go around a call: Enter(Argument) before it, and Leave(0) after. Each returns a
// 32-bit status, in which 0 is success.
type Scope struct {
	Enter, Argument, Leave uintptr
}

// ScopedFrame is a call of integers and pointers inside a Scope. It is used after C is entered, so it must be on the heap.
type ScopedFrame struct {
	Scope Scope
	// Entered, Status and Left receive the three results. Unless Entered is 0, nothing else has been called.
	Entered, Status, Left uint32
	Header                Header
	Words                 [16]uintptr
}
