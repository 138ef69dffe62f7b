package model

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// basicKeywords are the words that the names of built-in types are made of.
var basicKeywords = []string{
	"void", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "_Bool", "_Complex", "__int128",
}

// IsIdentifier reports whether name is a C identifier in ASCII, of a sane length.
func IsIdentifier(name string) bool {
	for i := range len(name) {
		if !isNameByte(name[i]) {
			return false
		}
	}
	return name != "" && len(name) <= maxNameLen && name[0] > '9'
}

func isNameByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c == '_' || '0' <= c && c <= '9'
}

// isDeclName reports whether a declaration can have that name: the keywords of types are left out.
func isDeclName(name string) bool {
	switch name {
	case "const", "struct", "union", "enum", "typedef":
		return false
	}
	return IsIdentifier(name) && !slices.Contains(basicKeywords, name)
}

// isTagName also takes the dotted names of records and enumerations with no tag.
func isTagName(name string) bool {
	if len(name) > maxNameLen {
		return false
	}
	first, rest, _ := strings.Cut(strings.TrimPrefix(name, "."), ".")
	return isDeclName(first) && !strings.Contains(name, "..") &&
		!strings.ContainsFunc(rest, func(r rune) bool { return r != '.' && (r > 'z' || !isNameByte(byte(r))) })
}

// isOneLine reports whether text can stand in a comment.
func isOneLine(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsGraphic(r) })
}
