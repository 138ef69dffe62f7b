//go:build (amd64 || arm64) && !symgen_off

package dl

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
)

// noLoad is RTLD_NOLOAD.
const noLoad = 4

// libc holds the functions that purego lacks. Each is 0 if the C library lacks it too.
var libc struct {
	once           sync.Once
	dlinfo, dlvsym uintptr
}

func findLibc() {
	libc.once.Do(func() {
		libc.dlinfo, _ = purego.Dlsym(purego.RTLD_DEFAULT, "dlinfo")
		libc.dlvsym, _ = purego.Dlsym(purego.RTLD_DEFAULT, "dlvsym")
	})
}

// Unavailable returns why this program can load no library, or nil if it can.
func Unavailable() error {
	// A static program's dlopen succeeds, but brings a second C library that knows nothing of the first one's threads.
	if findLibc(); libc.dlinfo == 0 {
		return errors.New("this program is linked statically, and a library would crash in it; link it without -static")
	}
	return nil
}

// Try loads a library by its absolute path, or by its file name through the system's search. If accept returns an error,
// Try unloads the library and returns that.
func Try(name string, global bool, accept func(Library) error) error {
	// dlerror's text belongs to the thread, and so does the watch.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if !filepath.IsAbs(name) && foundInCurrentFolder(name) && Loaded(name) == 0 {
		return errors.New("an empty entry of LD_LIBRARY_PATH leads to the current folder, which is never searched")
	}
	threads := watchThreads()
	defer threads.stop()
	lib, anchor, err := openWithNeighbours(name)
	if err != nil {
		return err
	}
	if err = accept(lib); err == nil {
		if global {
			_, err = open(name, noLoad|purego.RTLD_GLOBAL)
		}
		return err
	}
	if threads.started() {
		return fmt.Errorf("%w (it stays loaded, since it has started threads)", err)
	}
	path := lib.Path()
	lib.close()
	anchor.close()
	if Loaded(path) != 0 {
		return fmt.Errorf("%w (it stays loaded: it is in use, or cannot be unloaded)", err)
	}
	return err
}

func open(name string, flags int) (Library, error) {
	handle, err := purego.Dlopen(name, purego.RTLD_LAZY|flags)
	return Library(handle), err
}

func (l Library) close() { _ = purego.Dlclose(uintptr(l)) } // It fails only for a handle that is not open.

// Loaded returns the library that the process already has under a file name or a path, or 0.
func Loaded(name string) Library {
	lib, _ := open(name, noLoad)
	return lib
}

// Locate asks the system's loader about a file name.
func Locate(name string) Presence {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	switch _, err := open(name, noLoad); {
	case err == nil:
		return InProcess
	case err.Error() == name+": cannot open shared object file: No such file or directory":
		return Nowhere
	default:
		return Possible
	}
}

// Symbol returns the address of an export, or 0. Of several versions, it is the one that the linker would take.
func (l Library) Symbol(name string) (address uintptr) {
	if version := l.linkMap().hiddenDefault(name); version != nil && libc.dlvsym != 0 {
		text := append([]byte(name), 0)
		address, _, _ = purego.SyscallN(libc.dlvsym, uintptr(l), uintptr(unsafe.Pointer(&text[0])), uintptr(version))
		return address
	}
	address, _ = purego.Dlsym(uintptr(l), name)
	return address
}

// Path returns the file that the library came from, or "" if the system does not tell.
func (l Library) Path() string {
	if m := l.linkMap(); m != nil {
		return String(m.name)
	}
	return ""
}

func (l Library) linkMap() (m *linkMap) {
	const requestLinkMap = 2
	if findLibc(); l != purego.RTLD_DEFAULT && libc.dlinfo != 0 {
		purego.SyscallN(libc.dlinfo, uintptr(l), requestLinkMap, uintptr(unsafe.Pointer(&m)))
	}
	return m
}

// NewCallback returns a C entry point for a Go function. It is never freed.
func NewCallback(fn any) uintptr { return purego.NewCallback(fn) }
