package ffi

// C types whose size differs between Windows and Linux.
type (
	// Long is C's long.
	Long = int32
	// ULong is C's unsigned long.
	ULong = uint32
	// WChar is C's wchar_t.
	WChar = uint16
)
