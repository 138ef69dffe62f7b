// Package probe is the Go half of the conformance test. It runs in a program that is built for one target and back end,
// and follows a Script against the C library that package callee wrote with it.
//
// The halves talk through two queues of words. Whoever sends a value also queues each of its scalars, as its own
// compiler reads them, and whoever receives the value compares what its compiler reads.
package probe

import "github.com/symgen/symgen/bind"

// Script is all that is to be checked of one package on one target.
type Script struct {
	Package string
	// Library is the C library's file, beside the script.
	Library string
	Seed    uint64
	// Status is the Go name of the status type, if there is one.
	Status string
	// Members has the members of each Go struct, in C's order.
	Members      map[string][]Member
	Types        []Type
	Constants    []Constant
	Constructors []Constructor
	Variables    []Variable
	Functions    []Function
	Pointers     []Pointer
	Methods      []Method
	Refusals     []Refusal
}

// Refusal is a method of Raw that the library's major version does not have.
type Refusal struct {
	Name, CName string
	// Instead is the method for the form that this version has of the function, if it has one.
	Instead string
}

// Routine is the number of a C function that the probe runs directly, not through the package.
type Routine int

// Member is how Go reaches a member of a C record: by the field of that index, or else by an accessor.
type Member struct {
	Name, Setter string
	// Field is -1 for an accessor.
	Field  int
	Access bind.Access
	// Store assigns to a bit-field, and tells the record's bytes.
	Store Routine
}

// Type is a Go type that stands for a C type.
type Type struct {
	Name string
	// Layout tells the size, the alignment and, if Record is set, each member's offset and size.
	Layout Routine
	Record bool
	// Exchange checks a value in the wire's scratch memory, and replaces it.
	Exchange Routine
}

// Constant is a Go constant.
type Constant struct {
	Name string
	// Tell tells the values of all constants that share it, in their order.
	Tell Routine
}

// Constructor is a function that returns a new struct.
type Constructor struct {
	Name string
	// Tell tells the alignment, and then the value.
	Tell Routine
}

// Variable is a method that returns the address that Tell tells.
type Variable struct {
	Name string
	Tell Routine
	// Sized says that it also tells the size, which Go's type must have.
	Sized bool
}

// Function is a method of Raw, or a function pointer's Call.
type Function struct {
	Name, Export string
	// Pointees lists the parameters of which C checks the size of what they point to.
	Pointees []int
	// OverAligned lists the pointers that need more alignment than Go gives.
	OverAligned []int
}

// Pointer is a function pointer type.
type Pointer struct {
	Type string
	// Address tells the address of the C function for Call.
	Address Routine
	Call    Function
	// New makes one from a func, for CallBack to call. Unsupported says that it must refuse on this target.
	New         string
	CallBack    Routine
	Unsupported bool
}

// Method is a Go-style method.
type Method struct {
	Name, Raw string
	Args      []bind.Arg
	Result    bind.Arg
	// Steps are the calls that it must make: a last one for the results, and perhaps one before that for a length.
	Steps []Step
}

// Step is one call that a method makes.
type Step struct {
	Export string
	// Branch selects what the C function does. Raw calls take branch 0.
	Branch int
	// Params is the number of the method's arguments that C checks.
	Params int
	// Room is the number of elements that its lists must have room for.
	Room int
}

// ListLength is the number of elements wherever C is asked for one.
const ListLength = 3

// Report is the outcome of a Script.
type Report struct {
	Package string
	Counts  Counts
	Faults  []string
}

// Counts says how much was checked.
type Counts struct {
	Functions, Methods, Refusals, PointerCalls, Callbacks, Types, Layouts, Constants, Constructors, Variables int
	// Words is the number of scalars that either side compared.
	Words int
}

// Package is a generated package, as the program's main package lists it.
type Package struct {
	Name string
	// Load is the package's Load.
	Load any
	// Names holds its constants, its functions, and a nil pointer to each of its types.
	Names []Name
	// Scenario, if not nil, is a func(*Lib) error with further checks.
	Scenario any
}

// Name is an exported name of a Package.
type Name struct {
	Name  string
	Value any
}
