package model

// Kind is the form of a C type.
type Kind string

// The forms of a C type.
const (
	KindBasic   Kind = "basic"   // Name is a key of Basics
	KindTypedef Kind = "typedef" // Name is a Typedef's
	KindRecord  Kind = "record"  // Name is a Record's
	KindEnum    Kind = "enum"    // Name is an Enum's
	KindPointer Kind = "pointer" // to Elem
	KindArray   Kind = "array"   // of Len Elem; Len is 0 for a flexible array
	KindFunc    Kind = "func"    // of Sig
)

// Type is a C type as it was written: typedef names are kept. It is a tree, since it refers to declarations by name.
type Type struct {
	Kind  Kind
	Name  string
	Const bool
	Len   int64
	Elem  *Type
	Sig   *Signature
}

// Signature is the type of a function. Array and function parameters have decayed to pointers.
type Signature struct {
	Result   *Type
	Params   []Param
	Variadic bool
}

// Param is a function's parameter. Its name may be empty.
type Param struct {
	Name string
	Type *Type
	// Sized marks one that is declared as char[N]. As the pointer that it becomes, it would pass for a string.
	Sized bool
}

// Class says what values a basic type holds.
type Class int

// The classes of basic types.
const (
	ClassVoid Class = iota
	ClassBool
	ClassSigned
	ClassUnsigned
	ClassFloat
	ClassExotic // Go has nothing like it
)

// Basic describes a basic type on 64-bit Linux. API.Basic corrects it for a target.
type Basic struct {
	Class Class
	Size  int64
	// Is names the built-in type behind a standard typedef.
	Is string
}

// Basics lists the basic types. Standard typedefs are among them, so that a declaration reads the same on every target.
var Basics = map[string]Basic{
	"void":               {Class: ClassVoid},
	"_Bool":              {Class: ClassBool, Size: 1},
	"char":               {Class: ClassSigned, Size: 1},
	"signed char":        {Class: ClassSigned, Size: 1},
	"unsigned char":      {Class: ClassUnsigned, Size: 1},
	"short":              {Class: ClassSigned, Size: 2},
	"unsigned short":     {Class: ClassUnsigned, Size: 2},
	"int":                {Class: ClassSigned, Size: 4},
	"unsigned int":       {Class: ClassUnsigned, Size: 4},
	"long":               {Class: ClassSigned, Size: 8},
	"unsigned long":      {Class: ClassUnsigned, Size: 8},
	"long long":          {Class: ClassSigned, Size: 8},
	"unsigned long long": {Class: ClassUnsigned, Size: 8},
	"float":              {Class: ClassFloat, Size: 4},
	"double":             {Class: ClassFloat, Size: 8},

	"int8_t":    {ClassSigned, 1, "signed char"},
	"uint8_t":   {ClassUnsigned, 1, "unsigned char"},
	"int16_t":   {ClassSigned, 2, "short"},
	"uint16_t":  {ClassUnsigned, 2, "unsigned short"},
	"int32_t":   {ClassSigned, 4, "int"},
	"uint32_t":  {ClassUnsigned, 4, "unsigned int"},
	"int64_t":   {ClassSigned, 8, "long"},
	"uint64_t":  {ClassUnsigned, 8, "unsigned long"},
	"size_t":    {ClassUnsigned, 8, "unsigned long"},
	"ssize_t":   {ClassSigned, 8, "long"},
	"ptrdiff_t": {ClassSigned, 8, "long"},
	"intptr_t":  {ClassSigned, 8, "long"},
	"uintptr_t": {ClassUnsigned, 8, "unsigned long"},
	"wchar_t":   {ClassSigned, 4, "int"},

	"long double":          {Class: ClassExotic, Size: 16},
	"__int128":             {Class: ClassExotic, Size: 16},
	"unsigned __int128":    {Class: ClassExotic, Size: 16},
	"_Float16":             {Class: ClassExotic, Size: 2},
	"_Float128":            {Class: ClassExotic, Size: 16},
	"float _Complex":       {Class: ClassExotic, Size: 8},
	"double _Complex":      {Class: ClassExotic, Size: 16},
	"long double _Complex": {Class: ClassExotic, Size: 32},
	"va_list":              {Class: ClassExotic, Size: 24},
	"vector":               {Class: ClassExotic, Size: 16}, // any type with a vector_size attribute
}

// BasicType returns the basic type of that name.
func BasicType(name string) *Type { return &Type{Kind: KindBasic, Name: name} }

// PointerTo returns the type of a pointer to t.
func PointerTo(t *Type) *Type { return &Type{Kind: KindPointer, Elem: t} }

// IsBasic reports whether t is, as written, the basic type of that name.
func (t *Type) IsBasic(name string) bool { return t.Kind == KindBasic && t.Name == name }

// Walk calls visit for t and for each type written inside it. It does not follow names.
func (t *Type) Walk(visit func(*Type)) {
	visit(t)
	if t.Elem != nil {
		t.Elem.Walk(visit)
	}
	if t.Sig != nil {
		t.Sig.Walk(visit)
	}
}

// Walk calls Type.Walk on the result and on each parameter.
func (s *Signature) Walk(visit func(*Type)) {
	s.Result.Walk(visit)
	for _, p := range s.Params {
		p.Type.Walk(visit)
	}
}
