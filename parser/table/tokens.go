package table

import (
	"slices"

	"github.com/symgen/symgen/parser/internal/cfront"
)

// tokens is a stretch of a table, before or after preprocessing. It may be any text, so its brackets need not match.
type tokens []cfront.Token

// tokensOf returns the tokens of a type that an option gives.
func tokensOf(text string) tokens { return slices.Concat(cfront.Lines("", []byte(text))...) }

// at returns the text of token i, or "" if there is none.
func (ts tokens) at(i int) string {
	if i < 0 || i >= len(ts) {
		return ""
	}
	return ts[i].Text
}

func (ts tokens) String() string { return cfront.Spell(ts) }

// closing returns the index of the bracket that closes the one at open, or len(ts). If that is no bracket, it is open.
func (ts tokens) closing(open int) int {
	if open < len(ts) && cfront.Nesting(ts[open].Text) == 0 {
		return open
	}
	if end := cfront.Closing(ts, open); end >= 0 {
		return end
	}
	return len(ts)
}

// split cuts at the commas that are outside brackets. The parts share memory with ts.
func (ts tokens) split() []tokens {
	var parts []tokens
	depth, start := 0, 0
	for i, t := range ts {
		if depth += cfront.Nesting(t.Text); depth == 0 && t.Text == "," {
			parts, start = append(parts, ts[start:i:i]), i+1
		}
	}
	return append(parts, ts[start:len(ts):len(ts)])
}

// isWrapped reports whether ts is WORD(...).
func (ts tokens) isWrapped() bool {
	return ts.at(1) == "(" && ts[0].IsWord() && ts.closing(1) == len(ts)-1
}
