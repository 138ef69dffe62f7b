package ffi

import (
	"context"
	"log/slog"
	"time"
)

// Call describes a call to a [Hook].
type Call struct {
	// Package is the generated package's name, and Function the C name in its table.
	Package, Function string
	// ThreadState says that the function itself changes the thread's current context or device.
	ThreadState bool
}

// HookState is whatever a hook's Before has to tell its After.
type HookState uint64

// Hook runs around each call of the Lib that With returns. It must be safe for concurrent use.
//
// The hook that was added last is nearest to the call.
type Hook interface {
	// Before runs first. If it returns an error, that is the call's, and neither C nor this hook's After runs.
	Before(call Call) (HookState, error)
	// After runs on the same goroutine with the call's error, also after a panic.
	After(call Call, state HookState, err error)
}

// Inject returns a hook for tests: a call fails with what fail returns for it, unless that is nil. A [Status] is
// reported as if the library had returned it.
func Inject(fail func(Call) error) Hook { return injector(fail) }

type injector func(Call) error

func (fail injector) Before(call Call) (HookState, error) {
	err := fail(call)
	if status, ok := err.(Status); ok && status.Failed() { //nolint:errorlint // a wrapped status has its context
		err = &Error{Function: call.Function, Status: status, Text: "injected"}
	}
	return 0, err
}

func (injector) After(Call, HookState, error) {}

// Trace returns a hook that logs each call with its duration: at level Debug, or at Warn if it fails.
func Trace(logger *slog.Logger) Hook { return tracer{logger, time.Now()} }

type tracer struct {
	logger *slog.Logger
	epoch  time.Time
}

func (t tracer) Before(Call) (HookState, error) { return HookState(time.Since(t.epoch)), nil }

func (t tracer) After(call Call, start HookState, err error) {
	level := slog.LevelDebug
	if Failed(err) {
		level = slog.LevelWarn
	}
	attrs := append(make([]slog.Attr, 0, 3),
		slog.String("package", call.Package), slog.Duration("took", time.Since(t.epoch)-time.Duration(start)))
	if err != nil {
		attrs = append(attrs, slog.Any("err", err))
	}
	t.logger.LogAttrs(context.Background(), level, call.Function, attrs...)
}
