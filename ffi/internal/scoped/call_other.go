//go:build !(linux && (amd64 || arm64))

package scoped

// Call is never reached on this platform: see [Supported].
func Call(*Frame) { panic("scoped: this platform has no such calls") }
