package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/internal/cfront"
)

// list is a macro whose body is only calls: of its parameters, of dialects' macros, or of other lists.
type list struct {
	name string
	// params is nil for a macro with no brackets.
	params []string
	body   tokens
	// calls are the indexes in body of the calls' names.
	calls []int
}

// slot is a parameter of a list.
type slot struct {
	list  string
	index int
}

type listSet struct {
	all    []*list
	byName map[string][]*list
	// applied has the dialect whose macro is given for a list's parameter.
	applied map[slot]*model.Dialect
}

// parseList returns the macro that a #define makes, if its body is only calls and lone words.
func parseList(line tokens) *list {
	if cfront.Directive(line) != "define" || len(line) < 4 {
		return nil
	}
	l := &list{name: line[2].Text, body: line[3:]}
	if line[3].Text == "(" && line[3].Pos.Line == line[2].Pos.Line && line[3].Pos.Col == line[2].Pos.Col+len(l.name) {
		end := line.closing(3)
		if end == len(line) {
			return nil
		}
		l.params, l.body = []string{}, line[end+1:]
		for _, param := range line[4:end].split() {
			l.params = append(l.params, param.String())
		}
	}
	for i := 0; i < len(l.body); i++ {
		switch t := l.body[i]; {
		case t.IsWord() && l.body.at(i+1) == "(":
			l.calls, i = append(l.calls, i), l.body.closing(i+1)
		case t.IsWord():
			l.calls = append(l.calls, i)
		case t.Text != ";" && t.Text != ",":
			return nil
		}
	}
	return l
}

// args returns the arguments of the call at index at of the body.
func (l *list) args(at int) []tokens {
	if l.body.at(at+1) != "(" {
		return nil
	}
	return l.body[at+2 : l.body.closing(at+1)].split()
}

// namesSymbol reports whether a call has a name of its own, as a list's entries have. A wrapper's comes from outside.
func (l *list) namesSymbol(at int, d *model.Dialect) bool {
	isOwn := func(t cfront.Token) bool { return t.Text != "__VA_ARGS__" && !slices.Contains(l.params, t.Text) }
	for i, arg := range l.args(at) {
		if d != nil && roleAt(d, i) != model.ArgName {
			continue
		}
		if len(arg) == 1 && (arg[0].IsWord() || arg[0].Text[0] == '"') && !isKeyword(arg[0].Text) && isOwn(arg[0]) {
			return true
		}
	}
	return false
}

// findLists records a file's lists, works out their dialects, and marks their entries.
func (s *scanner) findLists(lines []tokens) {
	var candidates, found []*list
	for _, line := range lines {
		if l := parseList(line); l != nil && len(l.calls) > 0 && len(l.params) <= maxParams {
			candidates = append(candidates, l)
		}
	}
	// A list of lists shows as one only after its parts have.
	for range maxNesting / 10 {
		candidates = slices.DeleteFunc(candidates, func(l *list) bool {
			if !s.isList(l) {
				return false
			}
			found, s.lists.byName[l.name] = append(found, l), append(s.lists.byName[l.name], l)
			return true
		})
	}
	s.lists.all = append(s.lists.all, found...)
	for _, line := range lines {
		s.noteApplications(line)
	}
	for range maxNesting / 10 {
		for _, l := range found {
			s.passOnDialects(l)
		}
	}
	for _, l := range found {
		for _, at := range l.calls {
			if name := l.body[at].Text; s.lists.byName[name] == nil && l.body.at(at+1) == "(" {
				if d := s.dialectIn(l, name); d != nil || slices.Contains(l.params, name) {
					s.markCall(l.body[at:], d, l)
				}
			}
		}
	}
}

func (s *scanner) isList(l *list) bool {
	return slices.ContainsFunc(l.calls, func(at int) bool {
		name := l.body[at].Text
		if parts := s.lists.byName[name]; parts != nil && name != l.name {
			// It hands on its own parameter, or the parts need none. Else it only applies a list.
			return parts[0].params == nil || slices.ContainsFunc(l.args(at), func(arg tokens) bool {
				return slices.Contains(l.params, arg.String())
			})
		}
		if slices.Contains(l.params, name) {
			return l.namesSymbol(at, nil)
		}
		return s.dialects[name] != nil && s.dialects[l.name] == nil && l.namesSymbol(at, s.dialects[name])
	})
}

// noteApplications records each WORD(MACRO) on a line, where MACRO is a dialect's. WORD may prove to be a list later.
func (s *scanner) noteApplications(line tokens) {
	const longest = 16
	for i := range line {
		if line.at(i+1) != "(" || !line[i].IsWord() || cfront.Directive(line) == "define" && i == 2 {
			continue
		}
		call := line[i+1 : min(len(line), i+1+longest)]
		for index, arg := range call[1:call.closing(0)].split() {
			if at := (slot{line[i].Text, index}); len(arg) == 1 && s.lists.applied[at] == nil && s.dialects[arg[0].Text] != nil {
				s.lists.applied[at] = s.dialects[arg[0].Text]
			}
		}
	}
}

func (s *scanner) passOnDialects(l *list) {
	for _, at := range l.calls {
		if name := l.body[at].Text; s.lists.byName[name] != nil {
			for index, arg := range l.args(at) {
				if part := (slot{name, index}); s.lists.applied[part] == nil && slices.Contains(l.params, arg.String()) {
					s.lists.applied[part] = s.dialectIn(l, arg.String())
				}
			}
		}
	}
}

// dialectIn returns the dialect of what a list's body calls by that name, or nil.
func (s *scanner) dialectIn(l *list, name string) *model.Dialect {
	index := slices.Index(l.params, name)
	switch {
	case index < 0:
		return s.dialects[name]
	case s.lists.applied[slot{l.name, index}] != nil:
		return s.lists.applied[slot{l.name, index}]
	case s.dialects[name] != nil:
		return s.dialects[name]
	default:
		return s.dialects[l.name]
	}
}

// applyLists returns text that calls each list that is no part of another, since a table need not do that itself.
func (s *scanner) applyLists() string {
	done := map[string]bool{}
	for _, l := range s.lists.all {
		for _, at := range l.calls {
			done[l.body[at].Text] = true
		}
	}
	var text strings.Builder
	for _, l := range s.lists.all {
		if done[l.name] {
			continue
		}
		done[l.name] = true
		args := ""
		if l.params != nil {
			args = "(" + strings.ReplaceAll(strings.Join(l.params, ","), "...", "") + ")"
		}
		fmt.Fprintf(&text, "#ifdef %s\n;%[1]s%s\n#endif\n", l.name, args)
	}
	return text.String()
}
