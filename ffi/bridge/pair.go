package bridge

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/symgen/symgen/ffi"
)

// What a package over two others needs to reach them. "Own" is that package's, and "side" one of the two.

// Enum is a generated enumeration.
type Enum interface {
	Integer
	fmt.Stringer
}

// Match is a value and the number that a side has for it.
type Match[Own Enum] struct {
	Own  Own
	Side int64
}

// Names translates an enumeration for one side.
type Names[Own Enum] struct {
	Side string
	// Flags says that each bit is translated by itself.
	Flags   bool
	Matches []Match[Own]
}

// ToSide returns a side's number for v. It fails with errors.ErrUnsupported if there is none.
func ToSide[Side Integer, Own Enum](names *Names[Own], place string, v Own) (Side, error) {
	var flags Side
	for _, m := range names.Matches {
		if names.Flags && v&m.Own != 0 {
			flags, v = flags|Side(m.Side), v&^m.Own
		} else if !names.Flags && v == m.Own {
			return Side(m.Side), nil
		}
	}
	if names.Flags && v == 0 {
		return flags, nil
	}
	if names.Flags {
		v &= -v // One flag has a name, and several have none.
	}
	return 0, fmt.Errorf("%s: %w: %w: %s has no match for %s", place, ffi.ErrArgument, errors.ErrUnsupported, names.Side, v.String())
}

func (names *Names[Own]) own(number int64) (v Own, ok bool) {
	for _, m := range names.Matches {
		if names.Flags && number&m.Side != 0 {
			v, number = v|m.Own, number&^m.Side
		} else if !names.Flags && number == m.Side {
			return m.Own, true
		}
	}
	return v, names.Flags && number == 0
}

// FromSide undoes ToSide for a result. It passes on the call's error, or reports a number that has no match.
func FromSide[Own Enum, Side Integer](names *Names[Own], place string, v Side, err error) (Own, error) {
	if ffi.Failed(err) {
		return 0, err
	}
	if own, ok := names.own(int64(v)); ok {
		return own, err
	}
	return 0, unmatchedResult(place, names.Side, v)
}

//go:noinline
func unmatchedResult[Side Integer](place, side string, v Side) error {
	return fmt.Errorf("%s: %w: %s gave %v, which has no match", place, errors.ErrUnsupported, side, v)
}

// EachToSide is ToSide for a slice. The copy lasts as long as s.
func EachToSide[Side Integer, Own Enum](s *Scratch, names *Names[Own], place string, values []Own) (copied []Side, err error) {
	copied = unsafe.Slice((*Side)(s.take(uintptr(len(values))*unsafe.Sizeof(Side(0)), 16)), len(values))
	for i, v := range values {
		if copied[i], err = ToSide[Side](names, place, v); err != nil {
			return nil, err
		}
	}
	return copied, nil
}

// CopyToSide returns a side's form of *p, or nil for nil. The copy lasts as long as s, and the caller keeps alive
// whatever p points to.
func CopyToSide[Own, Side any](s *Scratch, p *Own, convert func(Own) (Side, error)) (copied *Side, err error) {
	if p != nil {
		var v Side
		v, err = convert(*p)
		copied = Copy(s, &v)
	}
	return copied, err
}

// MustBeZero returns flags of which none is defined, and fails if any is set.
func MustBeZero[T Integer](place string, flags T) (T, error) {
	if flags != 0 {
		return 0, bad(place, "it must be 0")
	}
	return 0, nil
}

// Recast views a slice of handles as one of a type that the generator has found to have the same underlying type.
func Recast[To, From any](xs []From) []To {
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(xs))), len(xs))
}

// Status is a generated status type.
type Status interface {
	Enum
	ffi.Status
}

// pairedError is a side's error, with the own status that it stands for.
type pairedError struct {
	error
	status ffi.Status
}

func (e *pairedError) Unwrap() []error { return []error{e.status, e.error} }

// ErrorFromSide makes a side's status show as the own one too, and keeps the message. A status that is no failure
// becomes the own one, which statusOf gives without allocating. Any other error stays as it is.
func ErrorFromSide[Side, Own Status](names *Names[Own], statusOf func(int64) ffi.Status, err error) error {
	if status, bare := err.(Side); bare && !status.Failed() { //nolint:errorlint // such a status is never wrapped
		if own, ok := names.own(status.Code()); ok {
			return statusOf(own.Code())
		}
	}
	if _, done := errors.AsType[Own](err); done {
		return err
	}
	if status, ok := errors.AsType[Side](err); ok {
		if own, ok := names.own(status.Code()); ok {
			return &pairedError{err, own}
		}
	}
	return err
}

// TranslatedHook is a side's hook whose errors are translated, for the calls of other packages.
type TranslatedHook struct {
	ffi.Hook
	Translate func(error) error
}

// Before runs the hook's own.
func (h *TranslatedHook) Before(call ffi.Call) (ffi.HookState, error) {
	state, err := h.Hook.Before(call)
	return state, h.Translate(err)
}

// SideOptions returns the options for the sides' Load: the joint package's own variable stands in for a missing path.
func SideOptions(pkg string, options []ffi.Option) []ffi.Option {
	settings := settingsOf(pkg, options)
	return []ffi.Option{ffi.WithPath(settings.Paths...), ffi.WithReport(settings.Report)}
}
