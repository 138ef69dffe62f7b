package bridge

import (
	"runtime"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/ffi/internal/scoped"
)

// Scope is the work of a ThreadHook as two C functions. They can share a call's crossing into C, where the hook would make
// two more.
type Scope struct {
	lib   *library
	calls scoped.Scope
}

// Scope returns the Scope of enter(argument) and leave(NULL), or nil if the library or the platform has none.
func (h *Handle) Scope(enter Index, argument uintptr, leave Index) *Scope {
	calls := scoped.Scope{Enter: h.lib.resolve(enter), Argument: argument, Leave: h.lib.resolve(leave)}
	if !scoped.Supported || calls.Enter == 0 || calls.Leave == 0 {
		return nil
	}
	return &Scope{h.lib, calls}
}

// scopeOf returns the Scope that can stand in for all of hooks, or nil.
func scopeOf(hooks ...ffi.Hook) *Scope {
	if len(hooks) != 1 {
		return nil
	}
	switch hook := hooks[0].(type) {
	case *ThreadHook:
		return hook.Scope
	case *TranslatedHook:
		return scopeOf(hook.Hook)
	default:
		return nil
	}
}

// NarrowStatus is a status type of at most 32 bits.
type NarrowStatus interface {
	~int8 | ~uint8 | ~int16 | ~uint16 | ~int32 | ~uint32
}

// CallWords is [Handle.Call] for a function of integers and pointers. enter calls it with those same words.
func CallWords[S NarrowStatus](h *Handle, i Index, words []uintptr, enter func(fn uintptr) uint32) error {
	if fn := h.scoped(i, len(words)); fn != 0 {
		runtime.LockOSThread()
		entered, status, left := h.scope.call(fn, words)
		var err error
		if S(status) != 0 {
			err = h.Failure(i, int64(S(status)))
		}
		if left { // As in ThreadHook.After.
			runtime.UnlockOSThread()
		}
		if entered {
			return err
		}
		// The hook itself knows how to report why.
	}
	return h.Call(i, func(fn uintptr) int64 { return int64(S(enter(fn))) })
}

// scoped returns a function's address if the handle's Scope can serve a call of it, and else 0.
func (h *Handle) scoped(i Index, words int) uintptr {
	if h.scope == nil || words > scoped.MaxWords || h.lib.spec.Symbols[i].ThreadState ||
		h.lib.closed.Load() || h.scope.lib.closed.Load() {
		return 0
	}
	return h.lib.resolve(i)
}

// call calls fn if it can enter the scope. left says that the thread is as it was.
func (s *Scope) call(fn uintptr, words []uintptr) (entered bool, status uint32, left bool) {
	scratch := NewScratch()
	frame := &scratch.scoped
	frame.Scope, frame.Fn, frame.Status, frame.Left = s.calls, fn, 0, 0
	copy(frame.Words[:], words)
	scoped.Call(frame)
	entered, status, left = frame.Entered == 0, frame.Status, frame.Left == 0
	scratch.Free()
	return entered, status, left
}
