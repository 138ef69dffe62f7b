package table

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/symgen/symgen/model"
)

// collector walks the preprocessor's output.
type collector struct {
	*scanner
	output tokens
	// last is the latest site, and pending the latest that may be an unknown macro's, until it gives an entry.
	last, pending *site
	// bodies says, for each brace that is open, whether it is in a function's body.
	bodies []bool
	seen   map[occurrence]bool
	// code is the output without the sites' markers. codeAt maps an index of output to one of code, and definedTo is
	// that after the latest definition.
	code      tokens
	codeAt    []int
	definedTo int
}

// occurrence tells an entry from others. One that is read twice, by a second include or use of a list, is no repeat.
type occurrence struct {
	pos  model.Pos
	text string
}

func (s *scanner) collect(output tokens) {
	c := &collector{scanner: s, output: output, last: &site{pos: model.Pos{File: s.table.name}}, seen: map[occurrence]bool{}}
	for _, t := range output {
		if c.codeAt = append(c.codeAt, len(c.code)); s.siteOf(t) == nil {
			c.code = append(c.code, t)
		}
	}
	previous := ""
	for i := 0; i < len(output) && !s.stopped; i++ {
		t := output[i]
		if call := s.siteOf(t); call != nil && (call.dialect == nil || call.list == nil && s.lists.byName[call.macro] != nil) {
			c.passSite(call, previous)
			continue
		} else if call != nil {
			i = c.readEntry(call.pos, call.dialect, i)
		} else if d := s.dialects[t.text]; d != nil && output.at(i+1) == "(" {
			i = c.readEntry(c.last.pos, d, i)
		} else {
			c.passOther(i, previous)
		}
		previous = output[i].text
	}
	c.passSite(c.last, "(")
	if cut := output.at(len(output) - 1); len(cut) > 2 && slices.ContainsFunc(s.opts.Dialects, func(d model.Dialect) bool {
		return strings.HasPrefix(d.Macro, cut)
	}) {
		s.diags.Errorf(model.CodeInput, c.last.pos, "the table ends in the middle of an entry, at %s", cut)
	}
}

func (c *collector) inBody() bool { return len(c.bodies) > 0 && c.bodies[len(c.bodies)-1] }

func (c *collector) passSite(call *site, previous string) {
	if c.pending != nil {
		c.unknown = append(c.unknown, c.pending)
	}
	c.last, c.pending = call, nil
	if call.dialect == nil && call.args != nil && previous != "(" &&
		(call.list != nil || !c.inBody() && (slices.Contains([]string{"", ";", "{", "}", ")", ","}, previous) || call.pos.Col == 1)) {
		c.pending = call
	}
}

func (c *collector) passOther(i int, previous string) {
	if at := c.codeAt[i]; c.output[i].place != nil && at >= c.definedTo && !c.inBody() {
		c.definedTo = at + c.readDefinition(c.code[at:])
	}
	switch c.output[i].text {
	case "{":
		isBody := previous == ")" || previous == "const" || previous == "noexcept"
		if previous == ")" && c.output.at(i-1) == ")" && c.pending != nil && c.pending.list == nil {
			c.pending = nil // it was a function's head
		}
		c.bodies = append(c.bodies, isBody || c.inBody())
	case "}":
		c.bodies = c.bodies[:max(0, len(c.bodies)-1)]
	case "enum":
		if c.output.at(i+2) == "{" {
			c.table.enumTags[c.output[i+1].text] = true
		}
	case "typedef":
		if !c.inBody() {
			c.readTypedef(c.output[i+1:])
		}
	}
}

// readEntry reads the call whose macro is at index at, and returns the index of its last token.
func (c *collector) readEntry(pos model.Pos, d *model.Dialect, at int) int {
	if c.pending != nil && c.pending.pos != pos && c.lists.byName[c.pending.macro] == nil {
		c.unknown = append(c.unknown, c.pending)
	}
	c.pending, c.holdsEntries[pos.File] = nil, true
	if c.output.at(at+1) != "(" {
		// The macro's name alone is an argument, as in LIST(MACRO); anywhere else the entry has lost its bracket.
		if before := c.output.at(at - 1); before != "(" && before != "," && c.lists.byName[d.Macro] == nil {
			c.faultAt(pos, `%s is not followed by "("`, d.Macro)
		}
		return at
	}
	var args tokens
	for i, depth := at+2, 1; ; i++ {
		if i == len(c.output) || c.output[i].text == ";" || c.isEntryMarker(c.output[i]) || c.dialects[c.output[i].text] != nil {
			c.faultAt(pos, `the entry is cut short: %s( has no closing ")"`, d.Macro)
			return i - 1
		}
		if depth += nesting(c.output[i].text); depth == 0 && c.output[i].text == ")" {
			c.addEntry(pos, d, args)
			return i
		}
		if c.siteOf(c.output[i]) == nil {
			args = append(args, c.output[i])
		}
	}
}

func (c *collector) isNew(pos model.Pos, text string) bool {
	if c.seen[occurrence{pos, text}] {
		return false
	}
	if c.seen[occurrence{pos, text}] = true; len(c.seen) > maxEntries {
		c.stop(pos, "the table has more than the limit of %d entries", maxEntries)
	}
	return !c.stopped
}

func (c *collector) faultAt(pos model.Pos, format string, args ...any) {
	if c.isNew(pos, format) {
		c.diags.Errorf(model.CodeInput, pos, format, args...)
	}
}

func (c *collector) addEntry(pos model.Pos, d *model.Dialect, args tokens) {
	if !c.isNew(pos, d.Macro+args.String()) {
		return
	}
	e := entry{Entry: model.Entry{Pos: pos, Macro: d.Macro, Optional: d.Optional}}
	e.result, _ = lex(d.Returns, maxTypeLen)
	if err := e.fill(d, args); err != nil {
		c.diags.Add(model.Error, model.CodeInput, pos, e.Name, "%v; an entry is written %s", err, pattern(d.Macro, d.Args))
		return
	}
	c.table.entries = append(c.table.entries, e)
}

func pattern(macro string, roles []model.ArgRole) string {
	words := make([]string, len(roles))
	for i, role := range roles {
		words[i] = string(role)
	}
	return macro + "(" + strings.Join(words, ", ") + ")"
}

func (e *entry) fill(d *model.Dialect, all tokens) error {
	args, fixed := all.split(), len(d.Args)
	if slices.Contains(d.Args, model.ArgParamsRest) {
		fixed--
	}
	if len(args) < fixed || len(args) > fixed && fixed == len(d.Args) {
		return fmt.Errorf("the entry has %d arguments, not %d", len(args), fixed)
	}
	if fixed < len(d.Args) {
		e.typed = true
		for _, arg := range args[:fixed] {
			all = all[min(len(all), len(arg)+1):]
		}
		e.params = all
	}
	for i, arg := range args[:fixed] {
		if err := e.fillArg(d.Args[i], arg); err != nil {
			return err
		}
	}
	return nil
}

func (e *entry) fillArg(role model.ArgRole, arg tokens) (err error) {
	switch role {
	case model.ArgName:
		e.Name, err = readName(arg)
	case model.ArgSymbol:
		e.Symbol, err = readName(arg)
	case model.ArgVersion:
		if e.Version, err = readNumber(arg); err != nil {
			return fmt.Errorf("the version %.80q is not a number", arg)
		}
	case model.ArgResult:
		if e.result = arg; len(arg) == 0 {
			return errors.New("the result type is missing")
		}
	case model.ArgParams:
		if isWrapped(arg) {
			arg = arg[1:]
		}
		if arg.at(0) != "(" || arg.closing(0) != len(arg)-1 {
			return fmt.Errorf("the parameters %.80q are not in brackets", arg)
		}
		e.typed, e.params = true, arg[1:len(arg)-1]
	case model.ArgIgnored, model.ArgParamsRest:
	}
	return err
}

func readName(arg tokens) (string, error) {
	name := strings.Trim(arg.at(0), `"`)
	if len(arg) != 1 || !model.IsIdentifier(name) || isKeyword(name) {
		return "", fmt.Errorf("%.80q is not a symbol's name", strings.ReplaceAll(arg.String(), `"`, ""))
	}
	return name, nil
}

// readNumber reads an integer constant, in any number of brackets.
func readNumber(ts tokens) (int64, error) {
	for len(ts) > 2 && ts.at(0) == "(" && ts.at(len(ts)-1) == ")" {
		ts = ts[1 : len(ts)-1]
	}
	n, err := strconv.ParseUint(strings.TrimRight(ts.String(), "uUlL"), 0, 63)
	return int64(n), err
}

// readTypedef records the typedef that ts starts with, for each name that it declares. It is parsed only if an entry needs it.
func (c *collector) readTypedef(ts tokens) {
	var decl tokens
	for i := 0; i < len(ts) && ts[i].text != ";"; i++ {
		switch {
		case len(decl) > maxTypeLen || ts[i].text == "typedef":
			return
		case ts[i].text == "{":
			// Only the braces of a body are kept. A typedef in it is not looked past, so no text is read twice.
			for depth := 1; depth > 0; depth += nesting(ts[i].text) {
				if i++; i == len(ts) || ts[i].text == "typedef" {
					return
				}
			}
			decl = append(decl, token{text: "{}"})
		case c.siteOf(ts[i]) == nil:
			decl = append(decl, ts[i])
		}
	}
	maps.Copy(c.table.typedefs, declaratorsOf(decl))
}

// declaratorsOf maps each name that a typedef declares to its specifiers and declarator. decl has no bodies.
func declaratorsOf(decl tokens) map[string]tokens {
	byName, declarators := map[string]tokens{}, decl.split()
	_, size := cutSpecifiers(declarators[0])
	for i, declarator := range declarators {
		if i > 0 {
			declarator = append(slices.Clip(declarators[0][:size]), declarator...)
		}
		if name := declaredName(declarator[size:]); name != "" {
			byName[name] = declarator
		}
	}
	return byName
}

// declaredName returns the name in a declarator: its last word before any parameters or length.
func declaredName(declarator tokens) (name string) {
	for i := 0; i < len(declarator); i++ {
		switch t := declarator[i]; {
		case isAttribute(t.text):
			i = declarator.closing(i + 1)
		case t.isWord() && !isKeyword(t.text):
			name = t.text
		case t.text == ")" || t.text == "[" || t.text == "(" && name != "" && declarator.at(i+1) != "*":
			return name
		}
	}
	return name
}
