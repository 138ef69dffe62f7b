package bridge

import "errors"

const (
	// blindRoom is the first room for a list whose library says "too small", but not by how much.
	blindRoom = 16
	// lastRoom ends the calls to a library that says so whatever it gets.
	lastRoom = 1 << 20
)

// NeedsRoom reports whether a call that had room for so many elements of a list must be made again. It then sets *count,
// which the call has written, to the new room: at least twice the old one, since the list may still be growing.
func NeedsRoom[N Integer](err, tooSmall error, count *N, room int) bool {
	if err == nil {
		return room == 0 && *count > 0
	}
	if room >= lastRoom || !errors.Is(err, tooSmall) {
		return false
	}
	next := max(Size(*count), 2*room)
	if next <= 0 {
		next = blindRoom
	}
	if Size(N(next)) != next {
		return Size(*count) > room
	}
	*count = N(next)
	return true
}
