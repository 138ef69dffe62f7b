package kernels

import (
	"slices"
	"strings"

	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/internal/cfront"
)

// place is where a declaration stands.
type place struct {
	// namespace is empty, or such as "a::b::". A struct is one too.
	namespace string
	externC   bool
}

func (p place) within(name string) place {
	p.namespace += name + "::"
	return p
}

// define returns the C name of what is declared at a place. It is the plain name, unless that means something else.
func (r *reader) define(name string, at place) string {
	qualified := at.namespace + name
	if r.cNames[qualified] == "" {
		inUse := func(name string) bool { return r.taken[name] || r.scope.IsType(name) && model.Basics[name].Is == "" }
		if inUse(name) {
			name = qualified
		}
		for name = strings.ReplaceAll(name, "::", "_"); inUse(name); {
			name += "_"
		}
		r.cNames[qualified], r.taken[name] = name, true
	}
	return r.cNames[qualified]
}

// lookUp returns the C name of what a name means at a place. One that no enclosing namespace has keeps its plain name,
// which is how a using-directive finds it.
func (r *reader) lookUp(name string, at place) string {
	if global, ok := strings.CutPrefix(name, "::"); ok {
		name, at = global, place{}
	}
	for namespace := at.namespace; ; {
		if cName := r.cNames[namespace+name]; cName != "" {
			return cName
		}
		if namespace == "" {
			break
		}
		if outer := strings.LastIndex(strings.TrimSuffix(namespace, "::"), "::"); outer >= 0 {
			namespace = namespace[:outer+len("::")]
		} else {
			namespace = ""
		}
	}
	if _, standard, ok := strings.Cut(name, "std::"); ok && model.Basics[standard].Is != "" {
		return standard
	}
	return strings.ReplaceAll(name, "::", "_")
}

// declares reports whether the outer token at i is the name that a declarator or an enumerator introduces.
func (ts tokens) declares(i int) bool {
	if !ts[i].IsName() || strings.Contains(ts[i].Text, "::") || slices.Contains([]string{"struct", "union", "enum"}, ts.text(i-1)) {
		return false
	}
	return i+1 == len(ts) || slices.Contains([]string{";", ",", "[", ":"}, ts[i+1].Text) || ts[i+1].Role() == cfront.Annotates
}

// resolve returns tokens with their C names. If own is not nil, it gives those of the names that they declare.
func (r *reader) resolve(ts tokens, at place, own func(name string) string) tokens {
	resolved := slices.Clone(ts)
	declared := map[int]bool{}
	for i := range ts.outer() {
		if own != nil && ts.declares(i) && slices.ContainsFunc(ts[:i], func(t cfront.Token) bool { return t.Role() != cfront.Qualifies }) {
			declared[i], resolved[i].Text = true, own(ts[i].Text)
		}
	}
	for i, t := range ts {
		if !declared[i] && (t.IsName() || strings.HasPrefix(t.Text, "::")) {
			resolved[i].Text = r.lookUp(t.Text, at)
		}
	}
	return resolved
}

func asWritten(name string) string { return name }
