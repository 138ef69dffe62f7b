//go:build !(linux && (amd64 || arm64))

package abi

// CallScoped is never reached on this platform: see [CanScope].
func CallScoped(*ScopedFrame) { panic("abi: this platform has no scoped calls") }
