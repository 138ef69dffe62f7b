//go:build !race

package bridge

const processors = 256
