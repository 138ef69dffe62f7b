package cfront

import (
	"cmp"
	"math"

	"modernc.org/cc/v4"
)

func (r *reader) binary(a value, operator Token, right cc.ExpressionNode) value {
	switch operator.Text {
	case "&&":
		return boolValue(r.evaluateIf(a.isTrue(), right).isTrue() && a.isTrue())
	case "||":
		return boolValue(r.evaluateIf(!a.isTrue(), right).isTrue() || a.isTrue())
	}
	a, b := r.number(a), r.number(r.evaluate(right))
	if operator.Text == "<<" || operator.Text == ">>" {
		return r.shift(r.integer(a, operator.Pos), operator, r.integer(b, operator.Pos))
	}
	t := r.commonType(a.typ, b.typ)
	a, b = r.convert(a, t, operator.Pos), r.convert(b, t, operator.Pos)
	if holds, ok := comparisons[operator.Text]; ok {
		return boolValue(holds(r.compare(a, b)))
	}
	if r.isFloat(t) {
		a.float = floatArithmetic(a.float, operator, b.float)
	} else {
		a.bits = r.intArithmetic(a.bits, operator, b.bits, r.isSigned(t))
	}
	return r.convert(a, t, operator.Pos)
}

var comparisons = map[string]func(order int) bool{
	"==": func(order int) bool { return order == 0 },
	"!=": func(order int) bool { return order != 0 },
	"<":  func(order int) bool { return order < 0 },
	"<=": func(order int) bool { return order <= 0 },
	">":  func(order int) bool { return order > 0 },
	">=": func(order int) bool { return order >= 0 },
}

func (r *reader) compare(a, b value) int {
	switch {
	case math.IsNaN(a.float) || math.IsNaN(b.float):
		r.notConstant()
	case r.isFloat(a.typ):
		return cmp.Compare(a.float, b.float)
	case r.isSigned(a.typ):
		return cmp.Compare(int64(a.bits), int64(b.bits))
	}
	return cmp.Compare(a.bits, b.bits)
}

func (r *reader) shift(a value, operator Token, b value) value {
	switch {
	case b.bits >= uint64(8*r.scalar(a.typ).Size) && r.unevaluated == 0:
		fail(Unsupported, operator.Pos, "a shift of %s by %s has no defined value", a.typ.Name, r.intOf(b))
	case operator.Text == "<<":
		a.bits <<= b.bits
	case r.isSigned(a.typ):
		a.bits = uint64(int64(a.bits) >> b.bits)
	default:
		a.bits >>= b.bits
	}
	return r.convert(a, a.typ, operator.Pos)
}

func floatArithmetic(a float64, operator Token, b float64) float64 {
	switch operator.Text {
	case "+":
		return a + b
	case "-":
		return a - b
	case "*":
		return a * b
	case "/":
		return a / b
	}
	fail(Invalid, operator.Pos, "%s needs integers", operator.Text)
	return 0
}

func (r *reader) intArithmetic(a uint64, operator Token, b uint64, signed bool) uint64 {
	switch operator.Text {
	case "+":
		return a + b
	case "-":
		return a - b
	case "*":
		return a * b
	case "&":
		return a & b
	case "|":
		return a | b
	case "^":
		return a ^ b
	}
	switch isQuotient := operator.Text == "/"; {
	case b == 0 && r.unevaluated > 0:
		return 0
	case b == 0:
		fail(Invalid, operator.Pos, "division by zero")
	case signed && isQuotient:
		return uint64(int64(a) / int64(b))
	case signed:
		return uint64(int64(a) % int64(b))
	case isQuotient:
		return a / b
	}
	return a % b
}
