// Package scoped calls a C function between two others, all in one crossing into C.
package scoped

import "runtime"

// Supported says that this platform has [Call].
const Supported = runtime.GOOS == "linux" && (runtime.GOARCH == "amd64" || runtime.GOARCH == "arm64")

// NotEntered is the result of a call whose Enter failed, so that nothing else was called. It is no library's status. To
// keep it unambiguous all the same, a function that returns it is reported to have returned the next number.
const NotEntered = 0x6b1d5ca2

// Scope is a pair of C functions that go around a call: Enter(Argument) before it, and Leave(0) after. Each returns a
// 32-bit status, in which 0 is success.
type Scope struct {
	Enter, Argument, Leave uintptr
	// Stranded is called on the same thread if Leave fails.
	Stranded uintptr
}

// Frame is a call of integers and pointers inside a Scope. It and its words may be on the goroutine's stack, which a
// callback can move: they are read before C is entered, and never again. The Scope must be on the heap.
type Frame struct {
	Scope *Scope
	Fn    uintptr
	Words *uintptr
	Count int
}
