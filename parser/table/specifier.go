package table

import "slices"

var basicWords = []string{
	"signed", "unsigned", "short", "long", "void", "_Bool", "char", "int", "__int128", "float", "double", "_Complex",
}

func isTagWord(word string) bool { return word == "struct" || word == "union" || word == "enum" }

// isNoise reports whether a word changes nothing about how a value is passed on a 64-bit target.
func isNoise(word string) bool {
	switch word {
	case "volatile", "restrict", "__restrict", "__restrict__", "register", "__extension__", "noexcept",
		"__cdecl", "__stdcall", "_Nullable", "_Nonnull":
		return true
	}
	return false
}

func isAttribute(word string) bool { return word == "__attribute__" || word == "__declspec" }

func isKeyword(word string) bool {
	switch word {
	case "const", "typedef", "static", "extern", "inline", "sizeof", "return", "static_assert", "_Static_assert":
		return true
	}
	return isTagWord(word) || isNoise(word) || slices.Contains(basicWords, word)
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
		switch word := ts[size].text; {
		case word == "const" || isNoise(word):
		case isAttribute(word):
			size = min(ts.closing(size+1), len(ts)-1)
		case word == "std" && ts.at(size+1) == ":" && ts.at(size+2) == ":":
			size += 2
		case word == "{}" && s.tagWord != "":
			s.hasBody = true
		case s.name != "" || s.hasBody || !ts[size].isWord():
			return s, size
		case slices.Contains(basicWords, word) && s.tagWord == "":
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
