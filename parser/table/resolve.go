package table

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/internal/cfront"
)

// resolver looks a table's type names up in an API.
type resolver struct {
	table *reading
	api   *model.API
	scope *cfront.Scope
	diags model.Diagnostics
	// status is the result of a dialect that gives none.
	status tokens

	typedefs map[string]*resolved
	depth    int
	// known lists all type names, and nearest keeps what has been found among them.
	known   []string
	nearest map[string]string
}

// resolved is one of the table's own typedefs.
type resolved struct {
	t    *model.Type
	errs []error
}

type unknownTypeError struct {
	name string
	// byValue says that the name is known, but its layout is not.
	byValue bool
}

func (e *unknownTypeError) Error() string {
	if e.byValue {
		return fmt.Sprintf("%.200s is passed by value, but the library's header does not define it", e.name)
	}
	return fmt.Sprintf("unknown type %.200s", e.name)
}

// newResolver adds to api the table's own types that the entries and the status need.
func newResolver(table *reading, api *model.API, status string, entries []entry) *resolver {
	r := &resolver{table: table, api: api, typedefs: map[string]*resolved{}, nearest: map[string]string{}}
	if r.status = tokensOf(status); len(r.status) == 0 {
		r.status = tokens{{Text: "int"}}
	}
	r.addOwnTypes(entries)
	r.scope = cfront.NewScope(r.api)
	return r
}

// identity tells which entries are repeats of each other.
type identity struct {
	name    string
	version int64
}

func identityOf(e model.Entry) identity { return identity{e.Name, e.Version} }

// resolve returns the entries that have no error, each once.
func (r *resolver) resolve(all []entry) (entries []model.Entry) {
	first := map[identity]int{}
	for _, e := range all {
		var errs []error
		if e.Sig, errs = r.signature(e); len(errs) > 0 {
			r.report(e, errs)
		} else if at, repeated := first[identityOf(e.Entry)]; repeated {
			r.merge(&entries[at], e.Entry)
		} else {
			first[identityOf(e.Entry)], entries = len(entries), append(entries, e.Entry)
		}
	}
	return entries
}

func (r *resolver) signature(e entry) (*model.Signature, []error) {
	if !e.typed {
		return r.pointerTypedef(e)
	}
	if len(e.result) == 0 {
		e.result = r.status
	}
	result, errs := r.lookUp(e.result, "")
	params, more := r.lookUp(e.params, "")
	if errs = append(errs, more...); len(errs) > 0 {
		return nil, errs
	}
	sig, fault := r.scope.Signature(result, params)
	if fault != nil {
		return nil, []error{faultError(fault)}
	}
	t, err := r.inAPITerms(&model.Type{Kind: model.KindFunc, Sig: sig})
	if err != nil {
		return nil, []error{err}
	}
	return t.Sig, nil
}

const pointerPrefix = "PFN_"

// pointerTypedef returns the signature that the table's typedef PFN_<name> gives a name-only entry, if it has one.
func (r *resolver) pointerTypedef(e entry) (*model.Signature, []error) {
	if r.table.typedefs[pointerPrefix+e.Name] == nil || e.Version != 0 {
		return nil, nil
	}
	t, errs := r.ownTypedef(pointerPrefix + e.Name)
	if len(errs) > 0 {
		return nil, errs
	}
	if t = r.api.Resolve(t); t.Kind == model.KindPointer {
		t = r.api.Resolve(t.Elem)
	}
	return t.Sig, nil
}

func (r *resolver) report(e entry, errs []error) {
	seen := map[string]bool{}
	for _, err := range errs {
		code, message := model.CodeInput, err.Error()
		if seen[message] {
			continue
		}
		seen[message] = true
		if unknown, ok := errors.AsType[*unknownTypeError](err); ok {
			code, message = model.CodeUnknownType, message+r.advise(unknown)
		}
		r.diags.Add(model.Error, code, e.Pos, e.Name, "%s: %s", e.Name, message)
	}
}

func (r *resolver) advise(unknown *unknownTypeError) string {
	const mostSearches = 200
	if unknown.byValue {
		return ""
	}
	if r.known == nil {
		r.known = slices.AppendSeq(slices.Collect(maps.Keys(model.Basics)), maps.Keys(r.table.typedefs))
		for _, def := range r.api.Typedefs {
			r.known = append(r.known, def.Name)
		}
		for _, enum := range r.api.Enums {
			r.known = append(r.known, "enum "+enum.Name)
		}
	}
	near, searched := r.nearest[unknown.name]
	if !searched && len(r.nearest) < mostSearches {
		near = model.Nearest(unknown.name, r.known)
		r.nearest[unknown.name] = near
	}
	if near != "" {
		return fmt.Sprintf(" (did you mean %s?)%s", near, r.table.blameIncludes())
	}
	return r.table.blameIncludes()
}

// merge folds a repeat into the first entry of its name.
func (r *resolver) merge(first *model.Entry, repeat model.Entry) {
	if first.Symbol != repeat.Symbol || first.Sig != nil && repeat.Sig != nil && r.canonical(first.Sig) != r.canonical(repeat.Sig) {
		r.diags.Add(model.Error, model.CodeConflict, repeat.Pos, repeat.Name, "%s is %s here, but %s at %s",
			repeat.Name, r.describe(repeat), r.describe(*first), first.Pos)
		return
	}
	r.diags.Add(model.Warning, model.CodeDuplicate, repeat.Pos, repeat.Name, "%s is repeated; it is first at %s", repeat.Name, first.Pos)
	if first.Optional = first.Optional && repeat.Optional; first.Sig == nil {
		first.Sig = repeat.Sig
	}
}

func (r *resolver) canonical(sig *model.Signature) string {
	return r.api.Spell(r.api.Canonical(&model.Type{Kind: model.KindFunc, Sig: sig}), "")
}

func (r *resolver) describe(e model.Entry) string {
	name := e.Name
	if e.Symbol != "" {
		name = e.Symbol
	}
	if e.Sig == nil {
		return name
	}
	return r.api.SpellFunc(e.Sig, name)
}
