package table

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/symgen/symgen/model"
)

// The words that prepared text gains. The preprocessor passes them on, having no way of its own to tell positions.
const (
	mark         = "__symgen_"
	markSite     = mark + "at"
	markInclude  = mark + "include"
	markPlace    = mark + "place"
	markChain    = mark + "chain"
	markPaste    = mark + "paste"
	markChainEnd = mark + "end"
)

// unit is one reading of a file, prepared for the preprocessor: no comments, nothing that is no token of C, a marker
// before each call, and no definition of a dialect's macro.
type unit struct {
	// path is the file's, and name is what the preprocessor knows it by.
	path, name string
	parent     *unit
	text       strings.Builder
	// origins has an element for each line of text.
	origins    []origin
	hasEntries bool
	// own is true of the table's file, of those with entries, and of what these include in quotes.
	own bool
}

type origin struct {
	start token
	// verb is the directive's, if the line is one.
	verb string
	// guard is the line, if it is a condition around an entry.
	guard tokens
}

// site is a call in a file. It is an entry's if it has a dialect.
type site struct {
	pos     model.Pos
	macro   string
	dialect *model.Dialect
	// args are as written. list is the macro in whose body it stands, if any.
	args tokens
	list *list
}

func (s *scanner) load(path, text string, parent *unit) *unit {
	u := &unit{path: path, name: mark + strconv.Itoa(len(s.units)), parent: parent}
	s.units = append(s.units, u)
	all, unclosed := lex(text, maxTokens-s.tokens)
	s.tokens, s.size = s.tokens+len(all), s.size+len(text)
	if unclosed != nil {
		s.stop(unclosed.in(path), "the comment is never closed")
	} else if s.tokens > maxTokens {
		s.stop(all[len(all)-1].in(path), "the table and its includes have more than the limit of %d tokens", maxTokens)
	}
	s.dependsOnTarget = s.dependsOnTarget || slices.ContainsFunc(all, func(t token) bool { return targetMacros()[t.text] })
	lines := splitLines(all)
	if s.checkNesting(path, lines); s.stopped {
		return u
	}
	if isGuarded(lines) {
		s.once[filepath.Clean(path)] = true
	}
	s.findLists(path, lines)
	// Directives cut the text into runs. A call may span the lines of a run.
	for start := 0; start < len(all); {
		end := start + 1
		for end < len(all) && (!all[end].first || all[start].text != "#" && all[end].text != "#") {
			end++
		}
		if all[start].text != "#" {
			s.markCalls(u, all[start:end])
		}
		start = end
	}
	s.write(u, lines)
	return u
}

func splitLines(all tokens) (lines []tokens) {
	start := 0
	for end := 1; end <= len(all); end++ {
		if end == len(all) || all[end].first {
			lines, start = append(lines, all[start:end:end]), end
		}
	}
	return lines
}

func verb(line tokens) string {
	if line.at(0) == "#" {
		return line.at(1)
	}
	return ""
}

// conditionStep is 1 for a line that opens a conditional, -1 for one that closes it, and else 0.
func conditionStep(line tokens) int {
	switch verb(line) {
	case "if", "ifdef", "ifndef":
		return 1
	case "endif":
		return -1
	}
	return 0
}

// checkNesting refuses what would overflow the preprocessor's stack, which cannot be recovered from.
func (s *scanner) checkNesting(path string, lines []tokens) {
	var conditions []token
	inText := 0
	for _, line := range lines {
		switch v := verb(line); {
		case conditionStep(line) > 0:
			conditions = append(conditions, line[0])
		case len(conditions) == 0 && (v == "endif" || v == "else" || v == "elif"):
			s.stop(line[0].in(path), "#%s has no #if", v)
		case v == "endif":
			conditions = conditions[:len(conditions)-1]
		}
		if len(conditions) > maxNesting || (verb(line) == "if" || verb(line) == "elif") && len(line) > maxDirective {
			s.stop(line[0].in(path), "the condition is nested more than %d deep, or has more than %d tokens", maxNesting, maxDirective)
		}
		depth := &inText
		if line[0].text == "#" {
			depth = new(int)
		}
		for _, t := range line {
			if *depth = max(0, *depth+nesting(t.text)); *depth > maxNesting {
				s.stop(t.in(path), "brackets are nested more than %d deep", maxNesting)
			}
		}
	}
	if len(conditions) > 0 {
		s.stop(conditions[len(conditions)-1].in(path), "the #if has no #endif")
	}
}

// isGuarded reports whether reading a file again would add nothing.
func isGuarded(lines []tokens) bool {
	if slices.ContainsFunc(lines, func(line tokens) bool { return verb(line) == "pragma" && line.at(2) == "once" }) {
		return true
	}
	if len(lines) < 3 || verb(lines[0]) != "ifndef" || verb(lines[1]) != "define" || lines[0].at(2) != lines[1].at(2) {
		return false
	}
	depth := 0
	return slices.IndexFunc(lines, func(line tokens) bool {
		depth += conditionStep(line)
		return depth == 0 || depth == 1 && (verb(line) == "else" || verb(line) == "elif")
	}) == len(lines)-1
}

// markCalls marks each call of a dialect's macro, and each other call that is outside round brackets. A last word
// counts as a call, since it may be all that is left of one.
func (s *scanner) markCalls(u *unit, run tokens) {
	depth := 0
	for i := range run {
		switch name := run[i].text; {
		case name == "(":
			depth++
		case name == ")":
			depth = max(0, depth-1)
		case s.lists.byName[name] == nil && s.dialects[name] != nil:
			u.hasEntries = true
			s.markCall(u.path, run[i:], s.dialects[name], nil)
		case depth == 0 && run[i].isWord() && name != "_Pragma" && (run.at(i+1) == "(" || i == len(run)-1):
			s.markCall(u.path, run[i:], nil, nil)
		}
	}
}

// markCall changes the tokens of the call that ts starts with, in place.
func (s *scanner) markCall(path string, ts tokens, d *model.Dialect, in *list) {
	call := &site{pos: ts[0].in(path), macro: ts[0].text, dialect: d, list: in}
	marker := markSite + strconv.Itoa(len(s.sites))
	s.sites = append(s.sites, call)
	ts = ts[:min(len(ts), maxTypeLen)]
	if end := ts.closing(1); ts.at(1) == "(" && end < len(ts) {
		if d == nil {
			call.args = slices.Clone(ts[2:end:end])
		} else if !slices.ContainsFunc(ts[2:end], func(t token) bool { return s.dialects[t.text] != nil }) {
			protectArgs(ts[2:end].split(), d)
		}
	}
	if d != nil {
		ts[0].text = marker
	} else {
		ts[0].text = marker + " " + ts[0].text
	}
}

// protectArgs keeps the file's macros from changing what is no type: a header may rename the name, or define DECL.
func protectArgs(args []tokens, d *model.Dialect) {
	for i, arg := range args[:min(len(args), len(d.Args))] {
		switch role := d.Args[i]; {
		case (role == model.ArgName || role == model.ArgSymbol) && len(arg) == 1 && arg[0].isWord():
			arg[0].text = `"` + arg[0].text + `"`
		case role == model.ArgParams && isWrapped(arg):
			arg[0].text = ""
		case role == model.ArgIgnored:
			for j := range arg {
				arg[j].text = ""
			}
		}
	}
}

// isWrapped reports whether ts is WORD(...).
func isWrapped(ts tokens) bool {
	return ts.at(1) == "(" && ts[0].isWord() && ts.closing(1) == len(ts)-1
}

func (s *scanner) write(u *unit, lines []tokens) {
	var open [][]int // for each conditional that is open, the lines of its conditions
	u.origins = make([]origin, len(lines))
	for i, line := range lines {
		u.origins[i] = origin{start: line[0], verb: verb(line)}
		switch v := verb(line); {
		case conditionStep(line) > 0:
			open = append(open, []int{i})
		case v == "elif":
			open[len(open)-1] = append(open[len(open)-1], i)
		case v == "endif":
			open = open[:len(open)-1]
		case slices.ContainsFunc(line, s.isEntryMarker):
			for depth, conditions := range open {
				for _, at := range conditions {
					u.origins[at].guard = lines[at]
				}
				open[depth] = nil
			}
		}
		u.text.WriteString(s.rewrite(u, line) + "\n")
	}
	u.text.WriteString("\n")
}

func (s *scanner) isEntryMarker(t token) bool {
	call := s.siteOf(t)
	return call != nil && call.dialect != nil
}

// siteOf returns the site that a token marks, or nil.
func (s *scanner) siteOf(t token) *site {
	if number, ok := strings.CutPrefix(t.text, markSite); ok {
		if n, err := strconv.Atoi(number); err == nil && n < len(s.sites) {
			return s.sites[n]
		}
	}
	return nil
}

func (s *scanner) rewrite(u *unit, line tokens) string {
	if line[0].text != "#" {
		return spell(s.markPlaces(u, line, 0))
	}
	switch name := line.at(2); verb(line) {
	case "if", "ifdef", "ifndef", "elif", "else", "endif", "error":
		return "#" + spell(line[1:])
	case "include", "include_next":
		return s.rewriteInclude(u, line)
	case "undef":
		if s.dialects[name] == nil && s.lists.byName[name] == nil {
			return "#" + spell(line[1:])
		}
	case "pragma":
		if name == "pack" {
			return `__attribute__("` + strings.ReplaceAll(spell(line[2:]), `"`, "") + `")`
		}
	case "define":
		s.defined[name] = true
		if s.dialects[name] == nil || s.lists.byName[name] != nil {
			return "#" + spell(markPastes(withoutOpenBrackets(s.markPlaces(u, line[1:], 2))))
		}
	}
	return ""
}

// withoutOpenBrackets spoils each bracket that a definition leaves open. Macros could else pile up enough of them in a
// condition to overflow the stack.
func withoutOpenBrackets(definition tokens) tokens {
	definition, closers := slices.Clone(definition), 0
	for i, t := range slices.Backward(definition) {
		switch {
		case t.text == ")":
			closers++
		case t.text == "(" && closers > 0:
			closers--
		case t.text == "(":
			definition[i].text = "?"
		}
	}
	return definition
}

// markPastes replaces each ## of a definition by markers for joinPasted, and drops each #.
func markPastes(definition tokens) tokens {
	var marked tokens
	add := func(text string) { marked = append(marked, token{text: text + " ", spaced: true}) }
	for i, t := range definition {
		before, after := definition.at(i-1) == "##" && definition.at(i-2) != ",", definition.at(i+1) == "##" && t.text != ","
		if after && !before {
			add(markChain)
		}
		switch {
		case t.text == "##" && definition.at(i-1) == "," && definition.at(i+1) == "__VA_ARGS__" && definition.at(i+2) != "##":
			add("##")
		case t.text == "##":
			add(markPaste)
		default:
			marked = append(marked, t)
		}
		if before && !after {
			add(markChainEnd)
		}
	}
	return marked
}

// spell writes tokens on one line, with a question mark for each that the preprocessor would refuse or act on.
func spell(ts tokens) string {
	var text strings.Builder
	for i, t := range ts {
		if t.spaced || i > 0 && (ts[i-1].text == "" || ts[i-1].text == "%" || strings.HasPrefix(t.text, mark)) {
			text.WriteByte(' ')
		}
		switch s := t.text; {
		case s == "#" || s == "":
			text.WriteByte(' ')
		case s == "_Pragma":
			text.WriteString("__attribute__")
		case s == "##" || strings.ContainsAny(s, "\n") || !isWordByte(s[0]) && !isPunctuation(s) && !isLiteral(s):
			text.WriteString(" ? ")
		default:
			text.WriteString(s)
		}
	}
	return text.String()
}

func isPunctuation(s string) bool { return strings.IndexByte("()[]{}<>.,;:?!~+-*/%&|^=#", s[0]) >= 0 }

func isLiteral(s string) bool {
	return len(s) > 1 && (s[0] == '"' || s[0] == '\'') && literal(s+"\n") == len(s) && s[len(s)-1] == s[0] && literal(s+s[:1]) == len(s)
}
