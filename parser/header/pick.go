package header

import (
	"slices"
	"strings"

	"github.com/symgen/symgen/model"
)

// picker chooses, from all that the headers declare, what is wanted and the types that it needs.
type picker struct {
	all    *model.API
	rules  *rules
	picked map[model.Declaration]bool
}

func newPicker(all *model.API, rules *rules) *picker {
	p := &picker{all: all, rules: rules, picked: map[model.Declaration]bool{}}
	pickWanted(p, all.Typedefs)
	pickWanted(p, all.Records)
	pickWanted(p, all.Funcs)
	pickWanted(p, all.Vars)
	pickWanted(p, all.Consts)
	for _, enum := range all.Enums {
		byValue := slices.ContainsFunc(enum.Values, func(v model.Enumerator) bool { return rules.takesDecl(v.Decl) })
		if p.wants(enum) || byValue && !rules.excludes(strings.TrimSuffix(enum.Name, ".")) {
			p.pick(enum)
		}
	}
	for _, rename := range all.Renames {
		if !p.wants(rename) || rules.excludes(rename.To) {
			continue
		}
		if p.picked[rename] = true; all.Func(rename.To) != nil {
			p.pick(all.Func(rename.To))
		} else {
			p.pick(all.Typedef(rename.To))
		}
	}
	return p
}

func pickWanted[D model.Declaration](p *picker, decls []D) {
	for _, d := range decls {
		if p.wants(d) {
			p.pick(d)
		}
	}
}

// wants is false of a type with no tag, which is taken only with what it is the type of.
func (p *picker) wants(d model.Declaration) bool {
	return !strings.Contains(d.Declared().Name, ".") && p.rules.takesDecl(*d.Declared())
}

func (p *picker) pick(d model.Declaration) { reach(p.all, d, p.picked) }

// reach adds a declaration to a set, with every type of api that it needs.
func reach(api *model.API, start model.Declaration, set map[model.Declaration]bool) {
	pending := []model.Declaration{start}
	visit := func(t *model.Type) {
		if d := declarationOf(api, t); d != nil && !set[d] {
			pending = append(pending, d)
		}
	}
	for len(pending) > 0 {
		next := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; set[next] {
			continue
		}
		set[next] = true
		switch d := next.(type) {
		case *model.Typedef:
			d.Type.Walk(visit)
		case *model.Record:
			for _, field := range d.Fields {
				field.Type.Walk(visit)
			}
		case *model.Func:
			d.Sig.Walk(visit)
		case *model.Var:
			d.Type.Walk(visit)
		case *model.Const:
			d.Type.Walk(visit)
		}
	}
}

// declarationOf returns the declaration that t names, or nil.
func declarationOf(api *model.API, t *model.Type) model.Declaration {
	switch t.Kind {
	case model.KindTypedef:
		return api.Typedef(t.Name)
	case model.KindRecord:
		return api.Record(t.Name)
	case model.KindEnum:
		return api.Enum(t.Name)
	default:
		return nil
	}
}

func (p *picker) result() *model.API {
	api := &model.API{
		Target:   p.all.Target,
		Typedefs: pickedOf(p, p.all.Typedefs),
		Records:  pickedOf(p, p.all.Records),
		Enums:    pickedOf(p, p.all.Enums),
		Funcs:    pickedOf(p, p.all.Funcs),
		Vars:     pickedOf(p, p.all.Vars),
		Consts:   pickedOf(p, p.all.Consts),
		Renames:  pickedOf(p, p.all.Renames),
	}
	api.Index()
	p.all.Skipped = slices.Concat(p.all.Skipped, p.withheld())
	for _, skipped := range p.all.Skipped {
		// A record whose definition failed is opaque. That is worth saying wherever it is needed.
		record := api.Record(skipped.Name)
		p.picked[skipped] = p.wants(skipped) || p.rules.withholds(skipped.Name, skipped.Pos.File) || record != nil && record.Opaque
	}
	api.Skipped = pickedOf(p, p.all.Skipped)
	api.Index()
	return api
}

const privateName = "its name starts with an underscore, so it is taken only for a table's entry or a manifest's keep"

// withheld lists the private declarations that nothing needs.
func (p *picker) withheld() (skipped []*model.Skipped) {
	decls := slices.Concat(unpicked(p, p.all.Typedefs), unpicked(p, p.all.Records), unpicked(p, p.all.Enums),
		unpicked(p, p.all.Funcs), unpicked(p, p.all.Vars), unpicked(p, p.all.Consts), unpicked(p, p.all.Renames))
	for _, enum := range p.all.Enums {
		if !p.picked[enum] && strings.HasPrefix(enum.Name, ".") {
			for _, value := range enum.Values {
				decls = append(decls, value.Decl)
			}
		}
	}
	for _, decl := range decls {
		if !strings.Contains(decl.Name, ".") && p.rules.withholds(decl.Name, decl.Pos.File) {
			skipped = append(skipped, &model.Skipped{Decl: decl, Reason: privateName})
		}
	}
	return skipped
}

func unpicked[D model.Declaration](p *picker, decls []D) (left []model.Decl) {
	for _, d := range decls {
		if !p.picked[d] {
			left = append(left, *d.Declared())
		}
	}
	return left
}

// pickedOf returns the picked declarations of a list, and only the first of each name.
func pickedOf[D model.Declaration](p *picker, decls []D) (picked []D) {
	seen := map[string]bool{}
	for _, d := range decls {
		if name := d.Declared().Name; p.picked[d] && !seen[name] {
			seen[name] = true
			picked = append(picked, d)
		}
	}
	return picked
}
