package header

import (
	"bytes"
	"encoding/json"

	"github.com/symgen/symgen/model"
)

// addLegacy picks the wanted functions that only the legacy pass declares.
func (p *picker) addLegacy(legacy *model.API) {
	changed := map[model.Declaration]bool{}
	p.all.Typedefs = mergeTypes(p.all.Typedefs, legacy.Typedefs, changed)
	p.all.Records = mergeTypes(p.all.Records, legacy.Records, changed)
	p.all.Enums = mergeTypes(p.all.Enums, legacy.Enums, changed)
	p.all.Index()
	for _, function := range legacy.Funcs {
		if p.all.Func(function.Name) != nil || !p.wants(function) {
			continue
		}
		if name := changedNeed(legacy, function, changed); name != "" {
			reason := "it needs " + name + ", which the legacy defines declare differently"
			p.all.Skipped = append(p.all.Skipped, &model.Skipped{Decl: function.Decl, Reason: reason})
			continue
		}
		p.all.Funcs = append(p.all.Funcs, function)
		p.pick(function)
	}
	// A name that the header renames must not come to mean a legacy export, even if its new one is excluded.
	for _, rename := range p.all.Renames {
		if target := p.all.Func(rename.To); target != nil && p.wants(rename) && legacy.Func(rename.Name) != nil {
			p.picked[rename] = true
			p.pick(target)
		}
	}
}

// mergeTypes appends the legacy types that have new names, and notes those that differ from a type of the same name.
func mergeTypes[D model.Declaration](current, legacy []D, changed map[model.Declaration]bool) []D {
	byName := map[string]D{}
	for _, d := range current {
		byName[d.Declared().Name] = d
	}
	for _, d := range legacy {
		if namesake, ok := byName[d.Declared().Name]; !ok {
			current = append(current, d)
		} else if !sameFacts(namesake, d) {
			changed[d] = true
		}
	}
	return current
}

// sameFacts compares what a snapshot would hold of two declarations.
func sameFacts(a, b model.Declaration) bool {
	x, errA := json.Marshal(a)
	y, errB := json.Marshal(b)
	return errA == nil && errB == nil && bytes.Equal(x, y)
}

// changedNeed returns the first name, in alphabetical order, of the changed types that a function needs.
func changedNeed(api *model.API, function *model.Func, changed map[model.Declaration]bool) (first string) {
	if len(changed) == 0 {
		return ""
	}
	needs := map[model.Declaration]bool{}
	reach(api, function, needs)
	for d := range needs {
		if name := d.Declared().Name; changed[d] && (first == "" || name < first) {
			first = name
		}
	}
	return first
}
