package cfront

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/symgen/symgen/model"
)

// Lines returns the logical lines of a text before preprocessing, without its comments. A token is a word, a literal or
// one other byte. Where the text cannot be read on, which Preprocess reports, the lines end.
func Lines(name string, text []byte) (lines [][]Token) {
	s := scrubber{file: &file{name: name}, text: string(text), line: 1}
	s.onLine = func(words []lexeme) {
		line := make([]Token, len(words))
		for i, word := range words {
			line[i] = Token{Text: word.text, Pos: s.pos(word)}
		}
		lines = append(lines, line)
	}
	_ = catch(&model.Pos{}, s.run)
	return lines
}

// Directive returns the name of the directive on one of the Lines, or "" if it holds none.
func Directive(line []Token) string {
	if textAt(line, 0) == "#" {
		return textAt(line, 1)
	}
	return ""
}

// Rewrite returns a text with other tokens for some of its Lines. changed must have the lines' lengths and positions.
func Rewrite(text []byte, changed [][]Token) []byte {
	var out []byte
	line, lineStart, copied := 1, 0, 0
	for i, tokens := range Lines("", text) {
		for j, old := range tokens {
			if old.Text == changed[i][j].Text {
				continue
			}
			for ; line < old.Pos.Line; line++ {
				lineStart += bytes.IndexByte(text[lineStart:], '\n') + 1
			}
			start := lineStart + old.Pos.Col - 1
			out, copied = append(append(out, text[copied:start]...), changed[i][j].Text...), start+len(old.Text)
		}
	}
	return append(out, text[copied:]...)
}

// withLiteralsEscaped writes the bytes of literals that are not UTF-8 as escapes. A compiler takes them as they are, so
// decoding must not change them.
func withLiteralsEscaped(data []byte) []byte {
	if utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return data
	}
	lines := Lines("", data)
	for _, line := range lines {
		for i, token := range line {
			if strings.IndexByte(`"'`, token.Text[0]) < 0 || utf8.ValidString(token.Text) {
				continue
			}
			var escaped []byte
			for _, c := range []byte(token.Text) {
				if c < utf8.RuneSelf {
					escaped = append(escaped, c)
				} else {
					escaped = fmt.Appendf(escaped, `\%o`, c)
				}
			}
			line[i].Text = string(escaped)
		}
	}
	return Rewrite(data, lines)
}

// continuation returns the length of a backslash that ends its line, with that end; or 0. As in gcc, spaces may follow it.
func continuation(text string) int {
	if text[0] == '\\' {
		if rest := strings.TrimLeft(text[1:], " \t"); strings.HasPrefix(rest, "\n") {
			return len(text) - len(rest) + 1
		}
	}
	return 0
}

// oddSpace returns the length of a no-break or zero-width space, which text from a web page has; or 0.
func oddSpace(text string) int {
	if text[0] >= utf8.RuneSelf {
		if r, size := utf8.DecodeRuneInString(text); unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) {
			return size
		}
	}
	return 0
}

var rawOpening = regexp.MustCompile(`^(?:u8|[uUL])?R"([^ ()\\\n]{0,16})\(`)

// rawLength returns the length of the raw string that text starts with, or 0. It is -1 for one with no end.
func rawLength(text string) int {
	opening := rawOpening.FindStringSubmatch(text[:min(len(text), 24)])
	if opening == nil {
		return 0
	}
	_, rest, closed := strings.Cut(text[len(opening[0]):], ")"+opening[1]+`"`)
	if !closed {
		return -1
	}
	return len(text) - len(rest)
}

// wordLength returns the length of the name or the number that text starts with. A number may have separators, as 1'000.
func wordLength(text string) int {
	n := 1
	for n < len(text) && (isWordByte(text[n]) && oddSpace(text[n:]) == 0 ||
		text[n] == '\'' && isDigit(text[0]) && n+1 < len(text) && isWordByte(text[n+1])) {
		n++
	}
	return n
}
