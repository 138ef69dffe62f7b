package cfront

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/symgen/symgen/model"
)

// What scrubbing writes into a file. The first lines tell the run which file cc has entered, and are not counted in
// positions.
const (
	enterLine = "#pragma enter\n#line 1\n"
	leaveLine = "\n\n#pragma leave\n"
	// pragmaMark replaces _Pragma and the pragmas that reach the model, which thus keep their place among the tokens.
	pragmaMark    = "_PRAGMA"
	includePragma = "including"
	// rootMark goes before an absolute path, since cc joins every included name to a folder.
	rootMark = "<root>/"
)

// lexeme is a word, a literal or one other byte of a file.
type lexeme struct {
	text      string
	line, col int
}

// scrubber prepares a file for cc, and keeps each token's line and column. It removes comments, which are most of an
// SDK's bytes, and what cc trips over even under #if 0. It notes includes, macros and comments, and enforces the limits
// that cc would overflow its stack on.
type scrubber struct {
	file *file
	text string
	out  bytes.Buffer

	at, line, lineStart int
	// copied is how much of text is accounted for in out.
	copied int
	// words holds the logical line so far, which starts at lineOut in out.
	words   []lexeme
	lineOut int

	lastWord string
	elements elements
	// included is what the line's #include names.
	included Include
	// conditions holds where each open #if stands.
	conditions []model.Pos
	// codeLines counts the lines that hold more than comments.
	codeLines int
	// onLine, if set, is given each logical line, and nothing is noted of it.
	onLine func([]lexeme)
}

func scrub(f *file, text []byte) { (&scrubber{file: f, text: string(text), line: 1}).run() }

func (s *scrubber) run() {
	f := s.file
	s.out.WriteString(enterLine)
	s.lineOut = s.out.Len()
	for s.at < len(s.text) {
		if s.step(); f.tokens+len(s.words) > MaxTokens {
			failTooManyTokens(s.pos(s.here(0)))
		}
	}
	if s.endLine(); len(s.conditions) > 0 {
		fail(Truncated, s.conditions[len(s.conditions)-1], "this #if is never closed")
	}
	s.out.WriteString(leaveLine)
	f.code = s.out.Bytes()
}

func (s *scrubber) pos(l lexeme) model.Pos {
	return model.Pos{File: s.file.name, Line: l.line, Col: l.col}
}

func (s *scrubber) here(n int) lexeme {
	return lexeme{s.text[s.at : s.at+n], s.line, s.at - s.lineStart + 1}
}

// advance moves over n bytes.
func (s *scrubber) advance(n int) {
	passed := s.text[s.at : s.at+n]
	if last := strings.LastIndexByte(passed, '\n'); last >= 0 {
		s.line += strings.Count(passed, "\n")
		s.lineStart = s.at + last + 1
	}
	s.at += n
}

// replace moves over n bytes, and writes other text for them.
func (s *scrubber) replace(n int, with string) {
	s.out.WriteString(s.text[s.copied:s.at])
	s.out.WriteString(with)
	s.advance(n)
	s.copied = s.at
}

func (s *scrubber) step() {
	rest := s.text[s.at:]
	switch c := rest[0]; {
	case c == '\n':
		s.endLine()
		s.replace(1, "\n")
		s.lineOut = s.out.Len()
	case c <= ' ':
		s.at++
	case c == '\\' && continuation(rest) > 0:
		s.replace(continuation(rest), "\\\n")
	case oddSpace(rest) > 0:
		s.replace(oddSpace(rest), strings.Repeat(" ", oddSpace(rest)))
	case strings.HasPrefix(rest, ",##"):
		// cc knows gcc's rule for this paste only with a space in it.
		s.words = append(s.words, s.here(1))
		s.replace(1, ", ")
	case strings.HasPrefix(rest, "/*"):
		s.blockComment(rest)
	case strings.HasPrefix(rest, "//"):
		s.lineComment(rest)
	case (c == '<' || c == '"') && len(s.words) == 2 && strings.HasPrefix(s.directive(), "include"):
		s.headerName(rest)
	case c == '"' || c == '\'':
		s.literal(rest)
	case isWordByte(c):
		s.word(rest)
	case s.dropsElement(1):
	default:
		s.words = append(s.words, s.here(1))
		s.at++
	}
}

// dropsElement blanks the next n bytes if they are a token that a long initializer can do without.
func (s *scrubber) dropsElement(n int) bool {
	inDirective := len(s.words) > 0 && s.words[0].text == "#"
	if inDirective || !s.elements.drops(s.text[s.at:s.at+n]) {
		return false
	}
	s.replace(n, strings.Repeat(" ", n))
	return true
}

// directive returns the name of the directive that the line holds, if it holds one.
func (s *scrubber) directive() string {
	if len(s.words) < 2 || s.words[0].text != "#" {
		return ""
	}
	return s.words[1].text
}

func (s *scrubber) word(rest string) {
	n := wordLength(rest)
	if s.dropsElement(n) {
		return
	}
	s.words = append(s.words, s.here(n))
	switch word, isDirective := rest[:n], len(s.words) == 2 && s.directive() != ""; {
	case isDigit(word[0]) && strings.Contains(word, "'"):
		s.replace(n, fmt.Sprintf("%-*s", n, strings.ReplaceAll(word, "'", "")))
	case strings.HasSuffix(word, "R") && rawLength(rest) != 0:
		s.rawString(rest)
	case s.followsCommaPaste(word):
		s.replace(n, "__VA_ARGS__") // cc knows gcc's rule only by this name.
	case word == "_Pragma":
		s.replace(n, pragmaMark)
	case isDirective && word == "elifdef":
		s.replace(n, "elif defined")
	case isDirective && word == "elifndef":
		s.replace(n, "elif !defined")
	default:
		s.at += n
	}
}

// rawString leaves only a name that is no constant, since cc cannot read a raw string.
func (s *scrubber) rawString(rest string) {
	if rawLength(rest) < 0 {
		fail(Invalid, s.pos(s.here(0)), "this raw string is never closed")
	}
	raw := rest[:rawLength(rest)]
	s.replace(len(raw), "R"+strings.Repeat("\\\n", strings.Count(raw, "\n"))+strings.Repeat(" ", len(raw)-1-max(0, strings.LastIndexByte(raw, '\n'))))
}

// followsCommaPaste reports whether the latest word is a macro's named variadic parameter, as in ", ## args".
func (s *scrubber) followsCommaPaste(word string) bool {
	n := len(s.words)
	if n < 4 || s.words[n-2].text != "#" || s.words[n-3].text != "#" || s.words[n-4].text != "," {
		return false
	}
	dots := slices.IndexFunc(s.words, func(l lexeme) bool { return l.text == "." })
	return dots > 0 && s.words[dots-1].text == word
}

func (s *scrubber) literal(rest string) {
	for n := 1; n < len(rest) && rest[n] != '\n'; n++ {
		switch rest[n] {
		case '\\':
			n++
		case rest[0]:
			s.words = append(s.words, s.here(n+1))
			s.advance(n + 1)
			return
		}
	}
	// A lone quote is fine in skipped text and in #error. In code, its stand-in is as much of an error.
	s.words = append(s.words, s.here(1))
	s.replace(1, "`")
}

func (s *scrubber) headerName(rest string) {
	closer := `"`
	if rest[0] == '<' {
		closer = ">"
	}
	line, _, _ := strings.Cut(rest[1:], "\n")
	name, _, closed := strings.Cut(line, closer)
	s.words = append(s.words, s.here(1))
	if !closed {
		s.replace(1, "`")
		return
	}
	name = strings.ReplaceAll(name, `\`, "/")
	s.included = Include{Name: name, Angled: closer == ">"}
	if isAbsolute(name) {
		s.replace(len(name)+2, `"`+rootMark+name+`"`)
	} else {
		s.replace(len(name)+2, rest[:1]+name+closer)
	}
}

// announceInclude puts a pragma before an #include, which tells the run which directive the next file comes by.
func (s *scrubber) announceInclude() {
	directive, first := string(s.out.Bytes()[s.lineOut:]), s.words[2]
	s.included.Pos = s.pos(first)
	s.out.Truncate(s.lineOut)
	fmt.Fprintf(&s.out, "#pragma %s %d\n", includePragma, len(s.file.includes))
	s.file.includes, s.included = append(s.file.includes, s.included), Include{}
	directive = fmt.Sprintf("#line %d\n%s", s.line-strings.Count(directive, "\n"), directive)
	if isWordByte(first.text[0]) {
		// cc would give up at a macro that is not defined. It counts as a file that is not found.
		directive = fmt.Sprintf("#ifndef %s\n#include \"%[1]s\"\n#else\n%s\n#endif\n#line %d", first.text, directive, s.line+1)
	}
	s.out.WriteString(directive)
}

func (s *scrubber) blockComment(rest string) {
	end := strings.Index(rest[2:], "*/")
	if end < 0 {
		fail(Invalid, s.pos(s.here(0)), "this comment is never closed")
	}
	text := rest[:end+4]
	s.noteComment(text)
	lines, lastLine := strings.Count(text, "\n"), text[strings.LastIndexByte(text, '\n')+1:]
	if lines == 0 {
		s.replace(len(text), strings.Repeat(" ", len(text)))
		return
	}
	// It stays a comment, so that a directive goes on after it.
	s.replace(len(text), "/*"+strings.Repeat("\n", lines)+strings.Repeat(" ", len(lastLine)-2)+"*/")
}

func (s *scrubber) lineComment(rest string) {
	n := 2
	for n < len(rest) && rest[n] != '\n' {
		n += max(1, continuation(rest[n:]))
	}
	s.noteComment(rest[:n])
	s.replace(n, "/*"+strings.Repeat("\n", strings.Count(rest[:n], "\n"))+"*/")
}

func (s *scrubber) noteComment(text string) {
	c := comment{text: text, line: s.line, col: s.here(0).col, endLine: s.line + strings.Count(text, "\n")}
	c.afterCode = len(s.words) > 0
	s.file.comments = append(s.file.comments, c)
}

func (s *scrubber) endLine() {
	if s.replace(0, ""); len(s.words) == 0 {
		return
	}
	s.watchGuard()
	switch directive := s.directive(); {
	case s.onLine != nil:
		s.onLine(s.words)
	case directive == "":
		s.noteCalls()
	case directive == "define" && len(s.words) > 2:
		s.file.macros = append(s.file.macros, newDefinition(s.words[2:], s.pos(s.words[2])))
	case directive == "endif":
		s.conditions = s.conditions[:max(0, len(s.conditions)-1)]
	case directive == "pragma":
		s.pragma()
	case directive == "line":
		s.rewriteLine("")
	case strings.HasPrefix(directive, "if"):
		if s.conditions = append(s.conditions, s.pos(s.words[0])); len(s.conditions) > MaxNesting {
			fail(OverLimit, s.pos(s.words[0]), "#if is nested deeper than the limit of %d", MaxNesting)
		}
		fallthrough
	default:
		if len(s.words) > MaxChain {
			fail(OverLimit, s.pos(s.words[MaxChain]), "this directive is longer than the limit of %d tokens", MaxChain)
		}
		s.file.conditions = append(s.file.conditions, newDefinition(append([]lexeme{{col: -1}}, s.words[2:]...), s.pos(s.words[0])))
	}
	switch directive := s.directive(); {
	case directive == "if" || strings.HasPrefix(directive, "elif"):
		// cc gives no position to a fault at a condition's end, but allows this token there.
		s.out.WriteString(" #")
	case strings.HasPrefix(directive, "include") && len(s.words) > 2:
		s.announceInclude()
	}
	s.file.tokens += len(s.words)
	s.words = s.words[:0]
}

// watchGuard finds an include guard: a macro that the first line tests and the second defines, around all the rest.
func (s *scrubber) watchGuard() {
	if s.directive() == "pragma" {
		return
	}
	s.codeLines++
	switch rest := s.words[min(2, len(s.words)):]; {
	case s.codeLines == 1 && len(rest) > 0 && (s.directive() == "ifndef" || s.directive() == "if" && rest[0].text == "!"):
		for _, word := range rest {
			if isWordByte(word.text[0]) {
				s.file.guard = word.text
			}
		}
	case len(s.conditions) == 0,
		s.codeLines == 2 && (s.directive() != "define" || len(rest) > 1 && rest[1].text != "1"):
		s.file.guard = ""
	}
}

func (s *scrubber) noteCalls() {
	for _, word := range s.words {
		if s.file.calls.add(s.lastWord, word); s.file.calls.tooDeep {
			failNesting(s.pos(word))
		}
		s.lastWord = word.text
	}
}

func failTooManyTokens(pos model.Pos) {
	fail(OverLimit, pos, "the input has more tokens than the limit of %d", MaxTokens)
}

func failNesting(pos model.Pos) {
	fail(OverLimit, pos, "brackets are nested deeper than the limit of %d", MaxNesting)
}

func (s *scrubber) pragma() {
	var words []string
	for _, word := range s.words[2:] {
		words = append(words, word.text)
	}
	switch name, rest, _ := strings.Cut(strings.Join(words, " "), " "); name {
	case "once", "push_macro", "pop_macro", featurePragma:
	case "pack":
		s.rewriteLine(pragmaMark + "(" + strconv.Quote(name+rest) + ")")
	case renamePragma: // Macros are expanded in this one.
		s.rewriteLine(pragmaMark + "(" + strconv.Quote(name) + " " + rest + ")")
	default:
		s.rewriteLine("")
	}
}

// rewriteLine replaces the logical line, and keeps the numbers of the lines after it.
func (s *scrubber) rewriteLine(with string) {
	lines := bytes.Count(s.out.Bytes()[s.lineOut:], []byte("\n"))
	s.out.Truncate(s.lineOut)
	s.out.WriteString(with + strings.Repeat("\n", lines))
}
