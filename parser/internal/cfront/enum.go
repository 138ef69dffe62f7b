package cfront

import (
	"math"
	"math/bits"
	"strings"

	"modernc.org/cc/v4"

	"github.com/symgen/symgen/model"
)

// enum returns the type of an enum specifier, and declares or defines the enumeration.
func (r *reader) enum(s *cc.EnumSpecifier, at site) *model.Type {
	keyword := r.index(s.Token)
	enum := &model.Enum{Decl: model.Decl{Name: r.text(s.Token2), Pos: r.tokens[keyword+1].Pos}, Base: "unsigned int"}
	switch {
	case s.EnumeratorList == nil:
		r.failIfRefused(typeName{model.KindEnum, enum.Name}, enum.Pos)
	case at.depth == inExpression:
		fail(Unsupported, enum.Pos, "a type that is defined in a parameter list or an expression is not supported")
	case enum.Name == "" && at.name != "":
		enum.Name = at.name
	case enum.Name == "":
		enum.Name = "." + r.text(s.EnumeratorList.Enumerator.Token)
	}
	t := &model.Type{Kind: model.KindEnum, Name: enum.Name}
	known := r.enums[enum.Name]
	switch {
	case s.EnumeratorList == nil && known != nil:
		return t
	case known != nil && len(known.Values) > 0:
		fail(Invalid, enum.Pos, "%s is defined twice", strings.Trim(enum.Name, "."))
	case s.EnumeratorList != nil:
		said := r.bodyTraits(keyword, r.index(s.Token5))
		if said.align != 0 || said.mode != "" {
			fail(Unsupported, enum.Pos, "an enumeration with an alignment or a mode of its own is not supported")
		}
		enum.Doc, enum.Deprecated, enum.Values = at.doc, said.deprecated, r.enumerators(s.EnumeratorList, at.depth+1)
		enum.Base = enumBase(enum, said.packed)
	}
	if s.EnumTypeSpecifier != nil {
		enum.Base = r.fixedBase(s.EnumTypeSpecifier, enum.Pos)
	}
	r.enums[enum.Name] = enum
	r.api.Enums = append(r.api.Enums, enum)
	r.addEnumerators(enum)
	return t
}

func (r *reader) fixedBase(s *cc.EnumTypeSpecifier, pos model.Pos) string {
	base := r.resolve(r.baseType(memberSpecifiers(s.SpecifierQualifierList), site{depth: inExpression}, r.tokens[r.index(s.Token)+1]))
	if base.Kind != model.KindBasic || !isInteger(r.scalar(base)) {
		fail(Invalid, pos, "an enumeration's type must be an integer type")
	}
	return base.Name
}

func (r *reader) enumerators(list *cc.EnumeratorList, depth int) (values []model.Enumerator) {
	next := value{typ: intType}
	for ; list != nil; list = list.EnumeratorList {
		name, own := r.token(list.Enumerator.Token), r.spanFrom(r.index(list.Enumerator.Token), depth)
		if list.Enumerator.Case == cc.EnumeratorExpr {
			next = r.promote(r.integer(r.evaluate(list.Enumerator.ConstantExpression), name.Pos))
		}
		if r.constants[name.Text] != nil {
			fail(Invalid, name.Pos, "%s is declared twice", name.Text)
		}
		current, number := next, r.intOf(next)
		if fitsInt(number) {
			current.typ = intType
		}
		r.constants[name.Text] = &current
		decl := model.Decl{Name: name.Text, Pos: name.Pos, Deprecated: r.addTraits(traits{}, own).deprecated, Doc: r.doc(own)}
		values = append(values, model.Enumerator{Decl: decl, Value: number})
		if next.bits++; number.Negative || next.bits <= math.MaxInt64 {
			next.typ = model.BasicType("long long")
		} else {
			next.typ = model.BasicType("unsigned long long")
		}
	}
	return values
}

func fitsInt(n model.Int) bool {
	return n.Negative && int64(n.Bits) >= math.MinInt32 || !n.Negative && n.Bits <= math.MaxInt32
}

// enumBase returns the type that gcc stores an enumeration in: unsigned if it can be, and no smaller than int unless it
// is packed.
func enumBase(enum *model.Enum, packed bool) string {
	width, signed := 0, false
	for _, enumerator := range enum.Values {
		magnitude := enumerator.Value.Bits
		if enumerator.Value.Negative {
			magnitude, signed = ^magnitude, true
		}
		width = max(width, bits.Len64(magnitude))
	}
	if signed {
		width++
	}
	if width > 64 {
		fail(Unsupported, enum.Pos, "no 64-bit integer holds all values of this enumeration")
	}
	size := int64(4)
	if packed {
		size = 1
	}
	for 8*size < int64(width) {
		size *= 2
	}
	return integerName(size, signed)
}

func (s *Scope) addEnumerators(enum *model.Enum) {
	t := &model.Type{Kind: model.KindEnum, Name: enum.Name}
	for _, enumerator := range enum.Values {
		s.constants[enumerator.Name] = &value{typ: t, bits: enumerator.Value.Bits, isInt: fitsInt(enumerator.Value)}
	}
}
