package ffi

import "github.com/symgen/symgen/ffi/internal/closure"

// Callback is a Go function that C can call, from any thread, until it is released. A nil *Callback is NULL.
type Callback closure.Closure

// NewHostFunc makes fn callable as void (*)(void *userData), for the parameters of a graph's host node. Give C both
// Func and Data. Any number can be alive.
func NewHostFunc(fn func()) *Callback {
	c, _ := closure.New(closure.Shape{Words: 1, Data: 1}, closure.UntilReleased, 0, func(*closure.Call) uintptr {
		fn()
		return 0
	}) // Only shapes without user data can run out.
	return (*Callback)(c)
}

// Func returns the C function pointer.
func (c *Callback) Func() uintptr {
	if c == nil {
		return 0
	}
	return (*closure.Closure)(c).Func()
}

// Data returns the user data that C must pass to it, if it takes any.
func (c *Callback) Data() Ptr {
	if c == nil {
		return 0
	}
	return Ptr((*closure.Closure)(c).Data())
}

// Release frees the callback. A later call from C with its user data does nothing; one without user data must not be
// called again. Releasing twice is harmless.
func (c *Callback) Release() {
	if c != nil {
		(*closure.Closure)(c).Release()
	}
}

// SetPanicHandler chooses what happens when a callback panics after the call that installed it has returned. The panic
// never unwinds through C: the callback returns a failure there, and handler runs on a new goroutine. With no handler,
// or a nil one, the program ends as for any panic that nothing recovers.
//
// A callback that lives only during a call is different: its panic goes on in the caller when C has returned, with
// the same value. If nothing recovers it, the callback's own stack is printed too.
func SetPanicHandler(handler func(value any, stack []byte)) {
	if handler == nil {
		closure.PanicHandler.Store(nil)
		return
	}
	closure.PanicHandler.Store(&handler)
}
