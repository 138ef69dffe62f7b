package cfront

import (
	"errors"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/symgen/symgen/model"
)

// intLiteral gives a number the first type that holds it, of those that its base and suffix allow.
func (s *Scope) intLiteral(token Token) value {
	digits := strings.TrimRight(token.Text, "uUlL")
	suffix := strings.ToLower(token.Text[len(digits):])
	n, err := strconv.ParseUint(digits, 0, 64)
	if err != nil || strings.ContainsAny(digits, "_oO") || len(suffix) > 3 {
		fail(Unsupported, token.Pos, "%s is no integer of up to 64 bits", token.Text)
	}
	unsigned := strings.Contains(suffix, "u")
	for _, name := range []string{"int", "long", "long long"}[min(2, strings.Count(suffix, "l")):] {
		// Where long is wider than int, long long holds the same and is alike on every target.
		if name == "long" && !strings.Contains(suffix, "l") {
			continue
		}
		width := 8 * s.api.Basic(name).Size
		switch {
		case !unsigned && n>>(width-1) == 0:
			return value{typ: model.BasicType(name), bits: n}
		case (unsigned || digits[0] == '0') && n>>(width-1) <= 1:
			return value{typ: model.BasicType("unsigned " + name), bits: n}
		}
	}
	return value{typ: model.BasicType("unsigned long long"), bits: n}
}

func floatLiteral(token Token) value {
	digits, name, size := token.Text, "double", 64
	switch last := len(digits) - 1; digits[last] {
	case 'f', 'F':
		digits, name, size = digits[:last], "float", 32
	case 'l', 'L':
		digits, name = digits[:last], "long double"
	}
	f, err := strconv.ParseFloat(digits, size)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		fail(Unsupported, token.Pos, "%s is no number", token.Text)
	}
	return value{typ: model.BasicType(name), float: f}
}

func (s *Scope) charLiteral(token Token) value {
	text := unquote(token)
	if strings.HasPrefix(token.Text, "L") {
		r, size := utf8.DecodeRuneInString(text)
		if size != len(text) || r == utf8.RuneError {
			fail(Unsupported, token.Pos, "the character %s is not supported", token.Text)
		}
		return s.convert(value{typ: intType, bits: uint64(r)}, model.BasicType("wchar_t"), token.Pos)
	}
	var bits uint64
	for i := range len(text) {
		bits = bits<<8 | uint64(text[i])
	}
	if len(text) == 1 {
		return value{typ: intType, bits: truncate(bits, 8, s.isSigned(model.BasicType("char")))}
	}
	return value{typ: intType, bits: truncate(bits, 32, true)}
}

var simpleEscapes = map[byte]byte{'a': '\a', 'b': '\b', 'e': 0x1b, 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t', 'v': '\v'}

// unquote returns the bytes of a string or character literal.
func unquote(token Token) string {
	rest := token.Text[strings.IndexAny(token.Text, `"'`)+1 : len(token.Text)-1]
	var text []byte
	for {
		plain, escape, found := strings.Cut(rest, `\`)
		if text = append(text, plain...); !found {
			return string(text)
		}
		var n uint64
		switch c := escape[0]; {
		case c == 'u' || c == 'U':
			n, rest = escapeNumber(escape[1:], 16, map[byte]int{'u': 4, 'U': 8}[c])
			text = utf8.AppendRune(text, rune(n))
			continue
		case c == 'x':
			n, rest = escapeNumber(escape[1:], 16, 16)
		case '0' <= c && c <= '7':
			n, rest = escapeNumber(escape, 8, 3)
		case simpleEscapes[c] != 0:
			n, rest = uint64(simpleEscapes[c]), escape[1:]
		default:
			n, rest = uint64(c), escape[1:]
		}
		if n > 0xff {
			fail(Unsupported, token.Pos, "an escape in this literal does not fit a byte")
		}
		text = append(text, byte(n))
	}
}

// escapeNumber reads up to limit digits from the start of text.
func escapeNumber(text string, base, limit int) (n uint64, rest string) {
	for ; limit > 0 && text != ""; limit-- {
		digit, err := strconv.ParseUint(text[:1], base, 8)
		if err != nil {
			break
		}
		n, text = n*uint64(base)+digit, text[1:]
	}
	return n, text
}
