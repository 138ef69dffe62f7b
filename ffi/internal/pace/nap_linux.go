package pace

import (
	"syscall"
	"time"
)

// nap sleeps on the calling thread.
func nap(pause, _ time.Duration) {
	request := syscall.NsecToTimespec(max(pause, time.Microsecond).Nanoseconds())
	_ = syscall.Nanosleep(&request, nil) // A signal ends it early, which costs one query.
}
