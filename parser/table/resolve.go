package table

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"modernc.org/cc/v4"

	"github.com/symgen/symgen/model"
)

// resolver looks a table's type names up in an API.
type resolver struct {
	table *Table
	api   *model.API
	diags model.Diagnostics

	typedefs    map[string]*resolved
	depth       int
	declarators map[string]*cc.Declarator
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

// Resolve returns the entries that want accepts (all, if it is nil), each once, with their types in api's terms. The C
// type status, or else int, is the result of a dialect that gives none. Entries with an error are left out.
func (t *Table) Resolve(api *model.API, status string, want func(model.Entry) bool) ([]model.Entry, model.Diagnostics) {
	r := &resolver{
		table: t, api: api,
		typedefs: map[string]*resolved{}, declarators: map[string]*cc.Declarator{}, nearest: map[string]string{},
	}
	if status == "" {
		status = "int"
	}
	result, _ := lex(status, maxTypeLen)
	type identity struct {
		name    string
		version int64
	}
	var entries []model.Entry
	first := map[identity]int{}
	for _, e := range t.entries {
		if want != nil && !want(e.Entry) {
			continue
		}
		var errs []error
		if e.Sig, errs = r.signature(e, result); len(errs) > 0 {
			r.report(e, errs)
		} else if at, repeated := first[identity{e.Name, e.Version}]; repeated {
			r.merge(&entries[at], e.Entry)
		} else {
			first[identity{e.Name, e.Version}], entries = len(entries), append(entries, e.Entry)
		}
	}
	if len(entries) == 0 && len(r.diags) == 0 {
		r.diags.Errorf(model.CodeEmptyTable, model.Pos{File: t.name}, "the table has no entries for this library")
	}
	return entries, r.diags
}

func (r *resolver) signature(e entry, status tokens) (*model.Signature, []error) {
	if !e.typed {
		return r.pointerTypedef(e)
	}
	if len(e.result) == 0 {
		e.result = status
	}
	t, errs := r.parse(slices.Concat(e.result, tokens{{text: "f"}, {text: "("}}, e.params, tokens{{text: ")"}}), "")
	if len(errs) > 0 {
		return nil, errs
	}
	if t.Kind != model.KindFunc {
		return nil, []error{errSyntax}
	}
	return t.Sig, nil
}

// pointerTypedef returns the signature that the table's typedef PFN_<name> gives a name-only entry, if it has one.
func (r *resolver) pointerTypedef(e entry) (*model.Signature, []error) {
	if r.table.typedefs["PFN_"+e.Name] == nil || e.Version != 0 {
		return nil, nil
	}
	t, errs := r.ownTypedef("PFN_" + e.Name)
	if len(errs) > 0 {
		return nil, errs
	}
	if t = r.api.Resolve(t); t.Kind == model.KindPointer {
		t = r.api.Resolve(t.Elem)
	}
	return t.Sig, nil
}

// base returns the type that specifiers name. After an error it returns nil.
func (d *declaration) base(s specifiers) *model.Type {
	var t *model.Type
	switch {
	case s.basic != nil:
		if name := basicName(s.basic); name != "" {
			t = model.BasicType(name)
		} else {
			d.errs = append(d.errs, errSyntax)
		}
	case s.name == "" && (!s.hasBody || d.owner == "") || isKeyword(s.name) || s.name != "" && !model.IsIdentifier(s.name):
		d.errs = append(d.errs, errSyntax)
	case s.tagWord != "":
		t = d.tagged(s)
	default:
		var errs []error
		t, errs = d.named(s.name)
		d.errs = append(d.errs, errs...)
	}
	if t == nil {
		return nil
	}
	return qualified(t, s.isConst)
}

func (d *declaration) tagged(s specifiers) *model.Type {
	switch {
	case s.tagWord != "enum" && s.name == "":
		return &model.Type{Kind: model.KindRecord, Name: d.owner + "."}
	case s.tagWord != "enum":
		return &model.Type{Kind: model.KindRecord, Name: s.name}
	case d.api.Enum(s.name) != nil:
		return &model.Type{Kind: model.KindEnum, Name: s.name}
	case s.hasBody || d.table.enumTags[s.name]:
		return model.BasicType("int")
	default:
		d.errs = append(d.errs, &unknownTypeError{name: "enum " + s.name})
		return nil
	}
}

func (r *resolver) named(name string) (*model.Type, []error) {
	_, isStandard := model.Basics[name]
	switch renamed := r.api.Renamed(name); {
	case r.api.Typedef(renamed) != nil:
		return &model.Type{Kind: model.KindTypedef, Name: renamed}, nil
	case r.api.Typedef(name) != nil:
		return &model.Type{Kind: model.KindTypedef, Name: name}, nil
	case name == "bool":
		return model.BasicType("_Bool"), nil
	case isStandard && name != "vector":
		return model.BasicType(name), nil
	case r.table.typedefs[name] != nil:
		return r.ownTypedef(name)
	// C++ needs no struct or enum before a tag.
	case r.api.Record(name) != nil:
		return &model.Type{Kind: model.KindRecord, Name: name}, nil
	case r.api.Enum(name) != nil:
		return &model.Type{Kind: model.KindEnum, Name: name}, nil
	default:
		return nil, []error{&unknownTypeError{name: name}}
	}
}

func (r *resolver) ownTypedef(name string) (*model.Type, []error) {
	const mostErrors = 8
	def := r.typedefs[name]
	if def == nil {
		def = &resolved{errs: []error{fmt.Errorf("the typedef %.200s refers to itself, or to more than %d others", name, maxNesting)}}
		if r.typedefs[name] = def; r.depth < maxNesting {
			r.depth++
			def.t, def.errs = r.parse(r.table.typedefs[name], name)
			r.depth--
		}
		if def.errs = def.errs[:min(len(def.errs), mostErrors)]; slices.Contains(def.errs, errSyntax) {
			def.errs = []error{fmt.Errorf("typedef %.200s is not valid C", r.table.typedefs[name])}
		}
	}
	if len(def.errs) > 0 {
		return nil, def.errs
	}
	return def.t, nil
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
		} else if errors.Is(err, errSyntax) {
			message = fmt.Sprintf("%.200q is not a valid C declaration", fmt.Sprintf("%s(%s)", slices.Concat(e.result, tokens{{text: e.Name, spaced: true}}), e.params))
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
