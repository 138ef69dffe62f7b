package cfront

import (
	"slices"
	"strings"

	"modernc.org/cc/v4"

	"github.com/symgen/symgen/model"
)

// specifiers is the part of a declaration before its declarators.
type specifiers struct {
	types []*cc.TypeSpecifier
	// words holds the storage classes and qualifiers.
	words []string
}

// site is where a struct, union or enum is defined.
type site struct {
	// name is what it is called if it has no tag.
	name string
	doc  string
	// depth is the number of brackets around it, or inExpression.
	depth int
}

// inExpression is the depth of a site in a parameter list or an expression, where no type may be defined.
const inExpression = -1

var synonyms = map[string]string{
	"__const": "const", "__inline": "inline", "__inline__": "inline", "__thread": "_Thread_local",
	"__signed": "signed", "__signed__": "signed", "__complex": "_Complex", "__complex__": "_Complex",
	"__int128_t": "__int128", "__uint128_t": "unsigned __int128", "__fp16": "_Float16", "__float128": "_Float128",
	"_Float32": "float", "_Float64": "double", "_Float32x": "double", "_Float64x": "long double",
}

func canonical(word string) string {
	if usual, ok := synonyms[word]; ok {
		return usual
	}
	return word
}

func (s specifiers) has(word string) bool { return slices.Contains(s.words, word) }

func declarationSpecifiers(list *cc.DeclarationSpecifiers) (s specifiers) {
	for ; list != nil; list = list.DeclarationSpecifiers {
		switch {
		case list.TypeSpecifier != nil:
			s.types = append(s.types, list.TypeSpecifier)
		case list.TypeQualifier != nil:
			s.words = append(s.words, canonical(list.TypeQualifier.Token.SrcStr()))
		case list.StorageClassSpecifier != nil:
			s.words = append(s.words, canonical(list.StorageClassSpecifier.Token.SrcStr()))
		case list.FunctionSpecifier != nil:
			s.words = append(s.words, canonical(list.FunctionSpecifier.Token.SrcStr()))
		}
	}
	return s
}

func memberSpecifiers(list *cc.SpecifierQualifierList) (s specifiers) {
	for ; list != nil; list = list.SpecifierQualifierList {
		switch {
		case list.TypeSpecifier != nil:
			s.types = append(s.types, list.TypeSpecifier)
		case list.TypeQualifier != nil:
			s.words = append(s.words, canonical(list.TypeQualifier.Token.SrcStr()))
		}
	}
	return s
}

// baseType returns the type that specifiers name. next is the token after them, which is to blame if they name none.
func (r *reader) baseType(s specifiers, at site, next Token) *model.Type {
	var t *model.Type
	switch {
	case len(s.types) == 0 && next.IsName():
		failUnknownType(next)
	case len(s.types) == 0:
		fail(Invalid, next.Pos, "a type is missing before %s", next.Text)
	case len(s.types) == 1:
		t = r.namedType(s.types[0], at)
	}
	if t == nil {
		t = r.builtinType(s.types, next.Pos)
	}
	if s.has("_Atomic") {
		r.checkAtomic(t, next.Pos)
	}
	return qualified(t, s.has("const"))
}

// checkAtomic fails where _Atomic could change a type's layout.
func (r *reader) checkAtomic(t *model.Type, pos model.Pos) {
	if r.resolve(t).Kind == model.KindRecord || r.scalar(t).Class == model.ClassExotic {
		fail(Unsupported, pos, "an atomic %s is not supported", r.spell(t))
	}
}

// namedType returns the type of a specifier that is more than a keyword, or else nil.
func (r *reader) namedType(s *cc.TypeSpecifier, at site) *model.Type {
	switch s.Case {
	case cc.TypeSpecifierStructOrUnion:
		return r.record(s.StructOrUnionSpecifier, at)
	case cc.TypeSpecifierEnum:
		return r.enum(s.EnumSpecifier, at)
	case cc.TypeSpecifierTypeName:
		return r.typedefType(r.token(s.Token))
	case cc.TypeSpecifierTypeofType:
		return r.typeName(s.TypeName)
	case cc.TypeSpecifierTypeofExpr:
		return r.typeOf(s.ExpressionList)
	case cc.TypeSpecifierAtomic:
		t := r.typeName(s.AtomicTypeSpecifier.TypeName)
		r.checkAtomic(t, r.token(s.AtomicTypeSpecifier.Token).Pos)
		return t
	default:
		return nil
	}
}

func (r *reader) typedefType(name Token) *model.Type {
	r.failIfRefused(typeName{model.KindTypedef, name.Text}, name.Pos)
	if isStandardTypedef(name.Text) {
		return model.BasicType(strings.TrimPrefix(name.Text, "__builtin_"))
	}
	t := &model.Type{Kind: model.KindTypedef, Name: name.Text}
	if resolved := r.resolve(t); resolved.Kind == model.KindEnum {
		r.failIfRefused(typeName{model.KindEnum, resolved.Name}, name.Pos)
	}
	return t
}

// builtinType returns the type that keywords name, in whatever order they come.
func (r *reader) builtinType(types []*cc.TypeSpecifier, pos model.Pos) *model.Type {
	var words []string
	for _, s := range types {
		if s.StructOrUnionSpecifier != nil || s.EnumSpecifier != nil {
			fail(Invalid, pos, "this declaration has two types; is a ; missing before it?")
		}
		words = append(words, canonical(r.text(s.Token)))
	}
	rank := []string{"signed", "unsigned", "short", "long", "", "_Complex"}
	position := func(word string) int {
		if i := slices.Index(rank, word); i >= 0 {
			return i
		}
		return slices.Index(rank, "")
	}
	slices.SortStableFunc(words, func(a, b string) int { return position(a) - position(b) })
	written := strings.Join(words, " ")
	name := written
	if name == "signed" || name == "unsigned" {
		name += " int"
	}
	if name != "signed char" {
		name = strings.TrimPrefix(name, "signed ")
	}
	if strings.HasSuffix(name, "short int") || strings.HasSuffix(name, "long int") {
		name = strings.TrimSuffix(name, " int")
	}
	if _, ok := model.Basics[name]; !ok {
		if len(words) == 1 || slices.Contains(words, "_Complex") {
			fail(Unsupported, pos, "the type %s is not supported", written)
		}
		fail(Invalid, pos, "%s is not a type", written)
	}
	return model.BasicType(name)
}
