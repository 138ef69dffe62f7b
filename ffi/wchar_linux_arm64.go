package ffi

// WChar is C's wchar_t.
type WChar = uint32
