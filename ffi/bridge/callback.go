package bridge

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/ffi/internal/closure"
)

type (
	// Incoming holds the arguments of a call from C.
	Incoming = closure.Call
	// Shape is how C calls a callback.
	Shape = closure.Shape
)

// How long C may call a callback.
const (
	DuringCall    = closure.DuringCall
	Once          = closure.Once
	UntilReleased = closure.UntilReleased
)

// NewCallback makes fn callable from C, which gets failure as the result if fn panics.
func NewCallback(shape Shape, lifetime closure.Lifetime, failure int64, fn func(*Incoming) uintptr) (*ffi.Callback, error) {
	c, err := closure.New(shape, lifetime, uintptr(failure), fn)
	return (*ffi.Callback)(c), err
}

// NoCallback stands in for NewCallback where Go cannot implement a function pointer type on this platform.
func NoCallback(name, reason string) (*ffi.Callback, error) {
	return nil, fmt.Errorf("%s: %w: %s", name, errors.ErrUnsupported, reason)
}

// Finish releases a callback that lived during a call. It resumes the callback's panic, or returns its error, or else err.
func Finish(c *ffi.Callback, err error) error {
	if c == nil {
		return err
	}
	c.Release()
	if own := (*closure.Closure)(c).Outcome(); own != nil {
		return own
	}
	return err
}

// Installed releases a callback if the call that was to install it failed, and otherwise returns it.
func Installed(c *ffi.Callback, err error) *ffi.Callback {
	if ffi.Failed(err) {
		c.Release()
		return nil
	}
	return c
}

// Arg returns the argument that starts at a word.
func Arg[T any](in *Incoming, word int) (v T) {
	words := in.Words[word:]
	copy(bytesOf(&v), unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), len(words)*int(unsafe.Sizeof(words[0]))))
	return v
}

// Piece is a part of an argument, with the register that it came in.
type Piece struct {
	Offset, Size int
	Register     uintptr
}

// Gather returns an argument that came in several registers, or in a floating-point one.
func Gather[T any](pieces ...Piece) (v T) {
	for _, piece := range pieces {
		copy(bytesOf(&v)[piece.Offset:][:piece.Size], bytesOf(&piece.Register))
	}
	return v
}

// Reply returns the status that tells C of a callback's error: its own if it has one of type S, or else generic.
func Reply[S ffi.Status](in *Incoming, err error, generic S) uintptr {
	if err == nil {
		return 0
	}
	status, ok := errors.AsType[S](err)
	if !ok {
		status = generic
	}
	if ffi.Failed(err) || !ok {
		in.Report(err)
	}
	return uintptr(status.Code())
}
