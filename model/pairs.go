package model

// Pairs is a table that joins two generated packages into one. Each name in it is a Go name in a side's own package.
// The joint package takes its names from the first side.
type Pairs struct {
	Sides [2]PairSide
	// Types are handles, named numbers and function pointers, and Constants those that must be equal on both sides.
	Types, Constants []NamePair
	Enums            []EnumPair
	Structs          []StructPair
	Functions        []FunctionPair
	// LeftOut has a pattern of the first side's methods as Name, and the reason as With.
	LeftOut []NamePair
}

// PairSide is one of the two packages.
type PairSide struct {
	// Name is the side's name in Go and in messages. Manifest is relative to the table's folder.
	Name, Manifest, Import string
	// Adapter, if set, is a hand-written method of the joint Lib. What it returns is called in place of the side's Lib.
	Adapter string
	Pos     Pos
}

// NamePair is a key of the table, with its value and its place.
type NamePair struct {
	Name, With string
	Pos        Pos
}

// EnumPair pairs values by their names. A side that has no such type has plain constants.
type EnumPair struct {
	NamePair
	// Flags says that values are combined. Partial lets a value have no match.
	Flags, Partial bool
	// Prefixes are what the names start with on each side, where that differs.
	Prefixes [2]string
	// Values pairs the names that differ otherwise.
	Values []NamePair
	// Omit names values to leave out, and Unlike those that mean something else than their namesakes.
	Omit, Unlike []string
}

// StructPair pairs fields by their names.
type StructPair struct {
	NamePair
	// Fields pairs the names that differ. As says what a field holds, where its type does not.
	Fields, As []NamePair
	// Omit names fields of either side that stay zero.
	Omit []string
}

// FunctionPair pairs two Go-style methods.
type FunctionPair struct {
	NamePair
	// As says what an argument or result holds, where its type does not. Fixed gives a constant to each parameter that
	// only the second side has.
	As, Fixed []NamePair
}

// What As can say, besides the name of an enum.
const (
	AsBits   = "bits"   // the same bits, under another type of the same width
	AsZero   = "zero"   // flags of which none is defined
	AsInput  = "input"  // C only reads it, though the pointer is not const
	AsUnused = "unused" // a handle that only the first side takes
)
