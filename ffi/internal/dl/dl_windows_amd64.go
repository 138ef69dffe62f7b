//go:build !symgen_off

package dl

import (
	"path/filepath"

	"golang.org/x/sys/windows"
)

// Open loads a library by its absolute path, or by its file name from the program's and the system's folders.
func Open(name string, _ bool) (Library, error) {
	// These flags leave the current folder out of the search.
	flags := uintptr(windows.LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)
	if filepath.IsAbs(name) {
		flags |= windows.LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR
	}
	handle, err := windows.LoadLibraryEx(name, 0, flags)
	return Library(handle), err
}

// Symbol returns the address of an export, or 0.
func (l Library) Symbol(name string) uintptr {
	address, _ := windows.GetProcAddress(windows.Handle(l), name)
	return address
}

// Path returns the file that the library came from, or "" if the system does not tell.
func (l Library) Path() string {
	buffer := make([]uint16, windows.MAX_LONG_PATH)
	n, _ := windows.GetModuleFileName(windows.Handle(l), &buffer[0], uint32(len(buffer)))
	return windows.UTF16ToString(buffer[:n])
}

// NewCallback returns a C entry point for a Go function. It is never freed.
func NewCallback(fn any) uintptr { return windows.NewCallback(fn) }
