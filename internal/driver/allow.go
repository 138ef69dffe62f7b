package driver

import (
	"slices"

	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/allow"
)

// finding is what a line of an allow file names.
type finding struct {
	code    model.Code
	subject string
}

// DropAllowed returns the diagnostics without those that an allow file lists, and how many those were. It warns of a
// line that lists none.
func DropAllowed(file string, diags model.Diagnostics) (model.Diagnostics, int) {
	rules, ofFile := allow.ParseFile(file)
	used := map[finding]bool{}
	for _, rule := range rules {
		used[finding{rule.Code, rule.Subject}] = false
	}
	kept := slices.DeleteFunc(slices.Clone(diags), func(d model.Diagnostic) bool {
		_, allowed := used[finding{d.Code, d.Subject}]
		if allowed {
			used[finding{d.Code, d.Subject}] = true
		}
		return allowed
	})
	for _, rule := range rules {
		if !used[finding{rule.Code, rule.Subject}] {
			ofFile.Add(model.Warning, model.CodeUnusedAllow, rule.Pos, rule.Subject,
				"%s has no %s finding: remove this line", rule.Subject, rule.Code)
		}
	}
	return append(kept, ofFile...), len(diags) - len(kept)
}
