// Package expect has the few assertions that tests of long call sequences need.
package expect

import (
	"errors"
	"strings"
	"testing"
)

// NoError ends the test unless err is nil.
func NoError(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// Value returns a call's result, and panics with its error. It takes no test, so that it can wrap the call.
func Value[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// ErrorOf returns a call's error.
func ErrorOf[T any](_ T, err error) error { return err }

// Equal fails the test unless got is want.
func Equal[T comparable](tb testing.TB, got, want T) {
	tb.Helper()
	if got != want {
		tb.Errorf("got %v, want %v", got, want)
	}
}

// Error checks that err is target, and that its message has each of the parts.
func Error(tb testing.TB, err, target error, parts ...string) {
	tb.Helper()
	if !errors.Is(err, target) {
		tb.Fatalf("got %v, want %v", err, target)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			tb.Errorf("%q lacks %q", err, part)
		}
	}
}
