// Package dl is the system's dynamic loader.
package dl

import "unsafe"

// Presence is what the system's loader knows of a file name before it loads anything.
type Presence int

// The presences.
const (
	Possible  Presence = iota // it may find a file
	InProcess                 // the process has such a library
	Nowhere                   // neither it nor any of SystemFolders has a file
)

// Library is a loaded library. Once it is accepted it is never unloaded, since GPU drivers keep threads running in their code.
type Library uintptr

// Pointer returns an address of memory that does not move as a pointer.
func Pointer(address uintptr) unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&address)) }

// String copies the C string at start. NULL gives the empty string.
func String(start unsafe.Pointer) string {
	if start == nil {
		return ""
	}
	n := 0
	for *(*byte)(unsafe.Add(start, n)) != 0 {
		n++
	}
	return string(unsafe.Slice((*byte)(start), n))
}
