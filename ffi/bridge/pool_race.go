//go:build race

package bridge

// The race detector cannot see that pinning orders the uses of a slot, so it gets none.
const processors = 0
