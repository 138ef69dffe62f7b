package ffi_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/symgen/symgen/ffi"
)

type status int

const (
	success status = iota
	pending
	broken
)

func (s status) Error() string { return fmt.Sprint("status ", int(s)) }
func (s status) Code() int64   { return int64(s) }
func (s status) Failed() bool  { return s == broken }

func TestOnlyABareStatusCanBeNoFailure(t *testing.T) {
	for err, want := range map[error]bool{
		nil: false, success: false, pending: false, broken: true,
		errors.Join(pending, broken): true, fmt.Errorf("gave up: %w", pending): true, ffi.ErrClosed: true,
	} {
		if ffi.Failed(err) != want {
			t.Errorf("Failed(%v) is not %v", err, want)
		}
	}
}

func TestPollEndsAtSuccessOrFailure(t *testing.T) {
	for last, want := range map[error]error{nil: nil, success: nil, broken: broken} {
		answers := []error{pending, pending, last}
		err := ffi.Poll(t.Context(), func() (answer error) {
			answer, answers = answers[0], answers[1:]
			return answer
		})
		if !errors.Is(err, want) || len(answers) > 0 {
			t.Errorf("after %v: got %v, with %d answers left", last, err, len(answers))
		}
	}
}
