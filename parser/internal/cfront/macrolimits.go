package cfront

import (
	"slices"

	"github.com/symgen/symgen/model"
)

// macroLimits refuses the uses of macros that cc would not survive. Its own limit on expansion counts tokens, but # and
// ## can double the length of one token at each step, and it recurses over the brackets in an #if before anything can
// count them. So before cc reads a file, the copies that macros make of an argument, and the brackets that they leave
// open, are worked out from their definitions. A macro that is over a limit does no harm unless code names it.
type macroLimits struct {
	files  []*file
	macros map[string][]*definition
	// copies holds, for a macro, how many copies it makes of each argument. The counts stop just past the limit.
	copies map[string][]int
	// open holds how many brackets a macro leaves open. It is nil until one does.
	open map[string]int
	// over tells whether a macro is over a limit, or names one that is. It is nil until one is.
	over map[string]bool
	// named holds the names that the files call, or that their macros and conditions mention.
	named map[string]bool
	// uses holds the names in a file's code and conditions.
	uses map[*file][]Token
}

func newMacroLimits() *macroLimits {
	return &macroLimits{macros: map[string][]*definition{}, copies: map[string][]int{}, named: map[string]bool{}, uses: map[*file][]Token{}}
}

// admit fails if a file's code, or with its macros that of an earlier file, is over a limit.
func (l *macroLimits) admit(next *file) {
	l.files = append(l.files, next)
	affected := []*file{next}
	clear(l.over)
	for _, d := range next.macros {
		// Only a macro that the earlier files know of can change what they do.
		isKnown := l.named[d.name] || l.macros[d.name] != nil
		l.macros[d.name] = append(l.macros[d.name], d)
		if len(d.calls.open) > 0 && l.open == nil {
			l.open = map[string]int{}
		}
		if isKnown && (len(d.uses) > 0 || l.open != nil) {
			affected = l.files
		}
	}
	l.noteNames(next)
	if len(affected) > 1 {
		clear(l.copies)
		clear(l.open)
	}
	for _, file := range affected {
		l.checkCalls(file)
		if l.over == nil && slices.ContainsFunc(file.macros, l.exceeds) {
			l.over = map[string]bool{}
		}
	}
	if l.over != nil {
		for _, file := range l.files {
			l.checkUses(file)
		}
	}
}

func (l *macroLimits) noteNames(f *file) {
	for _, arg := range f.calls.args {
		l.named[arg.callee] = true
	}
	for _, d := range slices.Concat(f.macros, f.conditions) {
		for _, name := range d.mentions {
			l.named[name] = true
		}
	}
}

func (l *macroLimits) checkCalls(f *file) {
	for i, copies := range l.copiesIn(f.calls, 0) {
		if arg := f.calls.args[i]; copies > MaxCopies {
			fail(OverLimit, model.Pos{File: f.name, Line: arg.line, Col: arg.col},
				"macros copy an argument more often than the limit of %d times", MaxCopies)
		}
	}
	if at := slices.IndexFunc(f.conditions, l.exceeds); at >= 0 {
		fail(OverLimit, f.conditions[at].pos, "this directive %s", overMacroLimits)
	}
}

const overMacroLimits = "is over the limit on brackets, or on the copies that macros make of an argument"

func (l *macroLimits) checkUses(f *file) {
	if _, known := l.uses[f]; !known {
		l.uses[f] = namesInCode(f)
	}
	for _, name := range l.uses[f] {
		if l.isOver(name.Text) {
			fail(OverLimit, name.Pos, "the macro %s %s", name.Text, overMacroLimits)
		}
	}
}

// namesInCode returns the first use of each name that a file may expand.
func namesInCode(f *file) (names []Token) {
	seen := map[string]bool{}
	for _, line := range Lines(f.name, f.text) {
		if slices.Contains([]string{"", "if", "elif", "include"}, Directive(line)) {
			names = append(names, slices.DeleteFunc(line, func(t Token) bool {
				repeated := seen[t.Text]
				seen[t.Text] = true
				return repeated || !t.IsName()
			})...)
		}
	}
	return names
}

func (l *macroLimits) isOver(name string) bool {
	over, known := l.over[name]
	if known || l.over == nil {
		return over
	}
	l.over[name] = false // a macro does not expand within itself
	l.over[name] = slices.ContainsFunc(l.macros[name], func(d *definition) bool {
		return l.exceeds(d) || slices.ContainsFunc(d.mentions, l.isOver)
	})
	return l.over[name]
}

// exceeds reports whether a definition is itself over a limit.
func (l *macroLimits) exceeds(d *definition) bool {
	return d.calls.tooDeep || most(l.copiesIn(d.calls, 0)) > MaxCopies || most(l.copiesBy(d.name, 0)) > MaxCopies ||
		l.open != nil && l.openIn(d, 0) > MaxChain
}

func most(copies []int) int { return slices.Max(append(slices.Clip(copies), 1)) }

// openIn returns how many brackets a definition may leave open, at most. The count stops just past the limit.
func (l *macroLimits) openIn(d *definition, depth int) int {
	if depth > MaxChain {
		return MaxChain + 1
	}
	open := 0
	for _, name := range d.mentions {
		if _, known := l.open[name]; !known {
			l.open[name] = 0
			for _, inner := range l.macros[name] {
				l.open[name] = max(l.open[name], l.openIn(inner, depth+1))
			}
		}
		open += l.open[name]
	}
	if open > 0 {
		open *= most(l.copiesIn(d.calls, depth))
	}
	return min(open+len(d.calls.open), MaxChain+1)
}

// copiesIn returns how many copies are made of each of the arguments.
func (l *macroLimits) copiesIn(c calls, depth int) []int {
	copies := make([]int, len(c.args))
	for i, arg := range c.args {
		copies[i] = 1
		if by := l.copiesBy(arg.callee, depth); by != nil {
			copies[i] = by[min(arg.index, len(by)-1)]
		}
		if arg.outer >= 0 {
			copies[i] = min(copies[i]*copies[arg.outer], MaxCopies+1)
		}
	}
	return copies
}

// copiesBy returns how many copies any definition of a name makes of each argument. It is nil for other names.
func (l *macroLimits) copiesBy(name string, depth int) []int {
	worst, known := l.copies[name]
	switch {
	case known || l.macros[name] == nil:
		return worst
	case depth > MaxChain:
		return []int{MaxCopies + 1}
	}
	l.copies[name] = nil // a macro does not expand within itself
	for _, d := range l.macros[name] {
		if len(d.uses) == 0 {
			continue
		}
		inner, copies := l.copiesIn(d.calls, depth+1), make([]int, d.params)
		for _, use := range d.uses {
			if use.in >= 0 {
				use.copies *= inner[use.in]
			}
			copies[use.param] = min(copies[use.param]+use.copies, MaxCopies+1)
		}
		if worst == nil || slices.Max(copies) > slices.Max(worst) {
			worst = copies
		}
	}
	l.copies[name] = worst
	return worst
}
