//go:build symgen_off || (!(linux && (amd64 || arm64)) && !(windows && amd64))

package abi

// Call is never reached in this build, in which no library loads.
func Call(*Header) uint32 { panic("abi: C cannot be called in this build") }
