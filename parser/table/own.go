package table

import (
	"maps"
	"slices"

	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/internal/cfront"
)

// addOwnTypes replaces the API with one that also has the table's own types, as far as the entries and the status need
// them. The header's type wins over one of the same name.
func (r *resolver) addOwnTypes(entries []entry) {
	needed := r.neededFor(r.usesOf(entries)...)
	if len(needed) == 0 {
		return
	}
	scope := cfront.NewScope(r.api)
	for _, def := range needed {
		if fault := r.define(scope, def); fault != nil {
			r.reportDefinition(def, fault)
		}
	}
	own, api := scope.API(), *r.api
	for _, enum := range own.Enums {
		if len(enum.Values) == 0 && !r.diags.Failed() {
			r.diags.Errorf(model.CodeUnknownType, enum.Pos, "unknown type enum %.200s%s", enum.Name, r.table.blameIncludes())
		}
	}
	api.Typedefs, api.Records = slices.Concat(api.Typedefs, own.Typedefs), slices.Concat(api.Records, own.Records)
	api.Enums = slices.Concat(api.Enums, own.Enums)
	api.Index()
	faults := api.Validate()
	if r.diags = append(r.diags, faults...); !faults.Failed() {
		r.api = &api
	}
}

// reportDefinition says nothing of a typedef with no body, since each entry that needs it does.
func (r *resolver) reportDefinition(def *definition, fault *cfront.Error) {
	ts := def.tokens
	at := slices.IndexFunc(ts, func(t cfront.Token) bool { return isTagWord(t.Text) })
	if at < 0 {
		return
	}
	switch _, body := tagAt(ts, at); {
	case body == 0:
	case ts[at].Text == "enum":
		r.diags.Errorf(model.CodeInput, def.pos, "this enum cannot be read: %v%s", faultError(fault), r.table.blameIncludes())
	default:
		r.diags.Add(model.Warning, model.CodeUnbound, def.pos, "", "this %s cannot be read, so a pointer to it is an opaque handle: %v%s",
			ts[at].Text, faultError(fault), r.table.blameIncludes())
	}
}

// use is text that may name definitions.
type use struct {
	tokens tokens
	// inNeeded says that the tokens are of a needed definition.
	inNeeded bool
}

func (r *resolver) usesOf(entries []entry) []use {
	pending := []use{{tokens: r.status}}
	for _, e := range entries {
		pending = append(pending, use{tokens: e.result}, use{tokens: e.params})
		if !e.typed && e.Version == 0 {
			pending = append(pending, use{tokens: r.table.typedefs[pointerPrefix+e.Name]})
		}
	}
	return pending
}

// neededFor returns, in the table's order, the own definitions that the uses name, and all that those need. Other
// typedefs, such as a prelude's, are only seen through: they keep no name.
func (r *resolver) neededFor(pending ...use) []*definition {
	needed, seen := map[*definition]bool{}, map[*definition]bool{}
	for len(pending) > 0 {
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for i := range next.tokens {
			switch def := r.definitionAt(next.tokens, i); {
			case def == nil || needed[def]:
			case def.own || next.inNeeded:
				needed[def], pending = true, append(pending, use{def.tokens, true})
			case !seen[def]:
				seen[def], pending = true, append(pending, use{def.tokens, false})
			}
		}
	}
	return slices.SortedFunc(maps.Keys(needed), func(a, b *definition) int { return a.order - b.order })
}

// definitionAt returns the definition of the name at index i, or nil if there is none or the header has one.
func (r *resolver) definitionAt(ts tokens, i int) *definition {
	name := ts[i].Text
	ordinary := r.table.definitions[typeName{name: name}]
	switch {
	case !ts[i].IsWord():
		return nil
	case isTagWord(ts.at(i - 1)):
	case r.givenType(name) != "":
		return nil
	case ordinary != nil:
		return ordinary
	}
	// C++ needs no struct or enum before a tag.
	if r.hasTag(name) {
		return nil
	}
	return r.table.definitions[typeName{name, true}]
}

func (r *resolver) hasTag(tag string) bool { return r.api.Record(tag) != nil || r.api.Enum(tag) != nil }

func (r *resolver) define(scope *cfront.Scope, def *definition) *cfront.Error {
	var decl []cfront.Token
	ts := def.tokens
	for i := 0; i < len(ts); i++ {
		t := cfront.Token{Text: ts[i].Text, Pos: def.pos, Pack: ts[i].Pack}
		switch {
		case isNoise(t.Text):
			continue
		case t.Text == "bool":
			t.Text = "_Bool"
		case isTagWord(t.Text):
			if tag, body := tagAt(ts, i); body > 0 && r.hasTag(tag) {
				decl = append(decl, t)
				t.Text, i = tag, ts.closing(body)
			}
		case !isTagWord(ts.at(i-1)) && r.api.Typedef(r.api.Renamed(t.Text)) != nil:
			t.Text = r.api.Renamed(t.Text)
		}
		decl = append(decl, t)
	}
	return scope.Declare(append(decl, cfront.Token{Text: ";", Pos: def.pos}))
}
