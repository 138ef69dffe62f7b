//go:build linux

package amd

import (
	"syscall"
	"testing"
	"unsafe"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/internal/tests/support/expect"
)

// page is memory for a call's inputs. A library that writes to them, or reads them once the call has returned, ends the
// process with SIGSEGV; the last test that "go test -v" names is the one.
type page struct {
	t      *testing.T
	memory []byte
	used   int
}

func newPage(t *testing.T) *page {
	// It is never unmapped, so that its addresses stay bad.
	return &page{t: t, memory: expect.Value(syscall.Mmap(-1, 0, 1<<20, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE))}
}

// placeAll copies values to the page. They must not point to Go's memory.
func placeAll[T any](p *page, values ...T) []T {
	const alignment = 64
	placed := unsafe.Slice((*T)(unsafe.Pointer(&p.memory[p.used])), len(values))
	p.used += (copy(placed, values)*int(unsafe.Sizeof(values[0]))/alignment + 1) * alignment
	return placed
}

func place[T any](p *page, value T) *T { return &placeAll(p, value)[0] }

func addressOf[T any](value *T) ffi.Ptr { return ffi.Ptr(unsafe.Pointer(value)) }

// lend makes the page read-only for a call, and unreadable after it.
func (p *page) lend(call func() error) error {
	expect.NoError(p.t, syscall.Mprotect(p.memory, syscall.PROT_READ))
	defer func() { expect.NoError(p.t, syscall.Mprotect(p.memory, syscall.PROT_NONE)) }()
	return call()
}
