//go:build symgen_off || (!(linux && (amd64 || arm64)) && !(windows && amd64))

package dl

import "errors"

// Open fails on this platform.
func Open(string, bool) (Library, error) { return 0, errors.ErrUnsupported }

// Symbol finds nothing on this platform.
func (Library) Symbol(string) uintptr { return 0 }

// Path is empty on this platform.
func (Library) Path() string { return "" }

// NewCallback returns NULL on this platform, where no library could call it.
func NewCallback(any) uintptr { return 0 }
