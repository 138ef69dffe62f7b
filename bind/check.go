package bind

import (
	"slices"
	"strings"

	"github.com/symgen/symgen/model"
)

// MissingExports reports the bindings that a library with these exports cannot serve. A required one is an error.
func MissingExports(bindings []Binding, exported map[string]bool) (diagnostics model.Diagnostics) {
	for _, b := range bindings {
		if slices.ContainsFunc(slices.Concat(b.Exports, exportsOfForms(b.Func)), func(name string) bool { return exported[name] }) {
			continue
		}
		severity := model.Error
		if b.Entry.Optional {
			severity = model.Warning
		}
		diagnostics.Add(severity, model.CodeMissingExport, b.Entry.Pos, b.Entry.Name,
			"%s: the library does not export %s", b.Entry.Name, strings.Join(b.Exports, " or "))
	}
	return diagnostics
}

// DiffBindings returns the changes that reach a table's callers. was and now are its bindings to the first API of each
// snapshot. A name that the header moves to another export breaks no entry that keeps its signature.
func DiffBindings(before, after *model.Snapshot, was, now []Binding) []model.Change {
	signature := func(s *model.Snapshot, b Binding) string {
		if b.Sig == nil {
			return ""
		}
		return s.APIs[0].Spell(s.APIs[0].Canonical(&model.Type{Kind: model.KindFunc, Sig: b.Sig}), "")
	}
	current := map[string][]Binding{}
	for _, b := range now {
		current[b.Entry.Name] = append(current[b.Entry.Name], b)
	}
	reached, kept := []string{}, map[string]bool{}
	for _, old := range was {
		reached = append(reached, old.Exports...)
		name := old.Entry.Name
		if slices.ContainsFunc(current[name], func(b Binding) bool { return signature(after, b) == signature(before, old) }) {
			kept[name] = true
		} else {
			reached = append(reached, name)
		}
	}
	return slices.DeleteFunc(model.Diff(before, after, reached), func(c model.Change) bool {
		return c.Kind == model.ChangeRename && kept[c.Name]
	})
}
