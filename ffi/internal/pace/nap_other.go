//go:build !linux

package pace

import "time"

// nap has no sleep that is shorter than Go's own, so it spins through the first tick of a wait.
func nap(pause, waited time.Duration) {
	if waited >= tick {
		time.Sleep(max(pause, tick/2))
	}
}
