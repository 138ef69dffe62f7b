package bridge

import (
	"errors"
	"runtime"

	"github.com/symgen/symgen/ffi"
)

// ThreadHook is a hook that puts the calling thread in some state, such as a current context, for each call.
type ThreadHook struct {
	// Enter sets the state, and returns what Leave needs to restore it.
	Enter func() (ffi.HookState, error)
	Leave func(ffi.HookState) error
	// Scope, if not nil, does the same as those two. It is used where this is a call's only hook.
	Scope *Scope
}

// Before locks the goroutine to its thread and enters the state. It stands aside for a call that sets such state itself.
func (t *ThreadHook) Before(call ffi.Call) (ffi.HookState, error) {
	if call.ThreadState {
		return 0, nil
	}
	runtime.LockOSThread()
	state, err := t.Enter()
	if err != nil {
		runtime.UnlockOSThread()
	}
	return state, err
}

// After undoes Before. A thread that cannot be restored stays locked, so that no other goroutine inherits its state.
func (t *ThreadHook) After(call ffi.Call, state ffi.HookState, _ error) {
	if !call.ThreadState && t.Leave(state) == nil {
		runtime.UnlockOSThread()
	}
}

// Within runs body inside a hook.
func Within(hook ffi.Hook, body func() error) (err error) {
	state, err := hook.Before(ffi.Call{})
	if err != nil {
		return err
	}
	defer func() { hook.After(ffi.Call{}, state, err) }()
	return body()
}

// Bracket runs begin, body and end on one thread. Once begin has succeeded, end runs whatever body does.
func Bracket(begin, body, end func() error) (err error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := begin(); err != nil {
		return err
	}
	defer func() {
		// A status that is no failure must not hide one that is.
		switch ended := end(); {
		case !ffi.Failed(err):
			err = ended
		case ffi.Failed(ended):
			err = errors.Join(err, ended)
		}
	}()
	return body()
}

// Record is Bracket for an end that returns what body recorded. That is discarded unless all went well.
func Record[T comparable](begin, body func() error, end func() (T, error), discard func(T) error) (kept T, err error) {
	var recorded, none T
	defer func() {
		if recorded != kept {
			err = errors.Join(err, discard(recorded))
		}
	}()
	err = Bracket(begin, body, func() (err error) {
		recorded, err = end()
		return err
	})
	if err != nil {
		return none, err
	}
	return recorded, nil
}

// DeviceHook returns the ThreadHook of a library whose threads have a current device. restore must work after Close.
func DeviceHook(device int, get func() (int, error), set, restore func(int) error) ffi.Hook {
	return &ThreadHook{
		Enter: func() (ffi.HookState, error) {
			previous, err := get()
			if err == nil {
				// Even the same device is set: that also makes its context current for the driver.
				err = set(device)
			}
			return ffi.HookState(previous), err
		},
		Leave: func(previous ffi.HookState) error {
			if int(previous) == device {
				return nil
			}
			return restore(int(previous))
		},
	}
}
