package table

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/symgen/symgen/model"
)

// token is a word, a literal, "...", "##" or one other character. Lexing never fails, since any text may surround entries.
type token struct {
	text      string
	line, col int32
	// spaced says that space or a comment comes before it, and first that it starts a line that no backslash continues.
	spaced, first bool
	// pack is the value of #pragma pack at a token of the preprocessor's output, and place where such a token stands if
	// it may start a definition.
	pack  int8
	place *place
}

type tokens []token

func (t token) isWord() bool { return t.text != "" && isWordStart(t.text[0]) }

func (t token) in(file string) model.Pos {
	return model.Pos{File: file, Line: int(t.line), Col: int(t.col)}
}

func isWordStart(c byte) bool { return c == '_' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }

func isWordByte(c byte) bool { return isWordStart(c) || '0' <= c && c <= '9' }

// at returns the text of token i, or "" if there is none.
func (ts tokens) at(i int) string {
	if i < 0 || i >= len(ts) {
		return ""
	}
	return ts[i].text
}

func (ts tokens) String() string {
	var text strings.Builder
	for i, t := range ts {
		if i > 0 && (t.spaced || ts[i-1].isWord() && t.isWord()) {
			text.WriteByte(' ')
		}
		text.WriteString(t.text)
	}
	return text.String()
}

// nesting is 1 for an opening bracket of any kind, -1 for a closing one, and else 0.
func nesting(text string) int {
	switch text {
	case "(", "[", "{":
		return 1
	case ")", "]", "}":
		return -1
	}
	return 0
}

// closing returns the index of the bracket that closes the one at open, or len(ts).
func (ts tokens) closing(open int) int {
	depth := 0
	for i := open; i < len(ts); i++ {
		if depth += nesting(ts[i].text); depth == 0 {
			return i
		}
	}
	return len(ts)
}

// split cuts at the commas that are outside brackets. The parts share memory with ts.
func (ts tokens) split() []tokens {
	var parts []tokens
	depth, start := 0, 0
	for i, t := range ts {
		if depth += nesting(t.text); depth == 0 && t.text == "," {
			parts, start = append(parts, ts[start:i:i]), i+1
		}
	}
	return append(parts, ts[start:len(ts):len(ts)])
}

// lex returns at most limit+1 tokens, and the start of a comment that is never closed.
func lex(text string, limit int) (all tokens, unclosed *token) {
	next := token{line: 1, first: true}
	for at, lineStart := 0, 0; at < len(text) && len(all) <= limit; {
		rest := text[at:]
		next.col = int32(at - lineStart + 1)
		size, isSpace := measure(rest)
		switch {
		case size < 0:
			return all, &next
		case !isSpace:
			next.text = rest[:size]
			all, next = append(all, next), token{line: next.line}
		default:
			next.spaced, next.first = true, next.first || rest[0] == '\n'
		}
		if last := strings.LastIndexByte(rest[:size], '\n'); last >= 0 {
			next.line += int32(strings.Count(rest[:size], "\n"))
			lineStart = at + last + 1
		}
		at += size
	}
	return all, nil
}

// measure returns the length of what text starts with, which is -1 for a comment with no end.
func measure(text string) (size int, isSpace bool) {
	switch c := text[0]; {
	case isWordByte(c):
		for size < len(text) && isWordByte(text[size]) {
			size++
		}
		return size, false
	case strings.HasPrefix(text, "/*"):
		if end := strings.Index(text[2:], "*/"); end >= 0 {
			return end + 4, true
		}
		return -1, true
	case strings.HasPrefix(text, "//"):
		for size < len(text) && text[size] != '\n' {
			size += max(1, continuation(text[size:]))
		}
		return size, true
	case continuation(text) > 0:
		return continuation(text), true
	case c == '"' || c == '\'':
		return literal(text), false
	case strings.HasPrefix(text, "..."):
		return 3, false
	case strings.HasPrefix(text, "##"):
		return 2, false
	default:
		// Text from a web page has no-break and zero-width spaces.
		r, size := utf8.DecodeRuneInString(text)
		return size, unicode.IsSpace(r) || unicode.Is(unicode.Cf, r)
	}
}

// continuation returns the length of a backslash that ends its line, with that end; or 0.
func continuation(text string) int {
	if text[0] == '\\' {
		if rest := strings.TrimLeft(text[1:], " \t"); strings.HasPrefix(rest, "\n") {
			return len(text) - len(rest) + 1
		}
	}
	return 0
}

// literal returns the length of a string or a character constant, or 1 for a stray quote.
func literal(text string) int {
	limit := len(text)
	if text[0] == '\'' {
		limit = min(limit, len(`'\U0010ffff'`))
	}
	for i := 1; i < limit; i++ {
		switch text[i] {
		case text[0]:
			return i + 1
		case '\\':
			i++
		case '\n':
			limit = i
		}
	}
	if text[0] == '"' {
		return limit // the rest of the line, so that many stray quotes cost no more than one
	}
	return 1
}

// withoutBars blanks the bars that a table has around its lines once it is pasted from a page.
func withoutBars(text string) string {
	barred, plain := 0, 0
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "|") {
			barred++
		} else if line != "" {
			plain++
		}
	}
	if barred <= plain {
		return text
	}
	var clean strings.Builder
	for line := range strings.Lines(text) {
		if trimmed := strings.TrimSpace(line); strings.HasPrefix(trimmed, "|") {
			line = strings.Replace(strings.TrimRightFunc(line, unicode.IsSpace), "|", " ", 1)
			line = strings.TrimSuffix(line, "|") + "\n"
		}
		clean.WriteString(line)
	}
	return clean.String()
}
