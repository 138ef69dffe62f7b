// Package scoped calls a C function between two others, all in one crossing into C.
package scoped

import "runtime"

// Supported says that this platform has [Call].
const Supported = runtime.GOOS == "linux" && (runtime.GOARCH == "amd64" || runtime.GOARCH == "arm64")

// MaxWords is the most arguments that a call can have.
const MaxWords = 16

// Scope is a pair of C functions that go around a call: Enter(Argument) before it, and Leave(0) after. Each returns a
// 32-bit status, in which 0 is success.
type Scope struct {
	Enter, Argument, Leave uintptr
}

// Frame is a call of integers and pointers inside a Scope. It is used after C is entered, so it must be on the heap.
type Frame struct {
	Scope Scope
	Fn    uintptr
	// Words are all passed. C ignores those beyond its parameters.
	Words [MaxWords]uintptr
	// Entered, Status and Left receive the three results. Unless Entered is 0, nothing else has been called.
	Entered, Status, Left uint32
}
