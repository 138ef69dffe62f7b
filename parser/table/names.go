package table

import (
	"regexp"
	"slices"
	"strings"

	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/internal/cfront"
	"github.com/symgen/symgen/parser/internal/source"
)

// textOf returns a table's text, or nothing if it is none.
func textOf(data []byte) []byte {
	text, _ := source.Decode("", data)
	return withoutBars(text)
}

var directiveLine = regexp.MustCompile(`^\s*#(if|include|define|\s*endif)`)

// readNames takes a file that is only a list of names, one a line, for a table whose entries are all optional and have
// no macro. # and // start comments there.
func (s *scanner) readNames(data []byte) {
	var entries []entry
	pos := model.Pos{File: s.table.name, Col: 1}
	for line := range strings.Lines(string(textOf(data))) {
		pos.Line++
		name, _, _ := strings.Cut(strings.Replace(line, "//", "#", 1), "#")
		switch name = strings.TrimSpace(name); {
		case model.IsIdentifier(name):
			entries = append(entries, entry{Entry: model.Entry{Pos: pos, Name: name, Optional: true}})
		case name != "" || directiveLine.MatchString(line):
			return
		}
	}
	if len(entries) > 0 {
		s.diags, s.stopped, s.refusal = nil, false, nil // They are about comments that were read as C.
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
	all := tokens(slices.Concat(cfront.Lines(path, textOf(data))...))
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
