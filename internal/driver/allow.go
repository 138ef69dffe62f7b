package driver

import (
	"slices"

	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/allow"
)

// Allowed is the findings that an allow file lists. A nil one lists none.
type Allowed struct {
	// Dropped counts the diagnostics that it has removed.
	Dropped int
	rules   []allow.Rule
	used    map[finding]bool
}

type finding struct {
	code    model.Code
	subject string
}

// ReadAllowed reads an allow file.
func ReadAllowed(file string) (*Allowed, model.Diagnostics) {
	rules, diags := allow.ParseFile(file)
	a := &Allowed{rules: rules, used: map[finding]bool{}}
	for _, rule := range rules {
		a.used[finding{rule.Code, rule.Subject}] = false
	}
	return a, diags
}

// Drop parts the diagnostics into those that stay and those that are allowed.
func (a *Allowed) Drop(diags model.Diagnostics) (kept, dropped model.Diagnostics) {
	if a == nil {
		return diags, nil
	}
	kept = slices.DeleteFunc(slices.Clone(diags), func(d model.Diagnostic) bool {
		_, allowed := a.used[finding{d.Code, d.Subject}]
		if allowed {
			a.used[finding{d.Code, d.Subject}], dropped = true, append(dropped, d)
		}
		return allowed
	})
	a.Dropped += len(dropped)
	return kept, dropped
}

// Unused warns of each line that has listed no finding.
func (a *Allowed) Unused() (diags model.Diagnostics) {
	for _, rule := range a.rules {
		if !a.used[finding{rule.Code, rule.Subject}] {
			diags.Add(model.Warning, model.CodeUnusedAllow, rule.Pos, rule.Subject, "%s has no %s finding: remove this line", rule.Subject, rule.Code)
		}
	}
	return diags
}
