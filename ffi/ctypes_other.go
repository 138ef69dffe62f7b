//go:build !windows

package ffi

// C types whose size differs between Windows and Linux.
type (
	// Long is C's long.
	Long = int64
	// ULong is C's unsigned long.
	ULong = uint64
)
