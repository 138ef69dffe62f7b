package table

import (
	"slices"

	"github.com/symgen/symgen/parser/internal/cfront"
)

func roleOf(word string) cfront.KeywordRole { return cfront.Token{Text: word}.Role() }

func isTagWord(word string) bool { return word == "struct" || word == "union" || word == "enum" }

func isBasicWord(word string) bool { return roleOf(word) == cfront.NamesType && !isTagWord(word) }

// isNoise reports whether a word changes nothing about how a value is passed on a 64-bit target. Beside C's own there
// are C++'s and Windows's, since a table is read on every target.
func isNoise(word string) bool {
	return roleOf(word) == cfront.Ignored || slices.Contains([]string{"noexcept", "__cdecl", "__stdcall"}, word)
}

func isAttribute(word string) bool { return roleOf(word) == cfront.Annotates }

func isKeyword(word string) bool {
	return roleOf(word) != 0 || isNoise(word) || word == "static_assert"
}

// specifiers is the start of a declaration: either basic words, or a name, with or without a tag's word.
type specifiers struct {
	isBasic       bool
	tagWord, name string
	hasBody       bool
}

// cutSpecifiers reads the specifiers that ts starts with, and returns how many tokens they are.
func cutSpecifiers(ts tokens) (s specifiers, size int) {
	for ; size < len(ts); size++ {
		switch word := ts[size].Text; {
		case roleOf(word) == cfront.Qualifies || isNoise(word):
		case isAttribute(word):
			size = min(ts.closing(size+1), len(ts)-1)
		case word == "std" && ts.at(size+1) == ":" && ts.at(size+2) == ":":
			size += 2
		case word == "{}" && s.tagWord != "":
			s.hasBody = true
		case s.name != "" || s.hasBody || !ts[size].IsWord():
			return s, size
		case isBasicWord(word) && s.tagWord == "":
			s.isBasic = true
		case s.isBasic:
			return s, size
		case isTagWord(word) && s.tagWord == "":
			s.tagWord = word
		default:
			s.name = word
		}
	}
	return s, size
}
