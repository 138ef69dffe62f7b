package table

import (
	"slices"

	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/internal/cfront"
	"github.com/symgen/symgen/parser/internal/source"
)

// linesOf returns a table's lines before preprocessing. It has none if it is no text.
func linesOf(name string, data []byte) [][]cfront.Token {
	text, _ := source.Decode(name, data)
	return cfront.Lines(name, withoutBars(text))
}

// readNames takes a file that is only a list of names, one a line, for a table whose entries are all optional and have
// no macro. A line that starts with # is a comment there, unless it is a condition or an include.
func (s *scanner) readNames(data []byte) {
	var entries []entry
	for _, line := range linesOf(s.table.name, data) {
		switch verb := cfront.Directive(line); {
		case len(line) == 1 && model.IsIdentifier(line[0].Text):
			entries = append(entries, entry{Entry: model.Entry{Pos: line[0].Pos, Name: line[0].Text, Optional: true}})
		case line[0].Text != "#" || slices.Contains([]string{"if", "ifdef", "ifndef", "include", "define"}, verb):
			return
		}
	}
	if len(entries) > maxEntries {
		s.stopAtLimit(entries[maxEntries].Pos)
		return
	}
	s.table.entries = entries
}

// HoldsOnly reports whether the file at path is nothing but entries of these dialects. Then no other dialect, macro or
// include can change which entries it has.
func HoldsOnly(path string, dialects []model.Dialect) bool {
	data, _ := source.ReadBytes(path)
	all := tokens(slices.Concat(linesOf(path, data)...))
	for i := 0; i < len(all); i++ {
		switch text := all[i].Text; {
		case text == ";" || text == ",":
		case all.at(i+1) == "(" && slices.ContainsFunc(dialects, func(d model.Dialect) bool { return d.Macro == text }):
			i = all.closing(i + 1)
		default:
			return false
		}
	}
	return len(all) > 0 && !slices.ContainsFunc(all, func(t cfront.Token) bool { return t.Text == "#" })
}
