package majors

import (
	"fmt"
	"slices"
	"strings"

	"github.com/symgen/symgen/model"
)

func (r reference) asType() *model.Type { return &model.Type{Kind: r.kind, Name: r.name} }

func declares(api *model.API, r reference) bool {
	switch r.kind {
	case model.KindTypedef:
		return api.Typedef(r.name) != nil
	case model.KindRecord:
		return api.Record(r.name) != nil
	default:
		return api.Enum(r.name) != nil
	}
}

// suffixed returns the name of a version's own form. That of a record with no tag follows its parent's: "R.f" is "RV7.f".
func suffixed(name string, major int) string {
	end := 1 + strings.IndexByte(name[1:]+".", '.')
	return name[:end] + model.MajorSuffix(major) + name[end:]
}

// formsOf returns each name that a declaration may have in the API so far.
func (mg *merger) formsOf(name string) []string {
	names := []string{name}
	for _, major := range mg.merged[1:] {
		names = append(names, suffixed(name, major))
	}
	return names
}

// fits reports whether the version's type r agrees with the merged API's type of that name, wherever both exist.
func (s *step) fits(r reference, name string, embedded bool) bool {
	known, found := reference{r.kind, name}, false
	return s.onAll(func(t *target) bool {
		both := declares(t.base, known) && declares(t.other, r)
		found = found || both
		return !both || t.ask(known.asType(), r.asType(), embedded)
	}) && found
}

// nameOf returns the name in the merged API of one of the version's types, and has it added if it is not there.
func (s *step) nameOf(r reference) string {
	if name, ok := s.names[r]; ok {
		return name
	}
	isFree := func(name string) bool {
		return s.onAll(func(t *target) bool { return !declares(t.base, reference{r.kind, name}) })
	}
	name, candidates := r.name, s.formsOf(r.name)
	if r.kind == model.KindEnum {
		candidates = append(candidates, s.enumsWithValuesOf(r.name)...)
	} else if isAnonymous(r.name) {
		candidates = nil // It is a part of a record that is being added.
	}
	if i := slices.IndexFunc(candidates, func(name string) bool { return s.fits(r, name, false) }); i >= 0 {
		s.names[r] = candidates[i]
		return candidates[i]
	}
	if !isFree(r.name) {
		name = suffixed(r.name, s.major)
		if !isFree(name) || !s.onAll(func(t *target) bool { return !declares(t.other, reference{r.kind, name}) }) {
			s.errorf("%s has another form in version %d, but the headers already have a %s", r.name, s.major, name)
		}
		s.contested[r], s.contested[reference{r.kind, name}] = true, true
		s.copySettings(r.name, name)
	}
	s.names[r], s.added[r] = name, true
	for _, t := range s.targets {
		for _, part := range partsOf(t.other, r) {
			s.translate(part)
		}
	}
	return name
}

// partsOf returns the types that a typedef or a record is declared with.
func partsOf(api *model.API, r reference) (parts []*model.Type) {
	if def := api.Typedef(r.name); r.kind == model.KindTypedef && def != nil {
		return []*model.Type{def.Type}
	}
	if record := api.Record(r.name); r.kind == model.KindRecord && record != nil {
		for _, f := range record.Fields {
			parts = append(parts, f.Type)
		}
	}
	return parts
}

// enumsWithValuesOf finds an enumeration that has another tag now, or none and another first value.
func (s *step) enumsWithValuesOf(name string) (names []string) {
	for _, t := range s.targets {
		if enum := t.other.Enum(name); enum != nil {
			for _, v := range enum.Values {
				if known := t.values[v.Name]; known != nil && known.enum != "" && !slices.Contains(names, known.enum) {
					names = append(names, known.enum)
				}
			}
		}
	}
	return names
}

// translate returns one of the version's types in the names of the merged API.
func (s *step) translate(t *model.Type) *model.Type { return renamed(t, s.nameOf) }

func (s *step) translateSignature(sig *model.Signature) *model.Signature {
	return s.translate(funcType(sig)).Sig
}

// renamed returns a copy of t with other names for its typedefs, records and enumerations.
func renamed(t *model.Type, nameOf func(reference) string) *model.Type {
	c := *t
	switch t.Kind {
	case model.KindTypedef, model.KindRecord, model.KindEnum:
		c.Name = nameOf(reference{t.Kind, t.Name})
	case model.KindPointer, model.KindArray:
		c.Elem = renamed(t.Elem, nameOf)
	case model.KindFunc:
		c.Sig = &model.Signature{Result: renamed(t.Sig.Result, nameOf), Params: slices.Clone(t.Sig.Params), Variadic: t.Sig.Variadic}
		for i, p := range t.Sig.Params {
			c.Sig.Params[i].Type = renamed(p.Type, nameOf)
		}
	case model.KindBasic:
	}
	return &c
}

// mergeTypes adds the types that are new or differ, in the version's order, and what the others have gained.
func (s *step) mergeTypes() {
	for _, t := range s.targets {
		for _, r := range namedTypes(t.other) {
			// One with no name comes with its user. So does one that is only shorter: the known form holds all of it.
			isShorter := declares(t.base, r) && t.other.Size(r.asType()) < t.base.Size(r.asType()) && s.fits(r, r.name, true)
			if !isShorter && (r.kind == model.KindEnum || !strings.Contains(r.name, ".")) {
				s.nameOf(r)
			}
		}
		s.growRecords(t)
	}
	for _, t := range s.targets {
		s.addTypes(t)
		s.addEnumerators(t)
	}
}

func namedTypes(api *model.API) (all []reference) {
	for _, def := range api.Typedefs {
		all = append(all, reference{model.KindTypedef, def.Name})
	}
	for _, record := range api.Records {
		all = append(all, reference{model.KindRecord, record.Name})
	}
	for _, enum := range api.Enums {
		all = append(all, reference{model.KindEnum, enum.Name})
	}
	return all
}

func (s *step) addTypes(t *target) {
	// newDecl returns the declaration that a type needs, if it needs one on this target.
	newDecl := func(kind model.Kind, decl model.Decl) (model.Decl, bool) {
		name, used := s.names[reference{kind, decl.Name}]
		if name != decl.Name && s.added[reference{kind, decl.Name}] {
			decl.Doc = fmt.Sprintf("It is the form that %s has in version %d.", strings.TrimSuffix(decl.Name, "."), s.major)
		}
		decl.Name = name
		return decl, used && !declares(t.base, reference{kind, name})
	}
	named := map[reference]bool{}
	for _, def := range t.base.Typedefs {
		named[tagOf(t.base, def.Type)] = true
	}
	for _, def := range t.other.Typedefs {
		if decl, ok := newDecl(model.KindTypedef, def.Decl); ok {
			t.next.Typedefs = append(t.next.Typedefs, &model.Typedef{Decl: decl, Type: s.translate(def.Type), Align: def.Align})
			if tag := tagOf(t.other, def.Type); tag.name != "" && !named[tag] && !s.added[tag] && declares(t.base, tag) {
				named[tag] = true
				s.keepName(tag, decl.Name)
			}
		}
	}
	for _, record := range t.other.Records {
		if decl, ok := newDecl(model.KindRecord, record.Decl); ok {
			c := *record
			c.Decl, c.Fields = decl, slices.Clone(c.Fields)
			for i, f := range c.Fields {
				c.Fields[i].Type = s.translate(f.Type)
			}
			t.next.Records = append(t.next.Records, &c)
		}
	}
	for _, enum := range t.other.Enums {
		if decl, ok := newDecl(model.KindEnum, enum.Decl); ok {
			t.next.Enums = append(t.next.Enums, &model.Enum{Decl: decl, Base: enum.Base})
		}
	}
}

// tagOf returns the record, the enumeration or the opaque record to which a typedef of t gives its Go name.
func tagOf(api *model.API, t *model.Type) reference {
	if isHandle(api, t) {
		t = api.Resolve(t).Elem
	}
	if t = api.Resolve(t); t.Kind != model.KindRecord && t.Kind != model.KindEnum {
		return reference{}
	}
	return reference{t.Kind, t.Name}
}
