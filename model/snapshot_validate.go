package model

import "fmt"

// The limits of a valid API. They are far above what real headers need, and keep every walk over it short.
const (
	maxNameLen   = 1024
	maxDepth     = 100     // of a type, typedefs resolved; and of records within records
	maxTypeNodes = 10_000  // parts of a type, typedefs resolved
	maxMembers   = 100_000 // of a record, with those of the records in it
	maxTotal     = 20_000_000
	maxParams    = 255
	maxSize      = 1 << 32
	maxAlign     = 1 << 16
	maxFaults    = 100
)

// Validate reports all that breaks the rules of the model. In an indexed API that passes, no pointer is nil, every
// name is safe to print and is declared, following typedefs and members ends soon, and layouts and values are possible.
func (a *API) Validate() Diagnostics { return a.validate(func(d *Decl) Pos { return d.Pos }) }

func (a *API) validate(place func(*Decl) Pos) Diagnostics {
	v := &validator{api: a, place: place, extents: make(map[*Decl]extent, len(a.Typedefs)+len(a.Records))}
	// Each pass relies on what the earlier ones have checked.
	for _, pass := range []func(){v.checkNames, v.checkExtents, v.checkLayouts, v.checkValues} {
		if pass(); len(v.diags) > 0 {
			break
		}
	}
	return v.diags
}

type validator struct {
	api   *API
	place func(*Decl) Pos
	diags Diagnostics
	// decl is the declaration that is being checked.
	decl    *Decl
	extents map[*Decl]extent
}

func (v *validator) failf(format string, args ...any) {
	if len(v.diags) < maxFaults {
		name := v.decl.Name
		if !isTagName(name) {
			name = fmt.Sprintf("%.80q", name)
		}
		v.diags.Add(Error, CodeInput, v.place(v.decl), name, "%s: %s", name, fmt.Sprintf(format, args...))
	}
}

// eachType calls check with the whole type of each typedef, field, function, variable and constant.
func (v *validator) eachType(check func(*Type)) {
	for _, d := range v.api.Typedefs {
		v.decl = &d.Decl
		check(d.Type)
	}
	for _, d := range v.api.Records {
		v.decl = &d.Decl
		for _, f := range d.Fields {
			check(f.Type)
		}
	}
	for _, d := range v.api.Funcs {
		v.decl = &d.Decl
		check(&Type{Kind: KindFunc, Sig: d.Sig})
	}
	for _, d := range v.api.Vars {
		v.decl = &d.Decl
		check(d.Type)
	}
	for _, d := range v.api.Consts {
		v.decl = &d.Decl
		check(d.Type)
	}
}

func checkList[D Declaration](v *validator, decls []D, valid func(string) bool) {
	seen := make(map[string]bool, len(decls))
	for _, d := range decls {
		v.decl = d.Declared()
		v.checkName("name", v.decl.Name, valid, seen)
	}
}

func (v *validator) checkName(what, name string, valid func(string) bool, seen map[string]bool) {
	if !valid(name) {
		v.failf("the %s %.80q is not a C identifier", what, name)
	} else if seen[name] {
		v.failf("the %s %s is declared twice", what, name)
	}
	seen[name] = true
}

func (v *validator) checkNames() {
	a := v.api
	checkList(v, a.Typedefs, isDeclName)
	checkList(v, a.Records, isTagName)
	checkList(v, a.Enums, isTagName)
	checkList(v, a.Funcs, isDeclName)
	checkList(v, a.Vars, isDeclName)
	checkList(v, a.Consts, isDeclName)
	checkList(v, a.Renames, isDeclName)
	checkList(v, a.Skipped, func(name string) bool { return IsIdentifier(name) || isTagName(name) })
	v.eachType(func(t *Type) { v.checkMentions(t, 0) })

	enumerators := map[string]bool{}
	for _, e := range a.Enums {
		v.decl = &e.Decl
		if b := Basics[e.Base]; !isInteger(b) {
			v.failf("its base %.80q is not an integer type", e.Base)
		}
		for _, value := range e.Values {
			v.checkName("enumerator", value.Name, isDeclName, enumerators)
		}
	}
	for _, r := range a.Renames {
		if v.decl = &r.Decl; a.Func(r.To) == nil && a.Typedef(r.To) == nil && a.Var(r.To) == nil {
			v.failf("it stands for %.80q, which is not declared", r.To)
		}
	}
	for _, s := range a.Skipped {
		if v.decl = &s.Decl; !isOneLine(s.Reason) {
			v.failf("its reason is not one line of text")
		}
	}
}

func isInteger(b Basic) bool {
	return b.Class == ClassSigned || b.Class == ClassUnsigned || b.Class == ClassBool
}

// checkMentions checks a type as it is written.
func (v *validator) checkMentions(t *Type, depth int) {
	if t == nil || t.Kind == KindFunc && t.Sig == nil {
		v.failf("a type is missing")
		return
	}
	if depth > maxDepth {
		v.failf("its type is nested more than %d deep", maxDepth)
		return
	}
	declared := true
	switch t.Kind {
	case KindBasic:
		_, declared = Basics[t.Name]
	case KindTypedef:
		declared = v.api.Typedef(t.Name) != nil
	case KindRecord:
		declared = v.api.Record(t.Name) != nil
	case KindEnum:
		declared = v.api.Enum(t.Name) != nil
	case KindPointer, KindArray:
		v.checkMentions(t.Elem, depth+1)
	case KindFunc:
		v.checkParams(t.Sig, depth+1)
	default:
		declared = false
	}
	if !declared {
		v.failf("the type %.80q is not declared", appendType(nil, t))
	}
}

func (v *validator) checkParams(sig *Signature, depth int) {
	if len(sig.Params) > maxParams {
		v.failf("it has more than %d parameters", maxParams)
		return
	}
	v.checkMentions(sig.Result, depth)
	seen := map[string]bool{}
	for _, p := range sig.Params {
		if p.Name != "" {
			v.checkName("parameter", p.Name, isDeclName, seen)
		}
		v.checkMentions(p.Type, depth)
	}
}

// extent measures a tree as if every name in it were replaced by what it stands for.
type extent struct{ nodes, depth int }

// endless is over every limit. It is the extent of a cycle.
var endless = extent{maxTotal + 1, maxDepth + 1}

func (e *extent) add(child extent) {
	e.nodes, e.depth = min(e.nodes+child.nodes, endless.nodes), max(e.depth, child.depth+1)
}

func (v *validator) measure(d *Decl, depth int, compute func() extent) extent {
	e, known := v.extents[d]
	if !known {
		if e = endless; depth <= maxDepth {
			v.extents[d] = endless
			e = compute()
		}
		v.extents[d] = e
	}
	return e
}

// typeExtent follows typedefs, and stops at records.
func (v *validator) typeExtent(t *Type, depth int) extent {
	e := extent{nodes: 1}
	switch t.Kind {
	case KindTypedef:
		def := v.api.Typedef(t.Name)
		e.add(v.measure(&def.Decl, depth, func() extent { return v.typeExtent(def.Type, depth+1) }))
	case KindPointer, KindArray:
		e.add(v.typeExtent(t.Elem, depth+1))
	case KindFunc:
		e.add(v.typeExtent(t.Sig.Result, depth+1))
		for _, p := range t.Sig.Params {
			e.add(v.typeExtent(p.Type, depth+1))
		}
	case KindBasic, KindRecord, KindEnum:
	}
	return e
}

// recordExtent follows the records that r holds by value.
func (v *validator) recordExtent(r *Record, depth int) extent {
	return v.measure(&r.Decl, depth, func() extent {
		e := extent{nodes: 1 + len(r.Fields)}
		for _, f := range r.Fields {
			t := v.api.Resolve(f.Type)
			for t.Kind == KindArray {
				t = v.api.Resolve(t.Elem)
			}
			if t.Kind == KindRecord {
				e.add(v.recordExtent(v.api.Record(t.Name), depth+1))
			}
		}
		return e
	})
}

func (v *validator) checkExtents() {
	var total extent
	v.eachType(func(t *Type) {
		e := v.typeExtent(t, 0)
		if total.add(e); e.nodes > maxTypeNodes || e.depth > maxDepth {
			v.failf("its type refers to itself, or has more than %d parts or %d levels", maxTypeNodes, maxDepth)
		}
	})
	if len(v.diags) > 0 {
		return
	}
	for _, r := range v.api.Records {
		v.decl = &r.Decl
		e := v.recordExtent(r, 0)
		if total.add(e); e.nodes > maxMembers || e.depth > maxDepth {
			v.failf("it contains itself, or has more than %d members or %d levels", maxMembers, maxDepth)
		}
	}
	if len(v.diags) == 0 && total.nodes > maxTotal {
		v.failf("the types up to this one have more than %d parts in all", maxTotal)
	}
}
