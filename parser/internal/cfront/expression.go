package cfront

import (
	"slices"

	"modernc.org/cc/v4"

	"github.com/symgen/symgen/model"
)

// Constant evaluates a constant expression. The result has no name. tokens must not be empty.
func (s *Scope) Constant(tokens []Token) (constant *model.Const, err *Error) {
	pos := tokens[0].Pos
	err = catch(&pos, func() {
		v := s.evaluateTokens(tokens, pos)
		constant = &model.Const{Type: v.typ, Value: new(s.export(v, pos))}
	})
	return constant, err
}

func (s *Scope) evaluateTokens(tokens []Token, pos model.Pos) value {
	r, init := s.parseInitializer(tokens, pos)
	if init.Case != cc.InitializerExpr {
		fail(Invalid, pos, "an expression is needed, not a list")
	}
	return r.evaluate(init.AssignmentExpression)
}

// parseInitializer parses tokens as what follows the = of a declaration.
func (s *Scope) parseInitializer(tokens []Token, pos model.Pos) (*reader, *cc.Initializer) {
	if slices.ContainsFunc(tokens, func(t Token) bool { return t.Text == ";" }) {
		fail(Invalid, pos, "this is not an expression")
	}
	r := s.newReader(slices.Concat(synthetic(pos, "int", "__symgen", "="), tokens, synthetic(pos, ";")))
	list := r.parse().InitDeclaratorList
	if list.InitDeclaratorList != nil {
		fail(Invalid, pos, "this is not one expression")
	}
	return r, list.InitDeclarator.Initializer
}

func (r *reader) evaluate(node cc.ExpressionNode) value {
	switch n := node.(type) {
	case *cc.ConstantExpression:
		return r.evaluate(n.ConditionalExpression)
	case *cc.ExpressionList:
		if n.ExpressionList == nil {
			return r.evaluate(n.AssignmentExpression)
		}
	case *cc.PrimaryExpression:
		return r.primary(n)
	case *cc.UnaryExpression:
		return r.unary(n)
	case *cc.CastExpression:
		return r.convert(r.evaluate(n.CastExpression), r.typeName(n.TypeName), r.token(n.Token).Pos)
	case *cc.ConditionalExpression:
		return r.conditional(n)
	default:
		if left, operator, right := operands(node); left != nil {
			return r.binary(r.evaluate(left), r.token(operator), right)
		}
	}
	return r.notConstant()
}

func (r *reader) notConstant() value {
	fail(Unsupported, r.start, "its value is not a constant")
	return value{}
}

// operands takes a binary expression apart. It returns nil for any other.
func operands(node cc.ExpressionNode) (left cc.ExpressionNode, operator cc.Token, right cc.ExpressionNode) {
	switch n := node.(type) {
	case *cc.MultiplicativeExpression:
		return n.MultiplicativeExpression, n.Token, n.CastExpression
	case *cc.AdditiveExpression:
		return n.AdditiveExpression, n.Token, n.MultiplicativeExpression
	case *cc.ShiftExpression:
		return n.ShiftExpression, n.Token, n.AdditiveExpression
	case *cc.RelationalExpression:
		return n.RelationalExpression, n.Token, n.ShiftExpression
	case *cc.EqualityExpression:
		return n.EqualityExpression, n.Token, n.RelationalExpression
	case *cc.AndExpression:
		return n.AndExpression, n.Token, n.EqualityExpression
	case *cc.ExclusiveOrExpression:
		return n.ExclusiveOrExpression, n.Token, n.AndExpression
	case *cc.InclusiveOrExpression:
		return n.InclusiveOrExpression, n.Token, n.ExclusiveOrExpression
	case *cc.LogicalAndExpression:
		return n.LogicalAndExpression, n.Token, n.InclusiveOrExpression
	case *cc.LogicalOrExpression:
		return n.LogicalOrExpression, n.Token, n.LogicalAndExpression
	}
	return nil, cc.Token{}, nil
}

func (r *reader) primary(n *cc.PrimaryExpression) value {
	switch token := r.token(n.Token); n.Case {
	case cc.PrimaryExpressionExpr:
		return r.evaluate(n.ExpressionList)
	case cc.PrimaryExpressionInt:
		return r.intLiteral(token)
	case cc.PrimaryExpressionFloat:
		return floatLiteral(token)
	case cc.PrimaryExpressionChar, cc.PrimaryExpressionLChar:
		return r.charLiteral(token)
	case cc.PrimaryExpressionString:
		return value{typ: stringType, text: new(unquote(token))}
	case cc.PrimaryExpressionLString:
		fail(Unsupported, token.Pos, "a wide string is not supported")
	case cc.PrimaryExpressionIdent:
		if v := r.constants[token.Text]; v != nil {
			return *v
		}
		fail(Unsupported, token.Pos, "%s is not a constant", token.Text)
	default:
	}
	return r.notConstant()
}

func (r *reader) unary(n *cc.UnaryExpression) value {
	operator := r.token(n.Token)
	switch n.Case {
	case cc.UnaryExpressionSizeofType:
		return value{typ: sizeType, bits: uint64(r.sizeOf(r.typeName(n.TypeName), operator.Pos))}
	case cc.UnaryExpressionSizeofExpr:
		return value{typ: sizeType, bits: uint64(r.sizeOf(r.typeOf(n.UnaryExpression), operator.Pos))}
	case cc.UnaryExpressionAlignofType:
		t := r.typeName(n.TypeName)
		r.sizeOf(t, operator.Pos)
		return value{typ: sizeType, bits: uint64(r.alignOf(t))}
	case cc.UnaryExpressionAddrof:
		t, address := r.object(n.CastExpression)
		if t == nil {
			return r.notConstant()
		}
		return value{typ: model.PointerTo(t), bits: address}
	case cc.UnaryExpressionNot:
		return boolValue(!r.evaluate(n.CastExpression).isTrue())
	case cc.UnaryExpressionPlus:
		return r.number(r.evaluate(n.CastExpression))
	case cc.UnaryExpressionMinus:
		v := r.number(r.evaluate(n.CastExpression))
		if r.isFloat(v.typ) {
			return value{typ: v.typ, float: -v.float}
		}
		return r.convert(value{typ: v.typ, bits: -v.bits}, v.typ, operator.Pos)
	case cc.UnaryExpressionCpl:
		v := r.promote(r.integer(r.evaluate(n.CastExpression), operator.Pos))
		return r.convert(value{typ: v.typ, bits: ^v.bits}, v.typ, operator.Pos)
	default:
		return r.notConstant()
	}
}

// number promotes v, and fails unless it is a number.
func (r *reader) number(v value) value {
	if r.isPointer(v.typ) {
		fail(Unsupported, r.start, "arithmetic on a pointer is not supported")
	}
	return r.promote(v)
}

// evaluateIf evaluates an operand of which only the type matters unless it is reached.
func (r *reader) evaluateIf(reached bool, node cc.ExpressionNode) value {
	if !reached {
		r.unevaluated++
		defer func() { r.unevaluated-- }()
	}
	return r.evaluate(node)
}

func (r *reader) conditional(n *cc.ConditionalExpression) value {
	condition := r.evaluate(n.LogicalOrExpression).isTrue()
	chosen, other := r.evaluateIf(condition, n.ExpressionList), r.evaluateIf(!condition, n.ConditionalExpression)
	if !condition {
		chosen, other = other, chosen
	}
	if r.isPointer(chosen.typ) || r.isPointer(other.typ) {
		return chosen
	}
	return r.convert(chosen, r.commonType(r.promote(chosen).typ, r.promote(other).typ), r.start)
}

// typeOf returns the type of the operand of sizeof or typeof.
func (r *reader) typeOf(node cc.ExpressionNode) *model.Type {
	if name, ok := bare(node).(*cc.PrimaryExpression); ok && r.symbols[r.text(name.Token)] != nil {
		return r.symbols[r.text(name.Token)].typ
	}
	if t, _ := r.object(node); t != nil {
		return t
	}
	v := r.evaluateIf(false, node)
	literal, _ := bare(node).(*cc.PrimaryExpression)
	switch {
	case v.text != nil && (literal == nil || literal.Case != cc.PrimaryExpressionString):
		r.notConstant()
	case v.text != nil:
		return &model.Type{Kind: model.KindArray, Elem: model.BasicType("char"), Len: int64(len(*v.text)) + 1}
	case v.isInt:
		return intType
	}
	return v.typ
}

// bare returns an expression without the brackets around it.
func bare(node cc.ExpressionNode) cc.ExpressionNode {
	if n, ok := node.(*cc.PrimaryExpression); ok && n.Case == cc.PrimaryExpressionExpr {
		return bare(n.ExpressionList)
	}
	if n, ok := node.(*cc.ExpressionList); ok && n.ExpressionList == nil {
		return bare(n.AssignmentExpression)
	}
	return node
}

// object returns the type and the address of something that a constant pointer leads to, as in offsetof. The type is
// nil for any other expression.
func (r *reader) object(node cc.ExpressionNode) (*model.Type, uint64) {
	if n, ok := bare(node).(*cc.UnaryExpression); ok && n.Case == cc.UnaryExpressionDeref {
		return r.pointee(n.CastExpression)
	}
	n, ok := bare(node).(*cc.PostfixExpression)
	if !ok {
		return nil, 0
	}
	find := r.object
	if n.Case == cc.PostfixExpressionPSelect {
		find = r.pointee
	}
	t, address := find(n.PostfixExpression)
	switch {
	case t == nil:
	case n.Case == cc.PostfixExpressionIndex && r.resolve(t).Kind == model.KindArray:
		elem := r.resolve(t).Elem
		return elem, address + r.integer(r.evaluate(n.ExpressionList), r.start).bits*uint64(r.sizeOf(elem, r.start))
	case n.Case == cc.PostfixExpressionSelect || n.Case == cc.PostfixExpressionPSelect:
		for _, i := range r.findField(t, r.token(n.Token2)) {
			field := r.fieldsOf(t)[i]
			t, address = field.Type, address+uint64(field.Offset)
		}
		return t, address
	}
	r.notConstant()
	return nil, 0
}

func (r *reader) pointee(node cc.ExpressionNode) (*model.Type, uint64) {
	v := r.evaluate(node)
	if !r.isPointer(v.typ) || v.text != nil {
		r.notConstant()
	}
	return r.resolve(v.typ).Elem, v.bits
}
