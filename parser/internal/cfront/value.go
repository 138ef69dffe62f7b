package cfront

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/symgen/symgen/model"
)

// value is the value of a constant expression.
type value struct {
	typ *model.Type
	// bits holds an integer or a pointer, extended by its sign to 64 bits.
	bits  uint64
	float float64
	// text is set for a string literal.
	text *string
	// isInt marks an enumerator that computes as an int, whatever its enumeration is stored in.
	isInt bool
}

var (
	intType    = model.BasicType("int")
	sizeType   = model.BasicType("size_t")
	stringType = model.PointerTo(&model.Type{Kind: model.KindBasic, Name: "char", Const: true})
)

func boolValue(b bool) value {
	if b {
		return value{typ: intType, bits: 1}
	}
	return value{typ: intType}
}

func (v value) isTrue() bool { return v.bits != 0 || v.float != 0 || v.text != nil }

func (s *Scope) isFloat(t *model.Type) bool {
	return s.scalar(t).Class == model.ClassFloat || s.resolve(t).IsBasic("long double")
}

func (s *Scope) isPointer(t *model.Type) bool { return s.resolve(t).Kind == model.KindPointer }

func (s *Scope) isSigned(t *model.Type) bool { return s.scalar(t).Class == model.ClassSigned }

func (s *Scope) intOf(v value) model.Int {
	if s.isSigned(v.typ) {
		return model.Signed(int64(v.bits))
	}
	return model.Unsigned(v.bits)
}

// integer returns v, and fails unless it is an integer.
func (s *Scope) integer(v value, pos model.Pos) value {
	if !isInteger(s.scalar(v.typ)) {
		fail(Unsupported, pos, "an integer is needed, not %s", s.spell(v.typ))
	}
	return v
}

// count returns v as a length, a width or an index.
func (s *Scope) count(v value, pos model.Pos) int64 {
	if int64(s.integer(v, pos).bits) < 0 {
		fail(Invalid, pos, "%s is no valid size", s.intOf(v))
	}
	return int64(v.bits)
}

// truncate keeps the lowest width bits, and extends them again.
func truncate(bits uint64, width int64, signed bool) uint64 {
	if signed {
		return uint64(int64(bits<<(64-width)) >> (64 - width))
	}
	return bits << (64 - width) >> (64 - width)
}

// convert casts v to t.
func (s *Scope) convert(v value, t *model.Type, pos model.Pos) value {
	to, result := s.scalar(t), value{typ: unqualified(t)}
	switch fromFloat := s.isFloat(v.typ); {
	case v.text != nil && s.isPointer(t) && s.scalar(s.resolve(t).Elem).Size == 1:
		return v
	case v.text != nil:
		fail(Unsupported, pos, "the address of a string is not constant")
	case to.Class == model.ClassBool:
		result.bits = boolValue(v.isTrue()).bits
	case isInteger(to) && fromFloat:
		result.bits = floatBits(v.float, to, pos)
	case isInteger(to):
		result.bits = truncate(v.bits, 8*to.Size, to.Class == model.ClassSigned)
	case s.isFloat(t):
		result.float = s.floatOf(v, to.Size)
	case s.isPointer(t) && !fromFloat:
		result.bits = v.bits
	default:
		fail(Unsupported, pos, "a constant of type %s is not supported", s.spell(t))
	}
	return result
}

func floatBits(f float64, to model.Basic, pos model.Pos) uint64 {
	f = math.Trunc(f)
	limit := math.Ldexp(1, int(8*to.Size))
	switch {
	case to.Class == model.ClassSigned && -limit/2 <= f && f < limit/2:
		return uint64(int64(f))
	case to.Class != model.ClassSigned && 0 <= f && f < limit:
		return uint64(f)
	}
	fail(Unsupported, pos, "%g does not fit its integer type", f)
	return 0
}

// floatOf returns v rounded, once, to a floating-point type of that size.
func (s *Scope) floatOf(v value, size int64) float64 {
	switch isFloat, signed := s.isFloat(v.typ), s.isSigned(v.typ); {
	case size == 4 && isFloat:
		return float64(float32(v.float))
	case size == 4 && signed:
		return float64(float32(int64(v.bits)))
	case size == 4:
		return float64(float32(v.bits))
	case isFloat:
		return v.float
	case signed:
		return float64(int64(v.bits))
	}
	return float64(v.bits)
}

// promote applies the integer promotions. The result's type is basic if v is a number.
func (s *Scope) promote(v value) value {
	switch basic, t := s.scalar(v.typ), s.resolve(v.typ); {
	case v.isInt || isInteger(basic) && basic.Size < 4:
		v.typ, v.isInt = intType, false
	case t.Kind == model.KindEnum:
		v.typ = model.BasicType(s.enums[t.Name].Base)
	case t.Kind == model.KindBasic:
		v.typ = unqualified(t)
	}
	return v
}

// commonType applies the usual arithmetic conversions to two promoted types. Of two that hold the same values it
// prefers a name that means the same on every target.
func (s *Scope) commonType(a, b *model.Type) *model.Type {
	x, y := s.scalar(a), s.scalar(b)
	var first bool
	switch {
	case s.isFloat(a) != s.isFloat(b):
		first = s.isFloat(a)
	case x.Size != y.Size:
		first = x.Size > y.Size
	case x.Class != y.Class:
		first = x.Class == model.ClassUnsigned
	default:
		first = x.Is != "" || y.Is == "" && !strings.HasSuffix(b.Name, "long long")
	}
	if first {
		return a
	}
	return b
}

// export returns v for the model.
func (s *Scope) export(v value, pos model.Pos) model.Value {
	switch {
	case v.text != nil && !utf8.ValidString(*v.text):
		fail(Unsupported, pos, "its string is not UTF-8")
	case v.text != nil:
		return model.Value{String: v.text}
	case math.IsInf(v.float, 0) || math.IsNaN(v.float):
		fail(Unsupported, pos, "its value is infinite or not a number")
	case s.isFloat(v.typ):
		return model.Value{Float: &v.float}
	}
	return model.Value{Int: new(s.intOf(v))}
}
