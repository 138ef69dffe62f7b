//go:build !symgen_off

package dl

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/windows"
)

// Unavailable returns nil, since any program can load a library here.
func Unavailable() error { return nil }

// Try loads a library by its absolute path, or by its file name from the program's and the system's folders. If accept
// returns an error, Try unloads the library and returns that.
func Try(name string, _ bool, accept func(Library) error) (err error) {
	if filepath.IsAbs(name) && Loaded(name) == 0 {
		undo := addFolder(filepath.Dir(name))
		defer func() {
			if err != nil {
				undo()
			}
		}()
	}
	handle, err := open(name)
	if err != nil {
		return err
	}
	if err = accept(Library(handle)); err != nil {
		_ = windows.FreeLibrary(handle) // It fails only for a handle that is not open.
	}
	return err
}

func open(name string) (windows.Handle, error) {
	// These flags leave the current folder out of the search, but PATH too.
	if !filepath.IsAbs(name) {
		handle, err := windows.LoadLibraryEx(name, 0, windows.LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)
		if errors.Is(err, windows.ERROR_MOD_NOT_FOUND) {
			return 0, fmt.Errorf("the system's loader does not find it: %w", fs.ErrNotExist)
		}
		return handle, err
	}
	const flags = windows.LOAD_LIBRARY_SEARCH_DEFAULT_DIRS | windows.LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR
	handle, err := windows.LoadLibraryEx(name, 0, flags)
	if errors.Is(err, windows.ERROR_BAD_EXE_FORMAT) {
		return 0, errors.New("it, or a DLL that it needs, is damaged or for another processor")
	}
	if !errors.Is(err, windows.ERROR_MOD_NOT_FOUND) {
		return handle, err
	}
	for _, folder := range SystemFolders(nil) {
		defer addDLLDirectory(folder)()
	}
	if handle, err = windows.LoadLibraryEx(name, 0, flags); errors.Is(err, windows.ERROR_MOD_NOT_FOUND) {
		return 0, errors.New("a DLL that it needs is neither beside it nor in PATH")
	}
	return handle, err
}

// addFolder lets a library open its neighbours by name. Depending on its flags, LoadLibrary searches either PATH or the
// folders of AddDllDirectory. The folder goes last in PATH, so that it hides no program.
func addFolder(folder string) (undo func()) {
	isFolder := func(other string) bool { return strings.EqualFold(filepath.Clean(other), folder) }
	if slices.ContainsFunc(ProgramFolders(), isFolder) {
		return func() {}
	}
	remove := addDLLDirectory(folder)
	if slices.ContainsFunc(SystemFolders(nil), isFolder) {
		return remove
	}
	// Setenv fails only for a value that is too long, and then the library says what it misses.
	_ = os.Setenv("PATH", os.Getenv("PATH")+";"+folder)
	return func() {
		remove()
		_ = os.Setenv("PATH", strings.TrimSuffix(os.Getenv("PATH"), ";"+folder))
	}
}

func addDLLDirectory(folder string) (remove func()) {
	text, err := windows.UTF16PtrFromString(folder)
	var cookie uintptr
	if err == nil {
		cookie, err = windows.AddDllDirectory(text)
	}
	return func() {
		if err == nil {
			_ = windows.RemoveDllDirectory(cookie) // It fails only for a cookie that is not valid.
		}
	}
}

// Loaded returns the library that the process already has under a file name or a path, or 0.
func Loaded(name string) Library {
	var handle windows.Handle
	if text, err := windows.UTF16PtrFromString(name); err != nil || windows.GetModuleHandleEx(0, text, &handle) != nil {
		return 0
	}
	return Library(handle)
}

// Locate asks the system's loader about a file name.
func Locate(name string) Presence {
	if Loaded(name) != 0 {
		return InProcess
	}
	return Possible
}

// ProgramFolders returns the program's own folder and System32.
func ProgramFolders() (folders []string) {
	if executable, err := os.Executable(); err == nil {
		folders = append(folders, filepath.Dir(executable))
	}
	if system, err := windows.GetSystemDirectory(); err == nil {
		folders = append(folders, system)
	}
	return folders
}

// SystemFolders returns the absolute folders of PATH.
func SystemFolders(func(file string) bool) []string {
	return slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(folder string) bool { return !filepath.IsAbs(folder) })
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
