//go:build !(linux && (amd64 || arm64))

package ffi

func repairSignalHandlers() {}
