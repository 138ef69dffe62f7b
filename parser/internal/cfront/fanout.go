package cfront

import (
	"slices"

	"github.com/symgen/symgen/model"
)

// cc's limit on expansion counts tokens, but # and ## can double the length of one token at each step. So before cc
// reads a file, the number of copies that macros make of an argument is worked out from their definitions. So is
// the number of brackets that they leave open, since cc recurses over those in #if before anything can count them.

// argument is an argument of what may be a macro's call, as it is written.
type argument struct {
	callee string
	index  int
	// outer is the index of the argument that the call stands in, or -1.
	outer     int
	line, col int
}

// calls holds the arguments written in a macro's body, or in a file's code.
type calls struct {
	args []argument
	// open holds, for each open bracket, the index of the argument in hand.
	open []int
}

func (c *calls) current() int {
	if len(c.open) == 0 {
		return -1
	}
	return c.open[len(c.open)-1]
}

// add takes the next word, given the one before it.
func (c *calls) add(before string, word lexeme) {
	switch {
	case word.text == "(":
		if len(c.open) == MaxNesting {
			failNesting(model.Pos{Line: word.line, Col: word.col})
		}
		c.args = append(c.args, argument{before, 0, c.current(), word.line, word.col})
		c.open = append(c.open, len(c.args)-1)
	case len(c.open) == 0:
	case word.text == ",":
		next := c.args[c.current()]
		next.index++
		c.args = append(c.args, next)
		c.open[len(c.open)-1] = len(c.args) - 1
	case word.text == ")":
		c.open = c.open[:len(c.open)-1]
	}
}

// definition is a #define line, whether it is active or not. An #if line is read as one that has no name.
type definition struct {
	name   string
	pos    model.Pos
	params int
	calls  calls
	uses   []paramUse
	// mentions holds the names in its body.
	mentions []string
}

// paramUse is a parameter in a macro's body.
type paramUse struct {
	param int
	// in is the index of the argument that it stands in, or -1.
	in int
	// copies is 2 after #, whose escapes can double a text, and else 1.
	copies int
}

// newDefinition reads the words after "#define".
func newDefinition(words []lexeme, pos model.Pos) *definition {
	d := &definition{name: words[0].text, pos: pos}
	body, params := words[1:], map[string]int{}
	if len(body) > 0 && body[0].text == "(" && body[0].col == words[0].col+len(d.name) {
		for d.params = 1; len(body) > 0 && body[0].text != ")"; body = body[1:] {
			switch text := body[0].text; {
			case text == ",":
				d.params++
			case text == ".":
				params["__VA_ARGS__"] = d.params - 1
			case text != "(":
				params[text] = d.params - 1
			}
		}
	}
	before := ""
	for i, word := range body {
		d.calls.add(before, word)
		if param, ok := params[word.text]; ok {
			use := paramUse{param, d.calls.current(), 1}
			if before == "#" && (i < 2 || body[i-2].text != "#") {
				use.copies = 2
			}
			d.uses = append(d.uses, use)
		} else if isWordByte(word.text[0]) && !isDigit(word.text[0]) {
			d.mentions = append(d.mentions, word.text)
		}
		before = word.text
	}
	return d
}

// fanout knows the macros of the files that have been entered.
type fanout struct {
	files  []*file
	macros map[string][]*definition
	// copies holds, for a macro, how many copies it makes of each argument.
	copies map[string][]int
	// open holds how many brackets a macro leaves open. It is nil until one does.
	open map[string]int
}

func newFanout() *fanout {
	return &fanout{macros: map[string][]*definition{}, copies: map[string][]int{}}
}

// admit fails if a file's macros or calls, with those of the earlier files, are over a limit.
func (f *fanout) admit(next *file) {
	f.files = append(f.files, next)
	affected := []*file{next}
	for _, d := range next.macros {
		f.macros[d.name] = append(f.macros[d.name], d)
		if len(d.calls.open) > 0 && f.open == nil {
			f.open = map[string]int{}
		}
		if len(d.uses) > 0 || f.open != nil {
			affected = f.files
		}
	}
	if len(affected) > 1 {
		clear(f.copies)
		clear(f.open)
	}
	for _, file := range affected {
		f.copiesIn(file.calls, file.name, 0)
		for _, d := range slices.Concat(file.macros, file.conditions) {
			f.copiesIn(d.calls, file.name, 0)
			f.copiesBy(d.name, 0)
			if f.open != nil {
				f.openIn(d, 0)
			}
		}
	}
}

// openIn returns how many brackets a definition may leave open, at most.
func (f *fanout) openIn(d *definition, depth int) int {
	checkMacroDepth(depth, d.pos)
	open := 0
	for _, name := range d.mentions {
		if _, known := f.open[name]; !known {
			f.open[name] = 0
			for _, inner := range f.macros[name] {
				f.open[name] = max(f.open[name], f.openIn(inner, depth+1))
			}
		}
		open += f.open[name]
	}
	if open > 0 {
		open *= slices.Max(append(f.copiesIn(d.calls, d.pos.File, depth), 1))
	}
	if open += len(d.calls.open); open > MaxChain {
		fail(OverLimit, d.pos, "macros leave more brackets open than the limit of %d", MaxChain)
	}
	return open
}

func checkMacroDepth(depth int, pos model.Pos) {
	if depth > MaxChain {
		fail(OverLimit, pos, "macros are nested deeper than the limit of %d", MaxChain)
	}
}

// copiesIn returns how many copies are made of each of the arguments.
func (f *fanout) copiesIn(c calls, file string, depth int) []int {
	copies := make([]int, len(c.args))
	for i, arg := range c.args {
		copies[i] = 1
		if by := f.copiesBy(arg.callee, depth); by != nil {
			copies[i] = by[min(arg.index, len(by)-1)]
		}
		if arg.outer >= 0 {
			copies[i] *= copies[arg.outer]
		}
		checkCopies(copies[i], model.Pos{File: file, Line: arg.line, Col: arg.col})
	}
	return copies
}

// copiesBy returns how many copies any definition of a name makes of each argument. It is nil for other names.
func (f *fanout) copiesBy(name string, depth int) []int {
	most, known := f.copies[name]
	if known || f.macros[name] == nil {
		return most
	}
	f.copies[name] = nil // a macro does not expand within itself
	for _, d := range f.macros[name] {
		if len(d.uses) == 0 {
			continue
		}
		checkMacroDepth(depth, d.pos)
		inner, copies := f.copiesIn(d.calls, d.pos.File, depth+1), make([]int, d.params)
		for _, use := range d.uses {
			if use.in >= 0 {
				use.copies *= inner[use.in]
			}
			copies[use.param] += use.copies
			checkCopies(copies[use.param], d.pos)
		}
		if most == nil || slices.Max(copies) > slices.Max(most) {
			most = copies
		}
	}
	f.copies[name] = most
	return most
}

func checkCopies(copies int, pos model.Pos) {
	if copies > MaxCopies {
		fail(OverLimit, pos, "macros copy an argument more often than the limit of %d times", MaxCopies)
	}
}
