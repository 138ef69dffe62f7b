package kernels

import (
	"slices"

	"github.com/symgen/symgen/internal/devicecode"
	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/internal/cfront"
)

// block reads the declarations of a file, a namespace or a linkage block.
func (r *reader) block(ts tokens, at place) {
	for s := range ts.statements() {
		brace := s.find("{")
		switch open := s.unclosed(); {
		case open >= 0:
			r.diags.Errorf(model.CodeInput, s[open].Pos, "this bracket is never closed")
		case devicecode.IsBuiltin(model.Decl{Pos: s[0].Pos}):
			_ = r.scope.Declare(s) // It is C already.
		case brace >= 0 && s.opensLinkage(brace):
			r.block(s.inside(brace), place{at.namespace, s.text(brace-1) == `"C"`})
		case brace >= 0 && s.opensNamespace(brace) && s.text(brace-1) == "namespace":
			r.block(s.inside(brace), at)
		case brace >= 0 && s.opensNamespace(brace):
			r.block(s.inside(brace), at.within(s.text(brace-1)))
		case s.has("__global__"):
			r.kernel(s, at)
		default:
			r.declaration(s, at)
		}
	}
}

// declaration declares the types and constants of a statement, if it has any.
func (r *reader) declaration(s tokens, at place) {
	if s.text(0) == "extern" && s.text(1) == `"C"` {
		s = s[2:]
	}
	equals := s.find("=")
	switch {
	case s.text(len(s)-1) != ";" || s.has("template", "friend"):
	case s.text(0) == "using" && equals == 2 && len(s) > 4:
		target := s[3 : len(s)-1]
		bounds := target.find("[")
		if bounds < 0 {
			bounds = len(target)
		}
		r.declaration(slices.Concat(words(s[0], "typedef"), target[:bounds], s[1:2], target[bounds:], s[len(s)-1:]), at)
	case s.has("typedef"):
		r.typedef(s, at)
	case equals > 1 && s[equals-1].IsName() && s[:equals].has("const", "constexpr"):
		// An enumerator is C's only constant that can be an array's length.
		r.declare("", slices.Concat(words(s[0], "enum", "{"), r.enumerators(s[equals-1:len(s)-1], at, ""), words(s[0], "}", ";")))
	case len(s) == 3 && s.has(recordKeywords...) && s[1].IsName():
		r.nameTag("struct", s[1], r.define(s[1].Text, at))
	default:
		if d, ok := findDefinition(s); ok {
			r.definition(d, at)
		}
	}
}

func (r *reader) typedef(s tokens, at place) {
	var names []string
	own := func(name string) string {
		names = append(names, r.define(name, at))
		return names[len(names)-1]
	}
	d, ok := findDefinition(s)
	if !ok {
		c := r.resolve(s, at, own)
		r.declareAll(names, c, "")
		return
	}
	// The typedef comes first, since the Go type takes the first name.
	d.named = true
	c, why := r.withDefinition(s, d, at, own)
	r.declareAll(names, c, why)
	if d.tag.Text != "" {
		r.nameTag(d.cKeyword(), d.tag, r.define(d.tag.Text, at))
	}
}

// declare gives C to the front end, and keeps the reason if it refuses the type of that name.
func (r *reader) declare(name string, c tokens) { r.declareAll([]string{name}, c, "") }

func (r *reader) declareAll(names []string, c tokens, why string) {
	if why == "" {
		err := r.scope.Declare(c)
		if err == nil {
			return
		}
		if why = "it cannot be read as C: " + err.Message; err.Fault == cfront.OverLimit {
			r.diags = append(r.diags, err.Diagnostic())
		}
	}
	for _, name := range names {
		r.refused[name] = why
	}
}

// nameTag lets a tag be used without its keyword, as in C++.
func (r *reader) nameTag(keyword string, at cfront.Token, name string) {
	if !r.scope.IsType(name) {
		r.declare("", words(at, "typedef", keyword, name, name, ";"))
	}
}

// enumerators defines the names of a list such as A = 1, B, and returns it as C. Each C name starts with prefix.
func (r *reader) enumerators(list tokens, at place, prefix string) tokens {
	for i := range list.outer() {
		if name := list[i].Text; list[i].IsName() && (i == 0 || list[i-1].Text == ",") {
			r.cNames[at.namespace+name] = r.define(prefix+name, at)
		}
	}
	return r.resolve(list, at, nil)
}

// withVoidForUnknown turns a pointer to a type that the front end lacks, such as a template's instance, into void *.
// It returns that type's name too.
func (r *reader) withVoidForUnknown(c tokens) (tokens, string) {
	name := slices.IndexFunc(c, func(t cfront.Token) bool { return t.Role() != cfront.Qualifies && t.Role() != cfront.Ignored })
	if name < 0 || !c[name].IsName() || r.scope.Typedef(c[name].Text) != nil || model.Basics[c[name].Text].Is != "" {
		return c, ""
	}
	rest := c[c.afterAngles(name+1):]
	if rest.text(0) != "*" && (rest.text(0) != "const" || rest.text(1) != "*") {
		return c, ""
	}
	return slices.Concat(words(c[name], "void"), rest), c[name].Text
}
