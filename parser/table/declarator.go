package table

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"modernc.org/cc/v4"

	"github.com/symgen/symgen/model"
)

const markType = mark + "type"

// unknownLength stands for an array's length that is no plain number. That matters only if the array does not decay.
const unknownLength = -1

// declaration is one C declaration on its way through the parser. Each run of specifiers is looked up beforehand, and
// the parser gets a typedef's name for it. So it needs no header, and every unknown name is found, not only the first.
type declaration struct {
	*resolver
	// owner is the typedef's name, if it is one. That names a struct with no tag.
	owner string
	bases []*model.Type
	errs  []error
}

// parse returns the type that ts declares.
func (r *resolver) parse(ts tokens, owner string) (*model.Type, []error) {
	d := &declaration{resolver: r, owner: owner}
	text := d.simplify(ts)
	if len(d.errs) > 0 {
		return nil, d.errs
	}
	declarator, err := r.parseDeclarator(text, len(d.bases))
	if err != nil {
		return nil, []error{errSyntax}
	}
	t, _ := d.declared(d.bases[0], declarator)
	if len(d.errs) == 0 {
		d.check(t)
	}
	return t, d.errs
}

var errSyntax = errors.New("it is not valid C")

func (d *declaration) failf(format string, args ...any) {
	d.errs = append(d.errs, fmt.Errorf(format, args...))
}

// simplify returns the declaration with its specifiers replaced, and with only what bears on the type.
func (d *declaration) simplify(ts tokens) string {
	if len(ts) > maxTypeLen {
		d.failf("it has more than the limit of %d tokens", maxTypeLen)
		return ""
	}
	if slices.ContainsFunc(ts, func(t token) bool { return isAttribute(t.text) }) &&
		slices.ContainsFunc(ts, func(t token) bool { return slices.Contains(typeAttributes, strings.Trim(t.text, "_")) }) {
		d.failf("an attribute changes its type; only a header can declare such a type")
	}
	var words []string
	for i, depth, atStart := 0, 0, true; i < len(ts); i++ {
		word := ts[i].text
		switch {
		case atStart && ts[i].isWord():
			s, size := cutSpecifiers(ts[i:])
			words, d.bases = append(words, markType+strconv.Itoa(len(d.bases))), append(d.bases, d.base(s))
			i += size - 1
		case isAttribute(word):
			i = ts.closing(i + 1)
		case word == "[":
			end := ts.closing(i)
			words, i = append(words, "["+arrayLength(ts[i+1:end])+"]"), end
		case ts[i].isWord() && word != "const" && !isKeyword(word):
			words = append(words, markName+word) // no name can be taken for a keyword or a macro
		case word == "const" || strings.Contains("(),*", word) || word == "...":
			words = append(words, word)
		case !isNoise(word):
			d.errs = append(d.errs, errSyntax)
			return ""
		}
		if depth += nesting(word); word == "[" {
			depth--
		} else if depth > maxNesting || depth == 0 && word == "," {
			d.errs = append(d.errs, errSyntax)
			return ""
		}
		atStart = word == "," || word == "(" && !startsDeclarator(ts[i+1:], words)
	}
	return strings.Join(words, " ")
}

const markName = mark + "name_"

var typeAttributes = []string{"vector_size", "mode", "ext_vector_type"}

// startsDeclarator tells what follows the bracket in "int (*p)" from what follows it in "int f(int)".
func startsDeclarator(ts tokens, before []string) bool {
	for len(ts) > 0 && isNoise(ts[0].text) {
		ts = ts[1:]
	}
	isBracketedName := len(before) == 2 && ts.at(1) == ")" && ts.at(2) == "("
	return ts.at(0) == "*" || ts.at(0) == "(" || isBracketedName
}

// arrayLength returns a length as the parser gets it: a number, nothing, or "*" for anything else.
func arrayLength(ts tokens) string {
	if n, err := readNumber(ts); err == nil && n < 1<<31 {
		return strconv.FormatInt(n, 10)
	} else if len(ts) > 0 {
		return "*"
	}
	return ""
}

// parseDeclarator runs the C parser. Many entries have the same shape, and share its work.
func (r *resolver) parseDeclarator(text string, bases int) (*cc.Declarator, error) {
	if declarator := r.declarators[text]; declarator != nil {
		return declarator, nil
	}
	if errNoABI != nil || bases == 0 || !strings.HasPrefix(text, markType) {
		return nil, errSyntax
	}
	names := make([]string, bases)
	for i := range names {
		names[i] = markType + strconv.Itoa(i)
	}
	unit := fmt.Sprintf("typedef int %s;\nextern %s;\n", strings.Join(names, ", "), text)
	err := recovered(func() error {
		ast, err := cc.Parse(&cc.Config{ABI: hostABI}, []cc.Source{{Name: "entry", Value: unit}})
		if err != nil {
			return err
		}
		last := ast.TranslationUnit
		for last.TranslationUnit != nil {
			last = last.TranslationUnit
		}
		if decl := last.ExternalDeclaration.Declaration; decl != nil && decl.InitDeclaratorList != nil {
			r.declarators[text] = decl.InitDeclaratorList.InitDeclarator.Declarator
			return nil
		}
		return errSyntax
	})
	return r.declarators[text], err
}

// declared applies a declarator to t, and returns the name in it.
func (d *declaration) declared(t *model.Type, n *cc.Declarator) (*model.Type, string) {
	t = pointers(t, n.Pointer)
	for direct := n.DirectDeclarator; ; direct = direct.DirectDeclarator {
		switch direct.Case {
		case cc.DirectDeclaratorIdent:
			return t, strings.TrimPrefix(direct.Token.SrcStr(), markName)
		case cc.DirectDeclaratorDecl:
			return d.declared(t, direct.Declarator)
		case cc.DirectDeclaratorFuncParam, cc.DirectDeclaratorFuncIdent:
			if direct.IdentifierList != nil {
				d.errs = append(d.errs, errSyntax)
			}
			t = d.function(t, direct.ParameterTypeList)
		default:
			t = array(t, direct.AssignmentExpression, direct.Case == cc.DirectDeclaratorStar)
		}
	}
}

// abstract applies a declarator with no name to t.
func (d *declaration) abstract(t *model.Type, n *cc.AbstractDeclarator) *model.Type {
	if n == nil {
		return t
	}
	t = pointers(t, n.Pointer)
	for direct := n.DirectAbstractDeclarator; direct != nil; direct = direct.DirectAbstractDeclarator {
		switch direct.Case {
		case cc.DirectAbstractDeclaratorDecl:
			return d.abstract(t, direct.AbstractDeclarator)
		case cc.DirectAbstractDeclaratorFunc:
			t = d.function(t, direct.ParameterTypeList)
		default:
			t = array(t, direct.AssignmentExpression, direct.Case == cc.DirectAbstractDeclaratorArrStar)
		}
	}
	return t
}

func pointers(t *model.Type, p *cc.Pointer) *model.Type {
	for ; p != nil; p = p.Pointer {
		t = model.PointerTo(t)
		t.Const = p.TypeQualifiers != nil // const is the only qualifier left
	}
	return t
}

func array(elem *model.Type, length cc.ExpressionNode, unknown bool) *model.Type {
	t := &model.Type{Kind: model.KindArray, Elem: elem}
	if unknown {
		t.Len = unknownLength
	} else if length != nil {
		t.Len, _ = strconv.ParseInt(cc.NodeSource(length), 10, 64)
	}
	return t
}

func (d *declaration) function(result *model.Type, list *cc.ParameterTypeList) *model.Type {
	sig := &model.Signature{Result: result}
	if list != nil {
		sig.Variadic = list.Case == cc.ParameterTypeListVar
		for params := list.ParameterList; params != nil; params = params.ParameterList {
			sig.Params = append(sig.Params, d.param(params.ParameterDeclaration))
		}
	}
	if len(sig.Params) == 1 && sig.Params[0].Name == "" && !sig.Variadic && d.api.Resolve(sig.Params[0].Type).IsBasic("void") {
		sig.Params = nil
	}
	return &model.Type{Kind: model.KindFunc, Sig: sig}
}

func (d *declaration) param(n *cc.ParameterDeclaration) (p model.Param) {
	index := -1
	if n != nil && n.DeclarationSpecifiers != nil && n.DeclarationSpecifiers.TypeSpecifier != nil {
		index, _ = strconv.Atoi(strings.TrimPrefix(n.DeclarationSpecifiers.TypeSpecifier.Token.SrcStr(), markType))
	}
	switch {
	case index <= 0:
		d.errs = append(d.errs, errSyntax)
		return model.Param{Type: model.BasicType("int")}
	case n.Declarator != nil:
		p.Type, p.Name = d.declared(d.bases[index], n.Declarator)
	default:
		p.Type = d.abstract(d.bases[index], n.AbstractDeclarator)
	}
	if t := d.api.Resolve(p.Type); t.Kind == model.KindArray {
		p.Type = model.PointerTo(qualified(t.Elem, t.Const))
	} else if t.Kind == model.KindFunc {
		p.Type = model.PointerTo(p.Type)
	}
	return p
}

func qualified(t *model.Type, isConst bool) *model.Type {
	if !isConst || t.Const {
		return t
	}
	withConst := *t
	withConst.Const = true
	return &withConst
}

// check refuses what C's grammar allows but its rules do not, and what is too large to work with.
func (d *declaration) check(whole *model.Type) {
	parts := 0
	var visit func(t *model.Type, depth int)
	visit = func(t *model.Type, depth int) {
		if parts++; len(d.errs) > 0 {
			return
		}
		switch {
		case parts > maxTypeLen || depth > maxNesting:
			d.failf("its type has more than the limit of %d parts or %d levels", maxTypeLen, maxNesting)
		case t.Kind == model.KindArray && t.Len == unknownLength && (d.owner == "" || depth > 0):
			d.failf("an array's length must be a plain number")
		case t.Kind == model.KindArray && !d.hasSize(t.Elem):
			d.failf("there can be no array of %s", d.api.Spell(t.Elem, ""))
		case t.Elem != nil:
			visit(t.Elem, depth+1)
		case t.Sig != nil:
			d.checkSignature(t.Sig)
			visit(t.Sig.Result, depth+1)
			for _, p := range t.Sig.Params {
				visit(p.Type, depth+1)
			}
		}
	}
	visit(whole, 0)
}

func (d *declaration) hasSize(t *model.Type) bool {
	if t = d.api.Resolve(t); t.Kind == model.KindRecord {
		return d.api.Record(t.Name) != nil && !d.api.Record(t.Name).Opaque
	}
	return t.Kind != model.KindFunc && !t.IsBasic("void")
}

func (d *declaration) checkSignature(sig *model.Signature) {
	if len(sig.Params) > maxParams {
		d.failf("it has more than the limit of %d parameters", maxParams)
		return
	}
	checkValue := func(t *model.Type) {
		switch r := d.api.Resolve(t); {
		case r.Kind == model.KindRecord && !d.hasSize(r):
			d.errs = append(d.errs, &unknownTypeError{name: d.api.Spell(t, ""), byValue: true})
		case r.Kind == model.KindArray || !d.hasSize(r):
			d.failf("a function cannot take or return %s", d.api.Spell(t, ""))
		}
	}
	if !d.api.Resolve(sig.Result).IsBasic("void") {
		checkValue(sig.Result)
	}
	for i, p := range sig.Params {
		checkValue(p.Type)
		if p.Name != "" && (!model.IsIdentifier(p.Name) ||
			slices.ContainsFunc(sig.Params[:i], func(q model.Param) bool { return q.Name == p.Name })) {
			d.failf("the parameter name %.80s is repeated, or is too long", p.Name)
		}
	}
}
