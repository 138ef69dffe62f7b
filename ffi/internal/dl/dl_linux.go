//go:build (amd64 || arm64) && !symgen_off

package dl

import (
	"runtime"
	"unsafe"

	"github.com/ebitengine/purego"
)

// Open loads a library by its absolute path, or by its file name through the system's search.
func Open(name string, global bool) (Library, error) {
	// dlerror's text belongs to the thread.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	mode := purego.RTLD_LAZY | purego.RTLD_LOCAL
	if global {
		mode = purego.RTLD_LAZY | purego.RTLD_GLOBAL
	}
	handle, err := purego.Dlopen(name, mode)
	return Library(handle), err
}

// Symbol returns the address of an export, or 0.
func (l Library) Symbol(name string) uintptr {
	address, _ := purego.Dlsym(uintptr(l), name)
	return address
}

// Path returns the file that the library came from, or "" if the system does not tell.
func (l Library) Path() string {
	const requestLinkMap = 2
	type linkMap struct {
		_    uintptr
		name unsafe.Pointer
	}
	dlinfo := Library(purego.RTLD_DEFAULT).Symbol("dlinfo")
	if dlinfo == 0 {
		return ""
	}
	var entry *linkMap
	failed, _, _ := purego.SyscallN(dlinfo, uintptr(l), requestLinkMap, uintptr(unsafe.Pointer(&entry)))
	if int32(failed) != 0 {
		return ""
	}
	return String(entry.name)
}

// NewCallback returns a C entry point for a Go function. It is never freed.
func NewCallback(fn any) uintptr { return purego.NewCallback(fn) }
