package bind

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/symgen/symgen/model"
)

func (b *binder) declareEnum(enum *model.Enum, name, cName string, doc Doc) {
	declared := &Enum{Name: name, CName: cName, Doc: doc, Base: b.basicType(enum.Base)}
	b.enums[enum] = declared
	b.decls.Enums = append(b.decls.Enums, declared)
}

// declareConsts comes after the types, so that they keep their names in a collision.
func (b *binder) declareConsts() {
	for _, enum := range b.api.Enums {
		t := &model.Type{Kind: model.KindEnum, Name: enum.Name}
		for _, v := range enum.Values {
			b.declareConst(v.Decl, t, model.Value{Int: &v.Value}, b.enums[enum])
		}
	}
	for _, c := range b.api.Consts {
		if c.Value != nil {
			b.declareConst(c.Decl, c.Type, *c.Value, nil)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(b.manifest.Retired)) {
		retired := b.manifest.Retired[name]
		t := model.BasicType("long long")
		if retired.Type != "" {
			if t = b.lookUpType(retired.Type); t == nil {
				b.manifestErrorf([]string{"retired", name}, "the header has no type %s", retired.Type)
				continue
			}
			if scalar, _ := b.api.Scalar(t); !isInteger(scalar) && b.api.Resolve(t).Kind != model.KindPointer {
				b.manifestErrorf([]string{"retired", name}, "%s is no integer or pointer type", retired.Type)
				continue
			}
		}
		if _, present := b.values[name]; !present {
			b.declareConst(model.Decl{Name: name, Deprecated: true}, t, model.Value{Int: new(model.Signed(retired.Value))}, nil)
		}
	}
	for _, enum := range b.decls.Enums {
		seen := map[model.Int]bool{}
		for _, v := range enum.Values {
			if !seen[*v.Value.Int] {
				seen[*v.Value.Int] = true
				enum.Distinct = append(enum.Distinct, v)
			}
		}
	}
}

// declareConst declares a constant: among the values of enum, or by itself if that is nil.
func (b *binder) declareConst(decl model.Decl, t *model.Type, value model.Value, enum *Enum) {
	if value.Float != nil && *value.Float == 0 && math.Signbit(*value.Float) {
		b.omit(decl, "a Go constant cannot be negative zero")
		return
	}
	if enum == nil && value.Int != nil && b.status != nil && model.Matches(decl.Name, b.manifest.Status.Codes...) {
		enum, t = b.status.enum, b.status.c
	}
	c := &Const{Name: b.names.claim(b.goName(decl.Name), decl.Name, decl.Pos), CName: decl.Name, Value: Literal{Value: value}}
	c.Doc = docOf(decl, "")
	if value.Int != nil {
		b.values[decl.Name] = *value.Int
		b.consts[decl.Name] = c
	}
	switch {
	case enum != nil:
		c.Type, c.Value = named(enum.Name), b.literal(t, value)
		enum.Values = append(enum.Values, c)
		return
	case value.Int != nil && value.Int.Bits == 0 && t.Kind == model.KindPointer && isVoid(t.Elem):
		// NULL stays untyped, since C lets it stand for any handle.
	case value.String == nil && b.isTypedConst(t):
		c.Type, c.Value = b.goType(t, hidden, c.Name+"Func"), b.literal(t, value)
	}
	b.decls.Consts = append(b.decls.Consts, c)
}

// isTypedConst reports whether a constant keeps its type. A plain number does not, so that it fits any parameter.
func (b *binder) isTypedConst(t *model.Type) bool {
	if scalar, ok := b.api.Scalar(t); ok && scalar.Class == model.ClassExotic {
		return false
	}
	t = b.unwrap(t)
	return t.IsBasic("_Bool") || t.Kind != model.KindBasic && !strings.HasPrefix(t.Name, ".")
}

// literal returns a value of C type t as one that fits the Go type.
func (b *binder) literal(t *model.Type, value model.Value) Literal {
	scalar, isScalar := b.api.Scalar(t)
	switch {
	case value.Int == nil:
		return Literal{Value: value}
	case !isScalar && b.meaning(t) != model.MeansDevice || b.api.Resolve(t).IsBasic("uintptr_t"):
		if bits := value.Int.Bits; bits > math.MaxInt64 {
			return Literal{Value: model.Value{Int: new(model.Unsigned(^bits))}, Complement: true}
		}
	case scalar.Class == model.ClassBool:
		return Literal{Value: value, Bool: true}
	case scalar.Class == model.ClassSigned && !b.api.Resolve(t).IsBasic("char"):
		shift := 64 - 8*scalar.Size
		value = model.Value{Int: new(model.Signed(int64(value.Int.Bits<<shift) >> shift))}
	case scalar.Class != model.ClassFloat:
		shift := 64 - 8*b.api.Size(t)
		value = model.Value{Int: new(model.Unsigned(value.Int.Bits << shift >> shift))}
	}
	return Literal{Value: value}
}

// lookUpType returns the type that a manifest means by a name, or nil. A tag may stand with or without its keyword.
func (b *binder) lookUpType(name string) *model.Type {
	if name == "bool" {
		name = "_Bool"
	}
	if _, ok := model.Basics[name]; ok {
		return model.BasicType(name)
	}
	if renamed := b.api.Renamed(name); b.api.Typedef(renamed) != nil {
		return typedefType(renamed)
	}
	tag := name[strings.LastIndex(name, " ")+1:]
	switch {
	case b.api.Enum(tag) != nil:
		return &model.Type{Kind: model.KindEnum, Name: tag}
	case b.api.Record(tag) != nil:
		return &model.Type{Kind: model.KindRecord, Name: tag}
	default:
		return nil
	}
}
