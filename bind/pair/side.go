package pair

import (
	"fmt"
	"maps"
	"slices"

	"github.com/symgen/symgen/bind"
	"github.com/symgen/symgen/model"
)

// side is one package's declarations on one target, by their Go names.
type side struct {
	*Side
	index int
	plan  *bind.Plan
	decls *bind.Decls

	named     map[string]*bind.Named
	funcTypes map[string]*bind.FuncType
	enums     map[string]*bind.Enum
	structs   map[string]*bind.Struct
	consts    map[string]*bind.Const
	methods   map[string]*bind.Method
}

func byName[T any](all []T, name func(T) string) map[string]T {
	index := make(map[string]T, len(all))
	for _, item := range all {
		index[name(item)] = item
	}
	return index
}

func newSide(index int, planned *Side, plan *bind.Plan, d *bind.Decls) *side {
	consts := slices.Clone(d.Consts)
	for _, enum := range d.Enums {
		consts = append(consts, enum.Values...)
	}
	return &side{
		Side: planned, index: index, plan: plan, decls: d,
		named:     byName(d.Named, func(n *bind.Named) string { return n.Name }),
		funcTypes: byName(d.FuncTypes, func(t *bind.FuncType) string { return t.Name }),
		enums:     byName(d.Enums, func(e *bind.Enum) string { return e.Name }),
		structs:   byName(d.Structs, func(s *bind.Struct) string { return s.Name }),
		consts:    byName(consts, func(c *bind.Const) string { return c.Name }),
		methods:   byName(d.Methods, func(m *bind.Method) string { return m.Name }),
	}
}

func find[T any](s *side, what string, index map[string]T, name string) (T, error) {
	found, ok := index[name]
	if !ok {
		return found, fmt.Errorf("%s has no %s %s%s", s.Name, what, name, nearestHint(name, slices.Sorted(maps.Keys(index))))
	}
	return found, nil
}

func own(name string) bind.GoType { return bind.GoType{Form: bind.FormNamed, Name: name} }

// resolve follows aliases, and gives the side's own types its import path. Types are compared in this form.
func (s *side) resolve(t bind.GoType) bind.GoType {
	switch n := s.named[t.Name]; {
	case t.Elem != nil:
		t.Elem = new(s.resolve(*t.Elem))
	case t.Path != "":
	case n != nil && n.Alias:
		return s.resolve(n.Type)
	case n != nil || s.funcTypes[t.Name] != nil || s.enums[t.Name] != nil || s.structs[t.Name] != nil:
		t.Path = s.Import
	}
	return t
}

// declared returns the name of a resolved type if the side declares it, and else "".
func (s *side) declared(t bind.GoType) string {
	if t.Path != s.Import {
		return ""
	}
	return t.Name
}

// isShared reports whether a resolved type is the same in every package.
func (s *side) isShared(t bind.GoType) bool {
	if t.Elem != nil {
		return s.isShared(*t.Elem)
	}
	return s.declared(t) == ""
}

var widths = map[string]int{
	"byte": 1, "int8": 1, "uint8": 1, "int16": 2, "uint16": 2, "int32": 4, "uint32": 4, "int64": 8, "uint64": 8,
	"uintptr": 8, "ffi.Ptr": 8, "ffi.Stream": 8, "ffi.DevicePtr": 8,
}

// width returns the size in bytes of a resolved integer or pointer type, and 0 for any other.
func (s *side) width(t bind.GoType) int {
	switch name := s.declared(t); {
	case t.Form == bind.FormPointer || s.funcTypes[name] != nil:
		return widths["uintptr"]
	case t.String() == "ffi.Long" || t.String() == "ffi.ULong":
		return int(s.decls.API.Basic("long").Size)
	case s.named[name] != nil:
		return s.width(s.resolve(s.named[name].Type))
	case s.enums[name] != nil:
		return s.width(s.enums[name].Base)
	default:
		return widths[t.String()]
	}
}

// spell returns a resolved type as a message shows it.
func (s *side) spell(t bind.GoType) string {
	return s.localize(t, s.Package).String()
}

func (s *side) localize(t bind.GoType, path string) bind.GoType {
	if t.Elem != nil {
		t.Elem = new(s.localize(*t.Elem, path))
	} else if t.Path == s.Import {
		t.Path = path
	}
	return t
}

func (s *side) symbol(m *bind.Method) bind.Symbol {
	return s.plan.Symbols[slices.IndexFunc(s.plan.Symbols, func(symbol bind.Symbol) bool { return symbol.Index == m.Raw.Index })]
}

// pointsToConst reports whether the header declares parameter i of a method as a pointer to const.
func (s *side) pointsToConst(m *bind.Method, i int) bool {
	symbol, api := s.symbol(m), s.decls.API
	f := api.Func(append(slices.Clip(symbol.Exports), symbol.Name)[0])
	if f == nil {
		return false
	}
	t := api.Resolve(f.Sig.Params[i].Type)
	return t.Kind == model.KindPointer && t.Elem.Const
}
