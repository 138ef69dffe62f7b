package bind

import "slices"

// Pass is how a Go-style method provides one C argument.
type Pass int

// The ways in.
const (
	PassValue     Pass = iota // as it is
	PassInt                   // an int, checked for range
	PassAs                    // an enum, converted
	PassSlice                 // its first element's address
	PassString                // a copy with a NUL
	PassStrings               // an array of such copies
	PassImage                 // a copy with a NUL
	PassPinned                // its address
	PassMemory                // its address
	PassArgs                  // its table of addresses
	PassCallback              // an entry point
	PassAttribute             // a copy's address
	PassZero                  // nothing: zero
	PassLength                // nothing: the length of Sources, or else Size
	PassKey                   // nothing: Constant
	PassUserData              // nothing: the data of callback Ref
	PassCount                 // nothing: the address of a count, at first the length of Sources
)

// The ways out. A new way, in or out, goes last: the numbers are released.
const (
	TakeValue   Pass = iota + PassCount + 1 // one value
	TakeInt                                 // one int or size_t, as an int
	TakeAs                                  // one integer, converted to an enum
	TakeCString                             // a copy of the string that C points to
	TakeLate                                // a pointer to memory that is never reused
	TakeNew                                 // a pointer to new memory of Align
	TakePinned                              // host memory of Size bytes
	TakeArray                               // Size elements, cut to count Ref if there is one
	TakeList                                // as many as a first call puts in count Ref
	TakeSized                               // as many as Sizer tells
	TakeView                                // a copy of count Ref elements of C's
)

// PassCopy takes a pointer to one value, and passes the address of a copy.
const PassCopy = TakeView + 1

// IsParameter reports whether the method has a parameter for the argument.
func (p Pass) IsParameter() bool {
	return p.isData() || p.isOneOf(PassArgs, PassCallback, PassAttribute, PassCopy)
}

// IsOutput reports whether the argument becomes a result of the method.
func (p Pass) IsOutput() bool {
	return p.isOneOf(TakeValue, TakeInt, TakeAs, TakeCString, TakeLate, TakeNew, TakePinned, TakeArray, TakeList, TakeSized, TakeView)
}

// IsByValue reports whether C gets the method's parameter itself, converted at most.
func (p Pass) IsByValue() bool { return p.isOneOf(PassValue, PassInt, PassAs) }

// isData reports whether the argument is a value, text or memory from the caller, which a second call can take too.
func (p Pass) isData() bool {
	return p.IsByValue() || p.isOneOf(PassSlice, PassString, PassStrings, PassImage, PassPinned, PassMemory)
}

func (p Pass) isOneOf(passes ...Pass) bool { return slices.Contains(passes, p) }
