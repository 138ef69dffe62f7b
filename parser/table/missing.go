package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/internal/cfront"
)

// reportMissingIncludes warns of the missing files that may change which entries there are. A file that the table
// includes in quotes may be a part of it. Any other counts only if a condition around an entry lacks a macro.
func (s *scanner) reportMissingIncludes(anyEntries bool) {
	const most = 100
	if s.diags.Failed() || !anyEntries {
		return // The errors name the missing files.
	}
	lacked, reported := s.undefinedInConditions(), 0
	for _, inc := range s.table.missing {
		isDirect := inc.pos.File == s.table.name || inc.from.hasEntries
		consequence := lacked
		switch {
		case reported == most || !inc.from.own:
			continue
		case lacked != "":
		case isDirect && !inc.angled && !cfront.MatchesEnd(s.opts.Unneeded, inc.name):
			consequence = "any entries in it are left out"
		default:
			continue
		}
		reported++
		s.diags.Add(model.Warning, model.CodeMissingInclude, inc.pos, inc.name,
			"cannot find %.200q, so %s: give its folder with -I", inc.name, consequence)
	}
}

// undefinedInConditions describes the first macro that a condition around an entry tests and nothing defines, or is "".
func (s *scanner) undefinedInConditions() string {
	for _, u := range s.units {
		for _, o := range u.origins {
			condition := o.guard[min(2, len(o.guard)):]
			// A name with an underscore is the compiler's, and an operator such as __has_include takes no macro.
			if slices.ContainsFunc(condition, func(t token) bool { return strings.HasPrefix(t.text, "__has_") }) {
				continue
			}
			for _, t := range condition {
				if name := t.text; t.isWord() && name[0] != '_' && name != "defined" && !s.defined[name] && s.dialects[name] == nil && !targetMacros()[name] {
					return fmt.Sprintf("%.200s, which decides on entries at %s, counts as undefined", name, o.start.in(u.path))
				}
			}
		}
	}
	return ""
}
