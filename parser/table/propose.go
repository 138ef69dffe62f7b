package table

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/symgen/symgen/model"
)

// Library is what a table is meant to bind.
type Library interface {
	// Declares reports whether it has a function or a variable of that name.
	Declares(name string) bool
	// Binds returns how many of a macro's entries in a table can be bound.
	Binds(t *Table, macro string) int
}

// anyLibrary knows no name, and takes every entry that can be read.
type anyLibrary struct{}

func (anyLibrary) Declares(string) bool { return false }

func (anyLibrary) Binds(t *Table, macro string) int {
	return len(slices.DeleteFunc(t.Entries(), func(e model.Entry) bool { return e.Macro != macro }))
}

// unknownCall is a call in effect that is of no known dialect.
type unknownCall struct {
	*site
	// inCode says that it stands in a function or an expression, where most calls are no entries.
	inCode bool
}

// unknownMacro is a macro whose calls look like entries.
type unknownMacro struct {
	name string
	pos  model.Pos
	callSet
	// near is the known macro that it may be a misspelling of.
	near string
}

// unknownMacros returns the macros whose calls look like entries. anyEntries says that some target has an entry.
func (s *scanner) unknownMacros(library Library, anyEntries bool) (macros []unknownMacro) {
	const most = 1_000
	var order []string
	calls, outsideCode, seen := map[string][]*site{}, map[string]bool{}, map[*site]bool{}
	for _, call := range s.unknown {
		macro := call.macro
		if call.list != nil {
			macro = call.list.name
		} else if s.lists.byName[macro] != nil || isKeyword(macro) {
			continue
		}
		if seen[call.site] || anyEntries && !s.isPart(call.pos.File) {
			continue
		}
		if calls[macro] == nil {
			order = append(order, macro)
		}
		calls[macro], seen[call.site], outsideCode[macro] = append(calls[macro], call.site), true, outsideCode[macro] || !call.inCode
	}
	known := slices.Sorted(maps.Keys(s.dialects))
	has := map[string]bool{}
	for _, e := range s.table.entries {
		has[e.Name] = true
	}
	for _, name := range order[:min(len(order), most)] {
		// Code that names the table's entries only uses them.
		isNew := func(function string) bool { return (outsideCode[name] || !has[function]) && library.Declares(function) }
		macro := unknownMacro{name: name, pos: calls[name][0].pos, callSet: describeCalls(calls[name], isNew)}
		if outsideCode[name] {
			macro.near = model.Nearest(name, known)
		}
		if macro.near != "" || macro.looksLikeEntries() && (outsideCode[name] || 2*macro.known() > macro.count) {
			macros = append(macros, macro)
		}
	}
	return macros
}

// reportUnknownMacros reports the likeliest macros whose calls look like entries, each with a dialect that binds them.
func (s *scanner) reportUnknownMacros(p *proposer, anyEntries bool) {
	const most = 8 // Each costs several readings of the table.
	library := cmp.Or[Library](s.opts.Library, anyLibrary{})
	macros := s.unknownMacros(library, anyEntries)
	slices.SortStableFunc(macros, func(a, b unknownMacro) int { return cmp.Or(len(b.near)-len(a.near), b.known()-a.known()) })
	for _, macro := range macros[:min(len(macros), most)] {
		var advice string
		switch best := p.propose(s, library, macro); {
		case best.bound == 0 && macro.near == "" && !s.isPart(macro.pos.File):
			continue
		case best.bound == 0:
			advice = "; no --macro that symgen tried binds it, so give its library with --lib or --header, or write the pattern yourself"
		case best.bound < best.of:
			advice = fmt.Sprintf("; to bind %d of its %d entries, add --macro '%s'", best.bound, best.of, best.dialect)
		default:
			advice = fmt.Sprintf("; to bind its entries, add --macro '%s'", best.dialect)
		}
		severity := model.Warning
		if macro.near != "" || !anyEntries {
			severity = model.Error
		}
		if macro.near != "" {
			advice += fmt.Sprintf("; did you mean %s?", macro.near)
		}
		s.diags.Add(severity, model.CodeUnknownMacro, macro.pos, macro.name, "%s looks like an entry, but is in no known dialect%s", macro.name, advice)
	}
}

// proposer reads a table again with the dialects that a macro may have.
type proposer struct {
	data  []byte
	opts  Options
	tried map[string]proposal
}

// proposal is a dialect that has been tried, and has bound so many of so many entries.
type proposal struct {
	dialect   model.Dialect
	bound, of int
}

// propose returns the first of the guesses that binds most.
func (p *proposer) propose(s *scanner, library Library, macro unknownMacro) proposal {
	best, known := p.tried[macro.name]
	if known || !macro.looksLikeEntries() {
		return best
	}
	for _, roles := range macro.guesses() {
		opts := p.opts
		opts.Dialects = append([]model.Dialect{{Macro: macro.name, Args: roles}}, opts.Dialects...)
		trial, _ := scan(s.table.name, p.data, opts)
		if bound := library.Binds(trial, macro.name); bound > best.bound {
			best = proposal{opts.Dialects[0], bound, max(macro.count, anyLibrary{}.Binds(trial, macro.name))}
		}
		if best.bound > 0 && best.bound >= best.of {
			break
		}
	}
	p.tried[macro.name] = best
	return best
}
