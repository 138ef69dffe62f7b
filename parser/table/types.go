package table

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/internal/cfront"
)

// lookUp prepares a declaration or a list of parameters for the parser. It declares the table's typedefs that these
// need, and no others; and it finds every unknown name, where the parser would stop at the first. owner is the name
// of the typedef that ts declares, if it is one.
func (r *resolver) lookUp(ts tokens, owner string) (prepared []cfront.Token, errs []error) {
	if len(ts) > maxTypeLen {
		return nil, []error{fmt.Errorf("it has more than the limit of %d tokens", maxTypeLen)}
	}
	add := func(words ...string) {
		for _, word := range words {
			prepared = append(prepared, cfront.Token{Text: word})
		}
	}
	for i, atStart := 0, true; i < len(ts); i++ {
		word, end := ts[i].Text, i+1
		switch {
		case atStart && ts[i].IsWord():
			s, size := cutSpecifiers(ts[i:])
			words, faults := r.spellSpecifiers(s, ts[i:i+size], owner)
			add(words...)
			errs, end = append(errs, faults...), i+size
		case word == "[" || isAttribute(word):
			end = min(len(ts), 1+ts.closing(i+max(0, 1-cfront.Nesting(word))))
			for _, t := range ts[i:end] {
				add(t.Text)
			}
		case !isNoise(word):
			add(word)
		}
		atStart, i = word == "," || word == "(" && !startsDeclarator(ts[i+1:]), end-1
	}
	if len(prepared) == 0 && len(ts) > 0 && len(errs) == 0 {
		errs = append(errs, fmt.Errorf("%.80q is no type", ts))
	}
	return prepared, errs
}

// startsDeclarator tells what follows the bracket in "int (*p)" and "int (f)(void)" from what follows it in "int f(T)".
func startsDeclarator(ts tokens) bool {
	for len(ts) > 0 && isNoise(ts[0].Text) {
		ts = ts[1:]
	}
	return ts.at(0) == "*" || ts.at(1) == ")" && ts.at(2) == "("
}

// spellSpecifiers returns specifiers in the words that the scope knows their type by.
func (r *resolver) spellSpecifiers(s specifiers, ts tokens, owner string) (words []string, errs []error) {
	for i := 0; i < len(ts); i++ {
		if word := ts[i].Text; isAttribute(word) {
			for end := min(ts.closing(i+1), len(ts)-1); i < end; i++ {
				words = append(words, ts[i].Text)
			}
			words = append(words, ts[i].Text)
		} else if roleOf(word) == cfront.Qualifies || isBasicWord(word) {
			words = append(words, word)
		}
	}
	switch {
	case s.tagWord == "enum" && r.api.Enum(s.name) == nil && (s.hasBody || r.table.definitions[typeName{s.name, true}] != nil):
		return append(words, r.enumBase(s, owner)...), nil
	case s.tagWord == "enum" && r.api.Enum(s.name) == nil && s.name != "":
		return nil, []error{&unknownTypeError{name: "enum " + s.name}}
	case s.tagWord != "" && s.name == "" && s.hasBody:
		return append(words, s.tagWord, owner), nil
	case s.tagWord != "" && s.name == "":
		return nil, []error{fmt.Errorf("%s has no tag", s.tagWord)}
	case s.tagWord != "":
		return append(words, r.tagWord(s.name, s.tagWord), s.name), nil
	case s.name == "":
		return words, nil
	}
	named, errs := r.named(s.name)
	return append(words, named...), errs
}

// enumBase returns the integer type that stands in for an enumeration that is not bound by its name.
func (r *resolver) enumBase(s specifiers, owner string) []string {
	def := r.table.definitions[typeName{s.name, true}]
	if s.name == "" {
		def = r.table.definitions[typeName{name: owner}]
	}
	scope := cfront.NewScope(r.api)
	for _, needed := range r.neededFor(use{def.tokens, true}) {
		r.define(scope, needed) //nolint:errcheck // an enumeration that cannot be read most likely has the usual size
	}
	for _, enum := range scope.API().Enums {
		if enum.Pos == def.pos && len(enum.Values) > 0 && r.api.Basic(enum.Base).Size != 4 {
			return strings.Fields(enum.Base)
		}
	}
	return []string{"int"}
}

// tagWord keeps a table's "struct X" from clashing with a header's "union X", which pointers do not tell apart.
func (r *resolver) tagWord(tag, written string) string {
	switch record := r.api.Record(tag); {
	case written == "enum" || record == nil:
		return written
	case record.Union:
		return "union"
	default:
		return "struct"
	}
}

// givenType returns the word for a type that the header or C itself has, which wins over the table's own, or else "".
func (r *resolver) givenType(name string) string {
	_, isStandard := model.Basics[name]
	switch renamed := r.api.Renamed(name); {
	case r.api.Typedef(renamed) != nil:
		return renamed
	case r.api.Typedef(name) != nil || isStandard && name != "vector":
		return name
	case name == "bool":
		return "_Bool"
	}
	return ""
}

func (r *resolver) named(name string) ([]string, []error) {
	switch given := r.givenType(name); {
	case given != "":
		return []string{given}, nil
	case r.table.typedefs[name] != nil:
		_, errs := r.ownTypedef(name)
		return []string{name}, errs
	// C++ needs no struct or enum before a tag.
	case r.api.Record(name) != nil:
		return []string{r.tagWord(name, "struct"), name}, nil
	case r.api.Enum(name) != nil:
		return []string{"enum", name}, nil
	default:
		return nil, []error{&unknownTypeError{name: name}}
	}
}

// ownTypedef declares one of the table's typedefs, and returns its type in the API's terms.
func (r *resolver) ownTypedef(name string) (*model.Type, []error) {
	const mostErrors = 8
	def := r.typedefs[name]
	if def == nil {
		def = &resolved{errs: []error{fmt.Errorf("the typedef %.200s refers to itself, or to more than %d others", name, maxNesting)}}
		if r.typedefs[name] = def; r.depth < maxNesting {
			r.depth++
			def.t, def.errs = r.declare(name)
			r.depth--
		}
		def.errs = slices.Clip(def.errs[:min(len(def.errs), mostErrors)])
	}
	return def.t, def.errs
}

func (r *resolver) declare(name string) (*model.Type, []error) {
	decl, errs := r.lookUp(r.table.typedefs[name], name)
	if len(errs) > 0 {
		return nil, errs
	}
	if fault := r.scope.Declare(slices.Concat([]cfront.Token{{Text: "typedef"}}, decl, []cfront.Token{{Text: ";"}})); fault != nil {
		return nil, []error{fmt.Errorf("in the typedef %.200s: %w", name, faultError(fault))}
	}
	def := r.scope.Typedef(name)
	if def == nil {
		return nil, []error{&unknownTypeError{name: name}}
	}
	t, err := r.inAPITerms(def.Type)
	if err != nil {
		return nil, []error{err}
	}
	return t, nil
}

func faultError(fault *cfront.Error) error {
	if fault.Fault == cfront.UnknownType {
		return &unknownTypeError{name: fault.Name}
	}
	return errors.New(strings.TrimSpace(fault.Message))
}

// expansion replaces the table's typedefs in one type.
type expansion struct {
	*resolver
	parts int
	err   error
}

// inAPITerms returns a copy of t without the table's own typedefs.
func (r *resolver) inAPITerms(t *model.Type) (*model.Type, error) {
	x := &expansion{resolver: r}
	t = x.expand(t, 0)
	return t, x.err
}

func (x *expansion) expand(t *model.Type, depth int) *model.Type {
	if x.parts++; x.err == nil && (x.parts > maxTypeLen || depth > maxNesting) {
		x.err = fmt.Errorf("its type has more than the limit of %d parts or %d levels", maxTypeLen, maxNesting)
	}
	if x.err != nil {
		return t
	}
	c := *t
	switch {
	case t.Kind == model.KindTypedef && x.api.Typedef(t.Name) == nil:
		own, errs := x.ownTypedef(t.Name)
		if len(errs) > 0 {
			x.err = errs[0]
			return t
		}
		c = *x.expand(own, depth)
		c.Const = c.Const || t.Const
	case t.Kind == model.KindEnum && x.api.Enum(t.Name) == nil:
		x.err = &unknownTypeError{name: "enum " + t.Name}
	case t.Elem != nil:
		c.Elem = x.expand(t.Elem, depth+1)
	case t.Sig != nil:
		c.Sig = x.expandSignature(t.Sig, depth+1)
	}
	return &c
}

func (x *expansion) expandSignature(sig *model.Signature, depth int) *model.Signature {
	if len(sig.Params) > maxParams {
		x.err = fmt.Errorf("it has more than the limit of %d parameters", maxParams)
		return sig
	}
	c := &model.Signature{Result: x.expandValue(sig.Result, depth), Variadic: sig.Variadic}
	for _, p := range sig.Params {
		if p.Name != "" && slices.ContainsFunc(c.Params, func(q model.Param) bool { return q.Name == p.Name }) {
			x.err = fmt.Errorf("two parameters are named %.80s", p.Name)
		}
		c.Params = append(c.Params, model.Param{Name: p.Name, Type: x.expandValue(p.Type, depth), Sized: p.Sized})
	}
	return c
}

// expandValue expands a type that is passed by value, and so must have a layout.
func (x *expansion) expandValue(written *model.Type, depth int) *model.Type {
	t := x.expand(written, depth)
	if x.err != nil {
		return t
	}
	if r := x.api.Resolve(t); r.Kind == model.KindRecord && (x.api.Record(r.Name) == nil || x.api.Record(r.Name).Opaque) {
		x.err = &unknownTypeError{name: x.api.Spell(written, ""), byValue: true}
	}
	return t
}
