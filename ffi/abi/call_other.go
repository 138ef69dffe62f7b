//go:build !(linux && (amd64 || arm64)) && !(windows && amd64)

package abi

// Call is never reached on this platform, where no library loads.
func Call(*Header) uint32 { panic("abi: C cannot be called on this platform") }
