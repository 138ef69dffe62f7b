//go:build (amd64 || arm64) && !symgen_off

package dl

import (
	"os"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// threadWatch tells whether a library has started threads, which would crash if it were unloaded. A new thread gets
// its parent's name, and Go starts none from a locked thread. So the watch changes its own thread's name for a while.
type threadWatch struct {
	name   threadName
	before []string
}

type threadName [16]byte

const threadsFolder = "/proc/self/task/"

// watchThreads starts a watch on the calling thread, which must be locked.
func watchThreads() *threadWatch {
	w := &threadWatch{before: threadIDs()}
	w.name.prctl(unix.PR_GET_NAME)
	var marked threadName
	copy(marked[:len(marked)-1], "+"+w.name.String())
	marked.prctl(unix.PR_SET_NAME)
	return w
}

func (w *threadWatch) stop() { w.name.prctl(unix.PR_SET_NAME) }

// started reports whether a thread is running that is neither older than the watch nor Go's.
func (w *threadWatch) started() bool {
	return slices.ContainsFunc(threadIDs(), func(id string) bool {
		if slices.Contains(w.before, id) {
			return false
		}
		name, err := os.ReadFile(threadsFolder + id + "/comm")
		return err == nil && strings.TrimSuffix(string(name), "\n") != w.name.String()
	})
}

func threadIDs() (ids []string) {
	threads, _ := os.ReadDir(threadsFolder) // Without /proc, none can be seen.
	for _, thread := range threads {
		ids = append(ids, thread.Name())
	}
	return ids
}

func (n *threadName) prctl(option uintptr) {
	_, _, _ = unix.RawSyscall(unix.SYS_PRCTL, option, uintptr(unsafe.Pointer(n)), 0) // Both options fail only for a bad address.
}

func (n *threadName) String() string { return unix.ByteSliceToString(n[:]) }
