package table

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/symgen/symgen/model"
)

// reportUnknownMacros reports each macro whose calls all look like entries, and proposes a dialect for it.
// anyEntries says that some target has an entry.
func (s *scanner) reportUnknownMacros(anyEntries bool) {
	const most = 100
	var order []string
	calls := map[string][]*site{}
	for _, call := range s.unknown {
		macro := call.macro
		if call.list != nil {
			macro = call.list.name
		} else if s.lists.byName[macro] != nil || isKeyword(macro) || isAttribute(macro) {
			continue
		}
		if call.pos.File != s.table.name && !s.holdsEntries[call.pos.File] && anyEntries {
			continue
		}
		if calls[macro] == nil {
			order = append(order, macro)
		}
		if !slices.Contains(calls[macro][:min(len(calls[macro]), 1)], call) {
			calls[macro] = append(calls[macro], call)
		}
	}
	known := slices.Sorted(maps.Keys(s.dialects))
	for _, macro := range order[:min(len(order), most)] {
		roles, near := inferRoles(calls[macro]), model.Nearest(macro, known)
		if roles == nil && near == "" {
			continue
		}
		severity, advice := model.Warning, ""
		if near != "" {
			advice = fmt.Sprintf("; did you mean %s?", near)
			if roles == nil {
				roles = s.dialects[near].Args
			}
		}
		if near != "" || !anyEntries {
			severity = model.Error
		}
		s.diags.Add(severity, model.CodeUnknownMacro, calls[macro][0].pos, macro,
			"%s looks like an entry, but is in no known dialect; to bind its entries, add --macro '%s'%s",
			macro, pattern(macro, roles), advice)
	}
}

// shape is what an argument looks like.
type shape int

const (
	shapeOther  shape = iota
	shapeWord         // a name, or a typedef's
	shapeType         // surely a type
	shapeString       // a name in quotes
	shapeNumber
	shapeList // (...) or WORD(...)
)

func shapeOf(arg tokens) shape {
	_, notNumber := readNumber(arg)
	switch {
	case len(arg) == 0:
		return shapeOther
	case notNumber == nil:
		return shapeNumber
	case len(arg) == 1 && arg[0].isWord() && !isKeyword(arg[0].text):
		return shapeWord
	case len(arg) == 1 && model.IsIdentifier(strings.Trim(arg[0].text, `"`)) && arg[0].text[0] == '"':
		return shapeString
	case isWrapped(arg) && arg.at(0) != "sizeof" || arg.at(0) == "(" && arg.closing(0) == len(arg)-1:
		return shapeList
	case slices.ContainsFunc(arg, func(t token) bool {
		return !isWordByte(t.text[0]) && !slices.Contains([]string{"*", "(", ")", "[", "]", ",", ".", "..."}, t.text)
	}):
		return shapeOther
	default:
		return shapeType
	}
}

// column describes one argument over all calls of a macro that have it.
type column struct {
	shapes map[shape]int
	texts  map[string]bool
	// lower says that one has a small letter, as a function's name has, and typeLike that one ends in _t.
	lower, typeLike bool
}

func (c column) all(s shape, calls int) bool { return c.shapes[s] == calls }

func columnsOf(calls []*site) (columns []column, ragged bool) {
	for i, call := range calls {
		args := call.args.split()
		ragged = ragged || i > 0 && len(args) != len(columns)
		for at, arg := range args {
			if at == len(columns) {
				columns = append(columns, column{shapes: map[shape]int{}, texts: map[string]bool{}})
			}
			c, text := &columns[at], arg.String()
			c.shapes[shapeOf(arg)]++
			c.texts[text] = true
			c.lower = c.lower || text != strings.ToUpper(text)
			c.typeLike = c.typeLike || strings.HasSuffix(text, "_t")
		}
	}
	return columns, ragged
}

// nameColumn picks the words that differ most from call to call. Before a list of parameters a tie goes to the last,
// as in C; else to the first.
func nameColumn(columns []column, calls, listAt int) int {
	best := -1
	for i, c := range columns {
		if i == listAt {
			break
		}
		if !c.all(shapeWord, calls) || !c.lower || c.typeLike {
			continue
		}
		if best < 0 || len(c.texts) > len(columns[best].texts) || len(c.texts) == len(columns[best].texts) && listAt >= 0 {
			best = i
		}
	}
	if best < 0 {
		return slices.IndexFunc(columns, func(c column) bool { return c.all(shapeString, calls) && len(columns) > 1 })
	}
	return best
}

// inferRoles returns the arguments' likely roles, or nil if the calls do not look like entries.
func inferRoles(calls []*site) []model.ArgRole {
	n := len(calls)
	columns, ragged := columnsOf(calls)
	listAt := slices.IndexFunc(columns, func(c column) bool { return c.all(shapeList, n) })
	nameAt := nameColumn(columns, n, listAt)
	if nameAt < 0 || slices.ContainsFunc(columns, func(c column) bool { return c.shapes[shapeOther] == n }) {
		return nil
	}
	var roles []model.ArgRole
	for i, c := range columns {
		role := model.ArgIgnored
		isType := c.shapes[shapeType] > 0 || c.shapes[shapeWord] > 0 && c.lower
		switch {
		case i == nameAt:
			role = model.ArgName
		case i == listAt:
			role = model.ArgParams
		case c.all(shapeNumber, n):
			role = model.ArgVersion
		case c.all(shapeString, n):
			role = model.ArgSymbol
		case isType && (i < nameAt || i < listAt):
			role = model.ArgResult
		case i > nameAt && listAt < 0 && (isType || ragged):
			return append(roles, model.ArgParamsRest)
		}
		if slices.Contains(roles, role) {
			role = model.ArgIgnored
		}
		roles = append(roles, role)
	}
	if listAt < 0 && slices.Contains(roles, model.ArgResult) {
		return append(roles, model.ArgParamsRest)
	}
	return roles
}
