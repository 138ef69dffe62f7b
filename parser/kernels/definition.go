package kernels

import (
	"cmp"
	"slices"

	"github.com/symgen/symgen/parser/internal/cfront"
)

var recordKeywords = []string{"struct", "union", "class"}

// definition is the part of a statement that defines a struct, a union, a class or an enumeration.
type definition struct {
	// start and end bound it in the statement.
	start, end int
	// length is that of the statement.
	length       int
	keyword, tag cfront.Token
	// scoped marks an enum class, and named a definition whose typedef names the tag afterwards.
	scoped, named bool
	// leading and trailing are attributes. base starts with the colon.
	leading, base, body, trailing tokens
}

func findDefinition(s tokens) (d definition, ok bool) {
	d.start = s.find("struct", "union", "class", "enum")
	brace := s.find("{")
	if d.start < 0 || brace < d.start {
		return d, false
	}
	d.keyword, d.body, d.length = s[d.start], s.inside(brace), len(s)
	next := d.start + 1
	if d.scoped = d.keyword.Text == "enum" && slices.Contains(recordKeywords, s.text(next)); d.scoped {
		next++
	}
	end := s.afterAttributes(next)
	if d.leading, next = s[next:end], end; s[next].IsName() {
		d.tag = s[next]
		next++
	}
	if s.text(next) == "final" {
		next++
	}
	d.base = s[next:brace]
	closed := min(len(s), s.closing(brace)+1)
	d.end = s.afterAttributes(closed)
	d.trailing = s[closed:d.end]
	return d, len(d.base) == 0 || d.base[0].Text == ":"
}

func (ts tokens) afterAttributes(i int) int {
	for i < len(ts) {
		switch {
		case ts[i].Role() == cfront.Annotates && ts.text(i+1) == "(":
			i = ts.closing(i+1) + 1
		case ts[i].Text == "[" && ts.text(i+1) == "[":
			i = ts.closing(i) + 1
		default:
			return i
		}
	}
	return len(ts)
}

func (d definition) cKeyword() string {
	if d.keyword.Text == "class" {
		return "struct"
	}
	return d.keyword.Text
}

// withDefinition returns a statement as C, or the reason that it cannot be.
func (r *reader) withDefinition(s tokens, d definition, at place, own func(string) string) (c tokens, why string) {
	t, why := r.definition(d, at)
	declarators := r.resolve(slices.Concat(words(d.keyword, "int"), s[d.end:]), at, own)[1:]
	return slices.Concat(s[:d.start], t, declarators), why
}

// definition returns the C type of a definition. One with a tag is declared by itself, and stays opaque if C cannot hold it.
func (r *reader) definition(d definition, at place) (t tokens, why string) {
	t = words(d.keyword, d.cKeyword())
	var tag tokens
	inner := at
	if d.tag.Text != "" {
		tag, inner = words(d.tag, r.define(d.tag.Text, at)), at.within(d.tag.Text)
	}
	var body, base tokens
	switch {
	case d.scoped:
		body, base = r.enumerators(d.body, inner, tag.text(0)+"_"), words(d.keyword, ":", "int")
	case d.keyword.Text == "enum":
		body = r.enumerators(d.body, at, "")
	case len(d.base) > 0:
		why = "it has a base class"
	default:
		body, why = r.fields(d, inner)
	}
	if len(d.base) > 0 {
		base = r.resolve(d.base, at, nil)
	}
	last := d.keyword
	if len(d.body) > 0 {
		last = d.body[len(d.body)-1] // #pragma pack counts at the closing brace.
	}
	whole := slices.Concat(t, r.resolve(d.leading, at, nil), tag, base, words(d.keyword, "{"), body, words(last, "}"), r.resolve(d.trailing, at, nil))
	if tag == nil {
		if d.keyword.Text == "enum" && !d.named && d.end+1 == d.length {
			r.declare("", append(whole, words(last, ";")...))
			return nil, ""
		}
		return whole, why
	}
	r.declareAll([]string{tag[0].Text}, append(whole, words(last, ";")...), why)
	if !d.named {
		r.nameTag(d.cKeyword(), d.tag, tag[0].Text)
	}
	return append(t, tag...), ""
}

// fields returns a record's data members as C, or the reason that its bytes are not all that there is to it.
func (r *reader) fields(d definition, at place) (c tokens, why string) {
	public := d.keyword.Text != "class"
	for s := range d.body.statements() {
		for s.text(1) == ":" && slices.Contains([]string{"public", "protected", "private"}, s[0].Text) {
			public, s = s[0].Text == "public", s[2:]
		}
		switch {
		case len(s) <= 1:
		case s.has("virtual"):
			why = "it has virtual functions"
		case s.isSpecialMember(d.tag.Text):
			why = "it has a destructor or a copy constructor"
		case s.isFunction() || s.has("template", "friend", "static_assert"):
		case s.has("static", "typedef", "using"):
			r.declaration(s, at)
		default:
			field, whyNot := r.field(s, at)
			if !public && field != nil {
				whyNot = "it has private fields"
			}
			c, why = append(c, field...), cmp.Or(why, whyNot)
		}
	}
	if len(c) == 0 {
		why = cmp.Or(why, "it has no fields")
	}
	return c, why
}

// field returns a declaration of data members as C. It is nil if that only defines a type.
func (r *reader) field(s tokens, at place) (c tokens, why string) {
	d, defines := findDefinition(s)
	if defines {
		c, why = r.withDefinition(slices.Concat(s[:d.end], withoutInitializers(s[d.end:])), d, at, asWritten)
		if d.end+1 == len(s) && (d.tag.Text != "" || d.keyword.Text == "enum") {
			return nil, ""
		}
		return c, why
	}
	c = slices.DeleteFunc(withoutInitializers(s), func(t cfront.Token) bool { return t.Text == "mutable" })
	c, _ = r.withVoidForUnknown(r.resolve(c, at, asWritten))
	return c, ""
}

// withoutInitializers drops = value and {value} from declarators that end with a semicolon.
func withoutInitializers(s tokens) (kept tokens) {
	if len(s) == 0 {
		return nil
	}
	end := s[len(s)-1]
	for i, declarator := range s[:len(s)-1].list() {
		if brace := declarator.find("{"); brace >= 0 {
			declarator = declarator[:brace]
		}
		if i > 0 {
			kept = append(kept, words(end, ",")...)
		}
		kept = append(kept, declarator...)
	}
	return append(kept, end)
}

// isFunction reports whether a member is a function, and not a pointer to one.
func (ts tokens) isFunction() bool {
	for i := range ts.outer() {
		switch text := ts[i].Text; {
		case text == "operator":
			return true
		case text == "=" || text == "{" || text == "decltype":
			return false
		case ts.opensParams(i):
			return ts.text(i+1) != "*"
		}
	}
	return false
}

// isSpecialMember reports whether a member is a destructor or a copy constructor that does something of its own. A
// compiler may pass such a class by its address.
func (ts tokens) isSpecialMember(class string) bool {
	name := ts.find(class)
	if name < 0 || ts.text(name+1) != "(" || ts.has("default") {
		return false
	}
	params := ts.inside(name + 1)
	return ts.text(name-1) == "~" || params.has(class) && params.has("&", "&&") && !params.has(",")
}
