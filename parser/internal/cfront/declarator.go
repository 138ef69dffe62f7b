package cfront

import (
	"slices"

	"modernc.org/cc/v4"

	"github.com/symgen/symgen/model"
)

// declaratorStart returns the index of a declarator's first token.
func (r *reader) declaratorStart(d *cc.Declarator) int {
	if d.Pointer != nil {
		return r.index(d.Pointer.Token)
	}
	first := d.DirectDeclarator
	for first.DirectDeclarator != nil {
		first = first.DirectDeclarator
	}
	return r.index(first.Token)
}

// derive returns the type that a declarator makes of t.
func (r *reader) derive(t *model.Type, d *cc.Declarator) *model.Type {
	t = r.pointers(t, d.Pointer)
	for direct := d.DirectDeclarator; direct != nil; direct = direct.DirectDeclarator {
		switch direct.Case {
		case cc.DirectDeclaratorIdent:
		case cc.DirectDeclaratorDecl:
			return r.derive(t, direct.Declarator)
		case cc.DirectDeclaratorFuncParam:
			t = r.function(t, direct.ParameterTypeList, direct.Token)
		case cc.DirectDeclaratorFuncIdent:
			failUnknownType(r.token(direct.IdentifierList.Token2))
		default:
			t = r.array(t, direct.AssignmentExpression, direct.Token)
		}
	}
	return t
}

// deriveAbstract is derive for a declarator with no name, which may be nil.
func (r *reader) deriveAbstract(t *model.Type, d *cc.AbstractDeclarator) *model.Type {
	if d == nil {
		return t
	}
	t = r.pointers(t, d.Pointer)
	for direct := d.DirectAbstractDeclarator; direct != nil; direct = direct.DirectAbstractDeclarator {
		switch direct.Case {
		case cc.DirectAbstractDeclaratorDecl:
			return r.deriveAbstract(t, direct.AbstractDeclarator)
		case cc.DirectAbstractDeclaratorFunc:
			t = r.function(t, direct.ParameterTypeList, direct.Token)
		default:
			t = r.array(t, direct.AssignmentExpression, direct.Token)
		}
	}
	return t
}

func (r *reader) pointers(t *model.Type, p *cc.Pointer) *model.Type {
	if p == nil {
		return t
	}
	pos := r.token(p.Token).Pos
	for ; p != nil; p = p.Pointer {
		t = model.PointerTo(t)
		for list := p.TypeQualifiers; list != nil; list = list.TypeQualifiers {
			t.Const = t.Const || canonical(list.TypeQualifier.Token.SrcStr()) == "const"
		}
	}
	r.checkDepth(t, pos)
	return t
}

func (r *reader) array(elem *model.Type, length cc.ExpressionNode, bracket cc.Token) *model.Type {
	pos := r.token(bracket).Pos
	t := &model.Type{Kind: model.KindArray, Elem: elem}
	r.checkDepth(t, pos)
	size := r.sizeOf(elem, pos)
	switch {
	case length == nil:
	case r.decays(bracket):
		t.Len = 1 // All that counts is that it has one.
	default:
		t.Len = r.count(r.evaluate(length), pos)
	}
	if size > 0 && t.Len > MaxTypeSize/size {
		failTooLarge(pos)
	}
	return t
}

func failTooLarge(pos model.Pos) {
	fail(OverLimit, pos, "this type is larger than the limit of %d GiB", MaxTypeSize>>30)
}

// decays reports whether a bracket is the first after a parameter's name, whose length need not be constant.
func (r *reader) decays(bracket cc.Token) bool {
	return r.parameter.Seq() != 0 && bracket.Seq() == r.parameter.Seq()+1
}

func (r *reader) function(result *model.Type, list *cc.ParameterTypeList, bracket cc.Token) *model.Type {
	if kind := r.resolve(result).Kind; kind == model.KindArray || kind == model.KindFunc {
		fail(Invalid, r.token(bracket).Pos, "a function cannot return an array or a function")
	}
	sig := &model.Signature{Result: result}
	if list != nil {
		sig.Variadic = list.Case == cc.ParameterTypeListVar
		separator := bracket
		for params := list.ParameterList; params != nil; params = params.ParameterList {
			if params != list.ParameterList {
				separator = params.Token
			}
			first := r.tokens[r.index(separator)+1]
			param := r.param(params.ParameterDeclaration, first)
			if !r.resolve(param.Type).IsBasic("void") {
				sig.Params = append(sig.Params, param)
			} else if param.Name != "" || list.ParameterList.ParameterList != nil {
				fail(Invalid, first.Pos, "a parameter cannot be void")
			}
		}
	}
	t := &model.Type{Kind: model.KindFunc, Sig: sig}
	r.checkDepth(t, r.token(bracket).Pos)
	return t
}

func (r *reader) param(d *cc.ParameterDeclaration, first Token) (param model.Param) {
	if d.Declarator != nil {
		first = r.tokens[r.declaratorStart(d.Declarator)]
	}
	t := r.baseType(declarationSpecifiers(d.DeclarationSpecifiers), site{depth: inExpression}, first)
	if d.Declarator != nil {
		outer := r.parameter
		r.parameter = d.Declarator.NameTok()
		param.Name, t = r.text(r.parameter), r.derive(t, d.Declarator)
		r.parameter = outer
	} else {
		t = r.deriveAbstract(t, d.AbstractDeclarator)
	}
	switch resolved := r.resolve(t); resolved.Kind {
	case model.KindArray:
		t, param.Sized = model.PointerTo(resolved.Elem), resolved.Len > 0 && r.resolve(resolved.Elem).IsBasic("char")
	case model.KindFunc:
		t = model.PointerTo(t)
	default:
	}
	param.Type = t
	return param
}

func (r *reader) typeName(n *cc.TypeName) *model.Type {
	base := r.baseType(memberSpecifiers(n.SpecifierQualifierList), site{depth: inExpression}, Token{Text: ")", Pos: r.start})
	return r.deriveAbstract(base, n.AbstractDeclarator)
}

// typeOfTokens reads a type's name. It is parsed as a parameter, which is where cc knows the most forms.
func (s *Scope) typeOfTokens(tokens []Token) *model.Type {
	pos := tokens[0].Pos
	r := s.newReader(slices.Concat(synthetic(pos, "void", "__symgen", "(", "int", ","), tokens, synthetic(pos, ")", ";")))
	list := r.parse().InitDeclaratorList.InitDeclarator.Declarator.DirectDeclarator.ParameterTypeList
	params := list.ParameterList.ParameterList
	if params == nil || params.ParameterList != nil || list.Case == cc.ParameterTypeListVar {
		fail(Invalid, pos, "this is not one type")
	}
	d, next := params.ParameterDeclaration, tokens[0]
	if d.Declarator != nil {
		next = r.token(d.Declarator.NameTok())
	}
	t := r.baseType(declarationSpecifiers(d.DeclarationSpecifiers), site{depth: inExpression}, next)
	if d.Declarator != nil {
		fail(Invalid, next.Pos, "unexpected %s in a type", next.Text)
	}
	return r.deriveAbstract(t, d.AbstractDeclarator)
}
