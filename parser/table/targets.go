package table

import (
	"slices"
	"strings"
	"sync"

	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/internal/cfront"
)

// targetMacros holds the predefined macros that are not the same on all targets.
var targetMacros = sync.OnceValue(func() map[string]bool {
	targetsOf := map[string]int{}
	for _, target := range model.Targets {
		for _, line := range slices.Compact(slices.Sorted(strings.Lines(cfront.Predefined(target)))) {
			targetsOf[line]++
		}
	}
	names := map[string]bool{}
	for line, count := range targetsOf {
		if words := strings.Fields(line); count < len(model.Targets) && len(words) > 1 && words[0] == "#define" {
			names[words[1]] = true
		}
	}
	return names
})

// yieldIfRefused lets a target that an #error rules out go by the others, which have none.
func (s *scanner) yieldIfRefused() {
	if s.refusal != nil {
		s.table.refused, s.table.entries, s.diags = true, nil, nil
		s.diags.Add(model.Warning, model.CodeInput, s.refusal.Pos, "", "%s, so %s gets the other targets' entries", s.refusal.Message, s.target)
	}
}

// findings gathers the diagnostics of several targets. Those of a later one name it, unless they have been made before.
type findings struct {
	diags model.Diagnostics
	seen  map[model.Diagnostic]bool
}

func (f *findings) add(target model.Target, diags model.Diagnostics) {
	isFirst := f.seen == nil
	if isFirst {
		f.seen = map[model.Diagnostic]bool{}
	}
	for _, d := range diags {
		if f.seen[d] {
			continue
		}
		if f.seen[d] = true; !isFirst && !strings.Contains(d.Message, string(target)) {
			d.Message = "on " + string(target) + ": " + d.Message
		}
		f.diags = append(f.diags, d)
	}
}
