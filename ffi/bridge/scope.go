package bridge

import (
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/ffi/internal/dl"
	"github.com/symgen/symgen/ffi/internal/scoped"
)

// Scope is the work of a ThreadHook as two C functions. They can share a call's crossing into C, where the hook would make
// two more.
type Scope struct {
	lib *library
	// calls is nil until the hook knows them.
	calls atomic.Pointer[scoped.Scope]
	// private keeps the scope to the calls of lib's own file.
	private bool
}

// Scope returns the Scope of enter(argument) and leave(NULL), or nil if the library or the platform has none.
func (h *Handle) Scope(enter Index, argument uintptr, leave Index) *Scope {
	enterFn, leaveFn := h.lib.resolve(enter), h.lib.resolve(leave)
	if !scoped.Supported || enterFn == 0 || leaveFn == 0 {
		return nil
	}
	s := &Scope{lib: h.lib}
	s.calls.Store(scopeCalls(enterFn, argument, leaveFn))
	return s
}

// stranded does for a Scope what ThreadHook.After does for a thread that cannot be restored. C calls it, because the
// goroutine may be on another thread once C has returned.
var stranded struct {
	once  sync.Once
	entry uintptr
}

func scopeCalls(enter, argument, leave uintptr) *scoped.Scope {
	stranded.once.Do(func() {
		stranded.entry = dl.NewCallback(func() uintptr {
			runtime.LockOSThread()
			return 0
		})
	})
	return &scoped.Scope{Enter: enter, Argument: argument, Leave: leave, Stranded: stranded.entry}
}

// scopeOf returns the Scope that can stand in for all of hooks around the calls of lib, or nil.
func scopeOf(lib *library, hooks ...ffi.Hook) *Scope {
	if len(hooks) != 1 || !scoped.Supported {
		return nil
	}
	switch hook := hooks[0].(type) {
	case *ThreadHook:
		if hook.Scope != nil && hook.Scope.private && hook.Scope.lib.file != lib.file {
			return nil
		}
		return hook.Scope
	case *TranslatedHook:
		return scopeOf(lib, hook.Hook)
	default:
		return nil
	}
}

// NarrowStatus is a status type of at most 32 bits.
type NarrowStatus interface {
	~int8 | ~uint8 | ~int16 | ~uint16 | ~int32 | ~uint32
}

// CallWords is [Handle.Call] for a function of integers and pointers. enter calls it with those same words.
func CallWords[S NarrowStatus](h *Handle, i Index, words []uintptr, enter func(fn uintptr) uint32) (err error) {
	if calls := h.scopeFor(i); calls != nil {
		frame := scoped.Frame{Scope: calls, Fn: h.lib.addresses[i].Load(), Words: unsafe.SliceData(words), Count: len(words)}
		// A crossing stays on its thread by itself. Only the text of a failure may need the thread for longer.
		hold := h.lib.spec.Status.Detail != ""
		if hold {
			runtime.LockOSThread()
		}
		status := scoped.Call(&frame)
		if S(status) != 0 && status != scoped.NotEntered {
			err = h.Failure(i, int64(S(status)))
		}
		if hold {
			runtime.UnlockOSThread()
		}
		if status != scoped.NotEntered {
			return err
		}
		// The hook itself knows how to report why.
	}
	return h.Call(i, func(fn uintptr) int64 { return int64(S(enter(fn))) })
}

// scopeFor returns what goes around a call of a function, if the handle's Scope supports that, and else nil. The first
// call of an optional function takes the hook's way, which finds its address.
func (h *Handle) scopeFor(i Index) *scoped.Scope {
	s, lib := h.scope, h.lib
	if s == nil || lib.addresses[i].Load() == 0 || lib.spec.Symbols[i].ThreadState || lib.closed.Load() || s.lib.closed.Load() {
		return nil
	}
	return s.calls.Load()
}
