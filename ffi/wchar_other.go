//go:build !windows && !(linux && arm64)

package ffi

// WChar is C's wchar_t.
type WChar = int32
