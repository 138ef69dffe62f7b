package bind

import "strconv"

// The import paths that generated code uses.
const (
	FFIPath    = "github.com/symgen/symgen/ffi"
	UnsafePath = "unsafe"
)

// Form is the outermost part of a Go type.
type Form int

// The forms. The zero GoType is no type at all.
const (
	FormNone Form = iota
	FormNamed
	FormPointer
	FormArray
	FormSlice
)

// GoType is a Go type.
type GoType struct {
	Form Form
	// Path is the import path of a named type. It is empty for a predeclared one, or one of the package itself.
	Path, Name string
	Len        int64
	Elem       *GoType
}

func named(name string) GoType   { return GoType{Form: FormNamed, Name: name} }
func fromFFI(name string) GoType { return GoType{Form: FormNamed, Path: FFIPath, Name: name} }
func sliceOf(t GoType) GoType    { return GoType{Form: FormSlice, Elem: &t} }

func arrayOf(n int64, t GoType) GoType { return GoType{Form: FormArray, Len: n, Elem: &t} }

// PointerTo returns *t.
func PointerTo(t GoType) GoType { return GoType{Form: FormPointer, Elem: &t} }

// Types that the plan uses by name.
var (
	Byte          = named("byte")
	Int           = named("int")
	String        = named("string")
	Uintptr       = named("uintptr")
	Ptr           = fromFFI("Ptr")
	UnsafePointer = GoType{Form: FormNamed, Path: UnsafePath, Name: "Pointer"}
)

// IsNone reports whether t is the zero GoType.
func (t GoType) IsNone() bool { return t.Form == FormNone }

// Is reports whether t is written as u is.
func (t GoType) Is(u GoType) bool { return t.String() == u.String() }

// String returns the type as Go source.
func (t GoType) String() string {
	switch {
	case t.Form == FormPointer:
		return "*" + t.Elem.String()
	case t.Form == FormSlice:
		return "[]" + t.Elem.String()
	case t.Form == FormArray:
		return "[" + strconv.FormatInt(t.Len, 10) + "]" + t.Elem.String()
	case t.Path == FFIPath:
		return "ffi." + t.Name
	case t.Path != "":
		return t.Path + "." + t.Name
	default:
		return t.Name
	}
}
