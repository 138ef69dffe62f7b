package model

type index struct {
	typedefs map[string]*Typedef
	records  map[string]*Record
	enums    map[string]*Enum
	funcs    map[string]*Func
	vars     map[string]*Var
	renames  map[string]*Rename
}

// Declared returns the part that all declarations have.
func (d *Decl) Declared() *Decl { return d }

// Declaration is any declaration of an API.
type Declaration interface{ Declared() *Decl }

func byName[D Declaration](decls []D) map[string]D {
	found := make(map[string]D, len(decls))
	for _, d := range decls {
		found[d.Declared().Name] = d
	}
	return found
}

// Index prepares the look-ups by name.
func (a *API) Index() {
	a.index = index{
		byName(a.Typedefs), byName(a.Records), byName(a.Enums), byName(a.Funcs), byName(a.Vars), byName(a.Renames),
	}
}

// Typedef returns the typedef of that name, or nil.
func (a *API) Typedef(name string) *Typedef { return a.index.typedefs[name] }

// Record returns the struct or union of that name, or nil.
func (a *API) Record(name string) *Record { return a.index.records[name] }

// Enum returns the enumeration of that name, or nil.
func (a *API) Enum(name string) *Enum { return a.index.enums[name] }

// Func returns the function with that export, or nil.
func (a *API) Func(name string) *Func { return a.index.funcs[name] }

// Var returns the variable of that name, or nil.
func (a *API) Var(name string) *Var { return a.index.vars[name] }

// Declares reports whether name stands for a function or a variable.
func (a *API) Declares(name string) bool { return a.Func(a.Renamed(name)) != nil || a.Var(name) != nil }

// Renamed returns what the header makes name stand for, which is name itself if there is no rename.
func (a *API) Renamed(name string) string {
	if r := a.index.renames[name]; r != nil {
		return r.To
	}
	return name
}

// Resolve follows typedefs until t is of another kind. A const on any of them is kept.
func (a *API) Resolve(t *Type) *Type {
	isConst := t.Const
	for t.Kind == KindTypedef {
		t = a.Typedef(t.Name).Type
		isConst = isConst || t.Const
	}
	if isConst && !t.Const {
		qualified := *t
		qualified.Const = true
		return &qualified
	}
	return t
}

// Basic describes the basic type of that name on the API's target.
func (a *API) Basic(name string) Basic {
	b := Basics[name]
	switch a.Target {
	case LinuxARM64:
		switch name {
		case "char":
			b.Class = ClassUnsigned
		case "wchar_t":
			b = Basic{ClassUnsigned, 4, "unsigned int"}
		case "va_list":
			b.Size = 32
		}
	case WindowsAMD64:
		switch {
		case name == "long" || name == "unsigned long":
			b.Size = 4
		case name == "wchar_t":
			b = Basic{ClassUnsigned, 2, "unsigned short"}
		case name == "va_list":
			b.Size = 8
		case b.Is == "long" || b.Is == "unsigned long":
			b.Is += " long"
		}
	case LinuxAMD64:
	}
	return b
}

// Scalar describes t if it is a basic type or an enumeration, under any typedefs.
func (a *API) Scalar(t *Type) (Basic, bool) {
	switch t = a.Resolve(t); t.Kind {
	case KindBasic:
		return a.Basic(t.Name), true
	case KindEnum:
		return a.Basic(a.Enum(t.Name).Base), true
	default:
		return Basic{}, false
	}
}

// Size returns sizeof(t), which is 0 for void, functions and opaque records.
func (a *API) Size(t *Type) int64 {
	switch t = a.Resolve(t); t.Kind {
	case KindPointer:
		return 8
	case KindArray:
		return t.Len * a.Size(t.Elem)
	case KindRecord:
		return a.Record(t.Name).Size
	default:
		b, _ := a.Scalar(t)
		return b.Size
	}
}

// Align returns _Alignof(t), which is at least 1.
func (a *API) Align(t *Type) int64 {
	switch t.Kind {
	case KindTypedef:
		def := a.Typedef(t.Name)
		if def.Align != 0 {
			return def.Align
		}
		return a.Align(def.Type)
	case KindArray:
		return a.Align(t.Elem)
	case KindRecord:
		return max(1, a.Record(t.Name).Align)
	default:
		switch t.Name {
		case "va_list", "double _Complex":
			return 8
		case "float _Complex":
			return 4
		}
		return min(16, max(1, a.Size(t)))
	}
}
