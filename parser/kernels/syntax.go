package kernels

import (
	"bytes"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/symgen/symgen/parser/internal/cfront"
)

// tokens is a stretch of preprocessed C++.
type tokens []cfront.Token

// text returns the token at i, or "" if there is none.
func (ts tokens) text(i int) string {
	if i < 0 || i >= len(ts) {
		return ""
	}
	return ts[i].Text
}

// outer yields the index of each token that is in no bracket, and those of the opening brackets.
func (ts tokens) outer() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; i < len(ts) && yield(i); i++ {
			if cfront.Nesting(ts[i].Text) > 0 {
				i = ts.closing(i)
			}
		}
	}
}

// closing returns the index of the bracket that closes the one at open, or the length.
func (ts tokens) closing(open int) int {
	if end := cfront.Closing(ts, open); end >= 0 {
		return end
	}
	return len(ts)
}

// unclosed returns the index of the first outer bracket that is never closed, or -1.
func (ts tokens) unclosed() int {
	for i := range ts.outer() {
		if cfront.Nesting(ts[i].Text) > 0 && ts.closing(i) == len(ts) {
			return i
		}
	}
	return -1
}

func (ts tokens) inside(open int) tokens { return ts[open+1 : ts.closing(open)] }

// find returns the index of the first outer token that is one of the words, or -1.
func (ts tokens) find(words ...string) int {
	for i := range ts.outer() {
		if slices.Contains(words, ts[i].Text) {
			return i
		}
	}
	return -1
}

func (ts tokens) has(words ...string) bool { return ts.find(words...) >= 0 }

// opensParams reports whether the token at i is a round bracket that is no attribute's.
func (ts tokens) opensParams(i int) bool {
	return ts[i].Text == "(" && (i == 0 || ts[i-1].Role() != cfront.Annotates)
}

// afterAngles returns the index after the template arguments that start at i, or i if none do.
func (ts tokens) afterAngles(i int) int {
	if ts.text(i) != "<" {
		return i
	}
	depth := 0
	for j := range ts[i:].outer() {
		switch text := ts[i+j].Text; text {
		case "<":
			depth++
		case ">", ">>":
			depth -= len(text)
		case ";", "{":
			return i + j
		}
		if depth <= 0 {
			return i + j + 1
		}
	}
	return len(ts)
}

// words returns tokens that stand at the place of another.
func words(at cfront.Token, texts ...string) tokens {
	made := make(tokens, len(texts))
	for i, text := range texts {
		made[i] = cfront.Token{Text: text, Pos: at.Pos, Pack: at.Pack}
	}
	return made
}

// statements yields each declaration, with its semicolon or its body.
func (ts tokens) statements() iter.Seq[tokens] {
	return func(yield func(tokens) bool) {
		for len(ts) > 0 {
			n := min(len(ts), ts.statementLength())
			if !yield(ts[:n:n]) {
				return
			}
			ts = ts[n:]
		}
	}
}

// statementLength differs from cfront.Split where C++ does: anything may stand between a function's parameters and its
// body, and a namespace has no semicolon.
func (ts tokens) statementLength() int {
	isFunction, initialized, headEnd := false, false, 0
	for i := range ts.outer() {
		switch text := ts[i].Text; {
		case i < headEnd:
		case text == "template":
			headEnd = ts.afterAngles(i + 1)
		case text == ";" || cfront.Nesting(text) < 0:
			return i + 1
		case text == "=":
			initialized = initialized || !isFunction && ts.text(i-1) != "operator"
		case text == "{" && (isFunction && !initialized || ts.opensNamespace(i) || ts.opensLinkage(i)):
			return ts.closing(i) + 1
		case ts.opensParams(i):
			isFunction = true
		}
	}
	return len(ts)
}

func (ts tokens) opensNamespace(brace int) bool {
	return ts.text(brace-1) == "namespace" || ts.text(brace-2) == "namespace"
}

func (ts tokens) opensLinkage(brace int) bool {
	return ts.text(brace-2) == "extern" && ts[brace-1].Text[0] == '"'
}

// list returns the items between the outer commas that are in no template's arguments. Each loses its default value.
func (ts tokens) list() (items []tokens) {
	start, end, angles := 0, -1, 0
	for i := range ts.outer() {
		switch text := ts[i].Text; {
		case i < angles:
		case text == "<" && end < 0:
			angles = ts.afterAngles(i)
		case text == "=" && end < 0:
			end = i
		case text == ",":
			if end < 0 {
				end = i
			}
			items, start, end = append(items, ts[start:end]), i+1, -1
		}
	}
	if end < 0 {
		end = len(ts)
	}
	return append(items, ts[start:end])
}

// joinQualifiedNames makes one token of each name such as a::b or ::c.
func joinQualifiedNames(ts tokens) (joined tokens) {
	const longest = 1000
	for i := 0; i < len(ts); i++ {
		name := i + 1
		if ts[i].Text == ":" && ts.text(name) == ":" {
			name++
		} else if ts[i].Text != "::" {
			name = len(ts)
		}
		last := len(joined) - 1
		switch {
		case name >= len(ts) || !ts[name].IsName():
			joined = append(joined, ts[i])
			continue
		case last >= 0 && (joined[last].IsName() || strings.HasPrefix(joined[last].Text, "::")) && len(joined[last].Text) < longest:
			joined[last].Text += "::" + ts[name].Text
		default:
			joined = append(joined, words(ts[i], "::"+ts[name].Text)...)
		}
		i = name
	}
	return joined
}

var rawStringStart = regexp.MustCompile(`\b(?:u8|[uUL])?R"(\w{0,16})\(`)

// withoutRawStrings empties the raw string literals, whose lines, quotes and brackets a C preprocessor would take for code.
func withoutRawStrings(_ string, text []byte) (kept []byte) {
	for {
		start := rawStringStart.FindSubmatchIndex(text)
		if start == nil {
			return append(kept, text...)
		}
		content, rest, closed := bytes.Cut(text[start[1]:], slices.Concat([]byte(")"), text[start[2]:start[3]], []byte(`"`)))
		if !closed {
			return append(kept, text...)
		}
		kept = append(append(kept, text[:start[0]]...), `""`...)
		kept, text = append(kept, bytes.Repeat([]byte("\\\n"), bytes.Count(content, []byte("\n")))...), rest
	}
}
