package table

import (
	"slices"
	"strings"

	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/internal/cfront"
)

// argKind is what an argument looks like.
type argKind int

const (
	argOther  argKind = iota
	argWord           // a name, or a typedef's
	argType           // surely a type
	argString         // a name in quotes
	argNumber
	argList // (...) or WORD(...)
)

func kindOf(arg tokens) argKind {
	_, notNumber := readNumber(arg)
	switch {
	case len(arg) == 0:
		return argOther
	case notNumber == nil:
		return argNumber
	case len(arg) == 1 && arg[0].IsWord() && !isKeyword(arg[0].Text):
		return argWord
	case len(arg) == 1 && model.IsIdentifier(strings.Trim(arg[0].Text, `"`)) && arg[0].Text[0] == '"':
		return argString
	case arg.isWrapped() && arg.at(0) != "sizeof" || arg.at(0) == "(" && arg.closing(0) == len(arg)-1:
		return argList
	case slices.ContainsFunc(arg, func(t cfront.Token) bool { return !t.IsWord() && strings.Trim(t.Text, "*()[],.:0123456789") != "" }):
		return argOther
	default:
		return argType
	}
}

// column describes one argument over all calls of a macro that have it.
type column struct {
	kinds map[argKind]int
	texts map[string]bool
	// known counts the calls in which it names a function of the library.
	known int
	// lower says that one has a small letter, as a function's name has, and typeLike that one ends in _t.
	lower, typeLike bool
}

// callSet describes all calls of one macro.
type callSet struct {
	count   int
	columns []column
	// ragged says that they differ in the number of their arguments.
	ragged bool
	// listAt is the first column of parameter lists, and nameAt that of the names. Either is -1 if there is none.
	listAt, nameAt int
}

func describeCalls(calls []*site, declares func(name string) bool) callSet {
	set := callSet{count: len(calls)}
	for i, call := range calls {
		args := call.args.split()
		set.ragged = set.ragged || i > 0 && len(args) != len(set.columns)
		for at, arg := range args {
			if at == len(set.columns) {
				set.columns = append(set.columns, column{kinds: map[argKind]int{}, texts: map[string]bool{}})
			}
			c, text, kind := &set.columns[at], arg.String(), kindOf(arg)
			c.kinds[kind]++
			c.texts[text] = true
			c.lower = c.lower || text != strings.ToUpper(text)
			c.typeLike = c.typeLike || strings.HasSuffix(text, "_t")
			if (kind == argWord || kind == argString) && declares(strings.Trim(text, `"`)) {
				c.known++
			}
		}
	}
	set.listAt = slices.IndexFunc(set.columns, func(c column) bool { return set.all(c, argList) })
	set.nameAt = set.nameColumn()
	return set
}

func (set callSet) all(c column, kind argKind) bool { return c.kinds[kind] == set.count }

// known returns how many of the calls name a function of the library.
func (set callSet) known() int {
	if set.nameAt < 0 {
		return 0
	}
	return set.columns[set.nameAt].known
}

// nameColumn picks the first column in which the library knows about as many names as in any. If it knows none, it picks
// the words that differ most from call to call: before a list of parameters a tie goes to the last, as in C.
func (set callSet) nameColumn() int {
	if most := slices.MaxFunc(set.columns, func(a, b column) int { return a.known - b.known }).known; most > 0 {
		return slices.IndexFunc(set.columns, func(c column) bool { return 4*c.known > 3*most })
	}
	best := -1
	for i, c := range set.columns {
		if i == set.listAt {
			break
		}
		if !set.all(c, argWord) || !c.lower || c.typeLike {
			continue
		}
		if best < 0 || len(c.texts) > len(set.columns[best].texts) || len(c.texts) == len(set.columns[best].texts) && set.listAt >= 0 {
			best = i
		}
	}
	if best < 0 {
		return slices.IndexFunc(set.columns, func(c column) bool { return set.all(c, argString) && len(set.columns) > 1 })
	}
	return best
}

// looksLikeEntries reports whether the calls have names, and no argument that is always an expression.
func (set callSet) looksLikeEntries() bool {
	return set.nameAt >= 0 && (set.known() > 0 || !slices.ContainsFunc(set.columns, func(c column) bool { return set.all(c, argOther) }))
}

// guesses returns the roles that the arguments may have, from those that say most to those that take only the names.
func (set callSet) guesses() (all [][]model.ArgRole) {
	add := func(roles []model.ArgRole) {
		if !slices.ContainsFunc(all, func(other []model.ArgRole) bool { return slices.Equal(other, roles) }) {
			all = append(all, roles)
		}
	}
	full := set.likeliest()
	add(full)
	// What looks like a result may be a member's name, and what looks like a first parameter a flag.
	add(without(full, model.ArgResult))
	if last := len(full) - 1; full[last] == model.ArgParamsRest && last < len(set.columns) && set.all(set.columns[last], argWord) {
		add(append(without(full, model.ArgParamsRest), model.ArgParamsRest))
	}
	names := without(full, model.ArgResult, model.ArgParams, model.ArgParamsRest, model.ArgVersion)
	add(endingInRest(names))
	add(endingInRest(without(names, model.ArgSymbol)))
	return all
}

// without returns roles in which some are ignored.
func without(roles []model.ArgRole, dropped ...model.ArgRole) []model.ArgRole {
	roles = slices.Clone(roles)
	for i, role := range roles {
		if slices.Contains(dropped, role) {
			roles[i] = model.ArgIgnored
		}
	}
	return roles
}

// endingInRest replaces the last roles that are ignored by one that takes any number of arguments.
func endingInRest(roles []model.ArgRole) []model.ArgRole {
	end := len(roles)
	for roles[end-1] == model.ArgIgnored {
		end--
	}
	if end == len(roles) {
		return roles
	}
	return append(roles[:end:end], model.ArgIgnoredRest)
}

// likeliest returns the roles that the arguments look like.
func (set callSet) likeliest() (roles []model.ArgRole) {
	hasSymbols := slices.ContainsFunc(set.columns[set.nameAt+1:], func(c column) bool { return set.all(c, argString) })
	for i, c := range set.columns {
		role := model.ArgIgnored
		isType := !hasSymbols && (c.kinds[argType] > 0 || c.kinds[argWord] > 0 && c.lower)
		switch {
		case i == set.nameAt:
			role = model.ArgName
		case i == set.listAt:
			role = model.ArgParams
		case set.all(c, argNumber):
			role = model.ArgVersion
		case set.all(c, argString):
			role = model.ArgSymbol
		case isType && (i < set.nameAt || i < set.listAt):
			role = model.ArgResult
		case i > set.nameAt && set.listAt < 0 && (isType || set.ragged):
			return append(roles, model.ArgParamsRest)
		}
		if slices.Contains(roles, role) {
			role = model.ArgIgnored
		}
		roles = append(roles, role)
	}
	if set.listAt < 0 && slices.Contains(roles, model.ArgResult) {
		return append(roles, model.ArgParamsRest)
	}
	return roles
}
