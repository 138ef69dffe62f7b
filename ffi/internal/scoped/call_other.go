//go:build symgen_off || !(linux && (amd64 || arm64))

package scoped

// Call is never reached in this build: it is not [Supported], or no library loads.
func Call(*Frame) uint32 { panic("scoped: this build has no such calls") }
