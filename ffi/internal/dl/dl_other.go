//go:build symgen_off || (!(linux && (amd64 || arm64)) && !(windows && amd64))

package dl

import "errors"

// Unavailable returns why this program can load no library. Other platforms have failed before they ask.
func Unavailable() error { return errors.New("this program was built with the tag symgen_off") }

// Try fails in this build.
func Try(string, bool, func(Library) error) error { return Unavailable() }

// Loaded finds nothing in this build.
func Loaded(string) Library { return 0 }

// Locate finds nothing in this build.
func Locate(string) Presence { return Nowhere }

// ProgramFolders is empty in this build.
func ProgramFolders() []string { return nil }

// SystemFolders is empty in this build.
func SystemFolders(func(file string) bool) []string { return nil }

// Symbol finds nothing in this build.
func (Library) Symbol(string) uintptr { return 0 }

// Path is empty in this build.
func (Library) Path() string { return "" }

// NewCallback returns NULL in this build, where no library could call it.
func NewCallback(any) uintptr { return 0 }
