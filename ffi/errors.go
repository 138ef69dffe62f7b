package ffi

import "fmt"

type sentinel string

func (s sentinel) Error() string { return string(s) }

// These errors come wrapped with their details: test for them with errors.Is. A function that has no status to
// return panics with them.
var (
	// ErrNotFound comes from Load, with each path that it tried and why that failed.
	ErrNotFound error = sentinel("library not found")
	// ErrVersion comes from Load, with the version found and the one needed, or from calling a method that is for another
	// major version of the library, with the method to call instead.
	ErrVersion error = sentinel("unsupported version")
	// ErrMissingSymbol comes from Load with every missing required name, or from calling a missing optional one.
	ErrMissingSymbol error = sentinel("missing symbol")
	// ErrClosed comes from any call after Close.
	ErrClosed error = sentinel("library is closed")
	// ErrArgument comes from a call that was not made: a slice was short, a number out of range, a string held a NUL,
	// or a pointer was misaligned.
	ErrArgument error = sentinel("bad argument")
	// ErrOverflow comes from a Go-style method whose size_t result does not fit an int. Raw returns it whole.
	ErrOverflow error = sentinel("result does not fit an int")
)

// Status is a library's status code, such as cuda.Result. Its Error is its C name.
//
// A failure is returned inside an [Error]. A status that is no failure, such as cuda.ErrorNotReady, is returned as it
// is, like io.EOF: that allocates nothing, and the call's other results are valid.
type Status interface {
	error
	// Code returns the number that C uses.
	Code() int64
	// Failed reports whether the status is a failure.
	Failed() bool
}

// Error is a failed call. errors.Is and errors.As see its status.
type Error struct {
	// Function is the C name.
	Function string
	Status   Status
	// Text is what the library said of the failure when it happened.
	Text string
}

// Error returns such as "cuMemAlloc: CUDA_ERROR_OUT_OF_MEMORY (2): out of memory".
func (e *Error) Error() string {
	message := fmt.Sprintf("%s: %s (%d)", e.Function, e.Status.Error(), e.Status.Code())
	if e.Text != "" {
		message += ": " + e.Text
	}
	return message
}

// Unwrap returns the status.
func (e *Error) Unwrap() error { return e.Status }

// Failed reports whether err is a failure: not nil, and not a bare status such as "not ready" or "in progress". Whatever
// wraps or joins a status has something to add, and is a failure.
func Failed(err error) bool {
	if status, ok := err.(Status); ok { //nolint:errorlint // see above
		return status.Failed()
	}
	return err != nil
}
