package table

import (
	"slices"
	"strings"

	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/internal/cfront"
)

// collector walks the preprocessor's output.
type collector struct {
	*scanner
	output tokens
	// last is the latest site, and pending the latest that may be an unknown macro's, until it gives an entry.
	last    *site
	pending unknownCall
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
	c := &collector{scanner: s, last: &site{pos: model.Pos{File: s.table.name}}, seen: map[occurrence]bool{}}
	for i, t := range output {
		at := s.siteOf(t)
		if at != nil && at.isDefinition && i+1 < len(output) {
			output[i+1].Pos = at.pos
			continue
		}
		if c.output, c.codeAt = append(c.output, t), append(c.codeAt, len(c.code)); at == nil {
			c.code = append(c.code, t)
		}
	}
	output = c.output
	previous := ""
	for i := 0; i < len(output) && !s.stopped; i++ {
		t := output[i]
		if call := s.siteOf(t); call != nil && (call.dialect == nil || call.list == nil && s.lists.byName[call.macro] != nil) {
			c.passSite(call, previous)
			continue
		} else if call != nil {
			i = c.readEntry(call.pos, call.dialect, i)
		} else if d := s.dialects[t.Text]; d != nil && output.at(i+1) == "(" {
			i = c.readEntry(c.last.pos, d, i)
		} else {
			c.passOther(i, previous)
		}
		previous = output[i].Text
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
	if c.pending.site != nil {
		c.unknown = append(c.unknown, c.pending)
	}
	c.last, c.pending = call, unknownCall{}
	startsStatement := slices.Contains([]string{"", ";", "{", "}", ")", ","}, previous) || call.pos.Col == 1
	if call.dialect == nil && call.args != nil && previous != "(" {
		c.pending = unknownCall{call, call.list == nil && (c.inBody() || !startsStatement)}
	}
}

func (c *collector) passOther(i int, previous string) {
	switch word := c.output[i].Text; {
	case word == "{":
		isBody := previous == ")" || previous == "const" || previous == "noexcept"
		if previous == ")" && c.output.at(i-1) == ")" && c.pending.site != nil && c.pending.list == nil {
			c.pending.inCode = true // It is a function's head, or gives one.
		}
		c.bodies = append(c.bodies, isBody || c.inBody())
	case word == "}":
		c.bodies = c.bodies[:max(0, len(c.bodies)-1)]
	case c.inBody():
	case word == "typedef" || isTagWord(word) && c.codeAt[i] >= c.definedTo:
		c.readDefinition(c.codeAt[i])
	}
}

// readEntry reads the call whose macro is at index at, and returns the index of its last token.
func (c *collector) readEntry(pos model.Pos, d *model.Dialect, at int) int {
	if c.pending.site != nil && c.pending.pos != pos && c.lists.byName[c.pending.macro] == nil {
		c.unknown = append(c.unknown, c.pending)
	}
	c.pending, c.holdsEntries[pos.File] = unknownCall{}, true
	if c.output.at(at+1) != "(" {
		// The macro's name alone is an argument, as in LIST(MACRO); anywhere else the entry has lost its bracket.
		if before := c.output.at(at - 1); before != "(" && before != "," && c.lists.byName[d.Macro] == nil {
			c.faultAt(pos, `%s is not followed by "("`, d.Macro)
		}
		return at
	}
	var args tokens
	for i, depth := at+2, 1; ; i++ {
		if i == len(c.output) || c.output[i].Text == ";" || c.isEntryMarker(c.output[i]) || c.dialects[c.output[i].Text] != nil {
			c.faultAt(pos, `the entry is cut short: %s( has no closing ")"`, d.Macro)
			return i - 1
		}
		if depth += cfront.Nesting(c.output[i].Text); depth == 0 && c.output[i].Text == ")" {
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
		c.stopAtLimit(pos)
	}
	return !c.stopped
}

func (s *scanner) stopAtLimit(pos model.Pos) {
	s.diags.Errorf(model.CodeInput, pos, "the table has more than the limit of %d entries", maxEntries)
	s.stopped = true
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
	e := entry{Entry: model.Entry{Pos: pos, Macro: d.Macro, Optional: d.Optional}, result: tokensOf(d.Returns)}
	if err := e.fill(d, args); err != nil {
		c.diags.Add(model.Error, model.CodeInput, pos, e.Name, "%v; an entry is written %s", err, model.Dialect{Macro: d.Macro, Args: d.Args})
		return
	}
	c.table.entries = append(c.table.entries, e)
}
