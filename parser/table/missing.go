package table

import (
	"fmt"
	"maps"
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
	lacked, reported := "", 0
	if name, pos := s.undefinedIn(func(d *directive) bool { return d.around&anEntry != 0 }); name != "" {
		lacked = fmt.Sprintf("%.200s, which decides on entries at %s, counts as undefined", name, pos)
	}
	for _, inc := range s.table.missing {
		consequence := lacked
		switch {
		case reported == most || !s.isOwn(inc.Pos.File):
			continue
		case lacked != "":
		case s.isDirect(inc) && !inc.Angled && !cfront.MatchesEnd(s.opts.Unneeded, inc.Name):
			consequence = "any entries in it are left out"
		default:
			continue
		}
		reported++
		s.diags.Add(model.Warning, model.CodeMissingInclude, inc.Pos, inc.Name,
			"cannot find %.200q, so %s: give its folder with -I", inc.Name, consequence)
	}
}

// undefinedIn returns the first macro that nothing defines and one of the chosen conditions tests, and where; or "".
func (s *scanner) undefinedIn(chosen func(*directive) bool) (string, model.Pos) {
	for _, include := range s.included {
		f := s.files[include.File]
		if f == nil {
			continue
		}
		for _, number := range slices.Sorted(maps.Keys(f.directives)) {
			d := f.directives[number]
			// A name with an underscore is the compiler's, and an operator such as __has_include takes no macro.
			if !chosen(d) || slices.ContainsFunc(d.tokens, func(t cfront.Token) bool { return strings.HasPrefix(t.Text, "__has_") }) {
				continue
			}
			for _, t := range d.tokens[2:] {
				if name := t.Text; t.IsWord() && name[0] != '_' && name != "defined" && !s.defined[name] && !cfront.IsStandardMacro(name) && !targetMacros()[name] {
					return name, d.tokens[0].Pos
				}
			}
		}
	}
	return "", model.Pos{}
}

// whyEmpty returns the end of the message that the table has no entries.
func (s *scanner) whyEmpty() string {
	for _, site := range s.sites {
		if site.dialect != nil && site.list == nil {
			return fmt.Sprintf("; a condition leaves out the one at %s: define its macros with -D%s", site.pos, s.table.blameIncludes())
		}
	}
	if name, pos := s.undefinedIn(func(d *directive) bool { return s.isPart(d.tokens[0].Pos.File) && d.around&aCall != 0 }); name != "" {
		return fmt.Sprintf("; if they are behind the condition at %s, give -D %.200s%s", pos, name, s.table.blameIncludes())
	}
	return s.table.blameIncludes()
}

// blameIncludes returns the end of a message about something that a missing include may have held.
func (t *reading) blameIncludes() string {
	const most = 4
	var names []string
	for _, m := range t.missing {
		if name := fmt.Sprintf("%.200q", m.Name); len(names) < most && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return fmt.Sprintf("; the likely cause is an include that was not found (%s, from %s): give its folder with -I",
		strings.Join(names, ", "), t.missing[0].Pos)
}
