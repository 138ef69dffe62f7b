package cfront

import (
	"slices"
	"strings"

	"github.com/symgen/symgen/model"
)

// Macro is a macro as it is defined at the end of a unit.
type Macro struct {
	Name         string
	Pos          model.Pos
	FunctionLike bool
	// Body is its text, and Expansion the tokens that its name gives. Their positions are Pos.
	Body, Expansion []Token
	// Problem says why the expansion is not known, if it is not.
	Problem string
}

const tooLarge = "its expansion is over a limit"

// Macros returns the macros that Config.Expand selected and that are defined at the unit's end, in order. The unit must
// have been declared in the scope, and their expansions have a meaning only there.
func (s *Scope) Macros(unit *Unit) []Macro {
	j := joiner{scope: s, parts: map[string]*part{}, budget: MaxJoined}
	for i, macro := range unit.parts {
		j.parts[standIn(i)] = &part{Macro: macro}
	}
	macros := slices.Clone(unit.macros)
	for i := range macros {
		j.join(&macros[i])
	}
	return macros
}

// joiner puts parts in the place of their stand-ins.
type joiner struct {
	scope *Scope
	parts map[string]*part
	// budget is how many more tokens the parts that have no value may add.
	budget int
}

type part struct {
	Macro
	joined bool
}

// part returns what a token stands in for, or nil. Parts are joined as they are needed, so that the budget goes to the
// first macros.
func (j *joiner) part(standIn string) *part {
	p := j.parts[standIn]
	if p == nil || p.joined {
		return p
	}
	p.joined = true
	// What stands in parentheses means the same wherever it is used, so its value can take its place.
	if j.join(&p.Macro); textAt(p.Expansion, 0) == "(" && Closing(p.Expansion, 0) == len(p.Expansion)-1 {
		_ = catch(&p.Pos, func() { // One with no value keeps its tokens.
			j.scope.constants[standIn] = new(j.scope.evaluateTokens(p.Expansion, p.Pos))
			p.Expansion = synthetic(p.Pos, standIn)
		})
	}
	return p
}

func (j *joiner) join(macro *Macro) {
	var joined []Token
	for _, token := range macro.Expansion {
		switch part := j.part(token.Text); {
		case part == nil && strings.Contains(token.Text, partMark):
			macro.Problem = "it quotes or pastes a macro that is nested over a limit"
		case part == nil:
			joined = append(joined, token)
		case part.Problem != "":
			macro.Problem = part.Problem
		case len(joined)+len(part.Expansion) > MaxChain || len(part.Expansion)-1 > j.budget:
			macro.Problem = tooLarge
		default:
			joined, j.budget = append(joined, part.Expansion...), j.budget-max(0, len(part.Expansion)-1)
		}
	}
	if macro.Expansion = joined; macro.Problem != "" {
		macro.Expansion = nil
	}
}
