package table

import (
	"slices"
	"strconv"
	"strings"

	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/internal/cfront"
)

// place is where a word stands that may start a definition.
type place struct {
	unit *unit
	pos  model.Pos
}

// definition is a typedef, or a struct, union or enum with a body. It is parsed only if an entry needs it.
type definition struct {
	place
	// order rises through the table.
	order  int
	tokens tokens
}

// typeName is a tag, or else the name of a typedef or an enumerator.
type typeName struct {
	name  string
	isTag bool
}

// markPlaces puts a marker before each word that may start a definition, from index start on.
func (s *scanner) markPlaces(u *unit, line tokens, start int) tokens {
	line = slices.Clone(line)
	for i, t := range line {
		if i >= start && (t.text == "typedef" || isTagWord(t.text)) {
			line[i].text = markPlace + strconv.Itoa(len(s.places)) + " " + t.text
			s.places = append(s.places, place{u, t.in(u.path)})
		}
	}
	return line
}

// annotate removes those markers and the pragmas from the preprocessor's output, and notes on the tokens what they said.
func (s *scanner) annotate(output tokens) tokens {
	var packing cfront.Packing
	var next *place
	kept := output[:0]
	for i := 0; i < len(output); i++ {
		t := output[i]
		number, isMarker := strings.CutPrefix(t.text, markPlace)
		switch n, err := strconv.Atoi(number); {
		case isMarker && err == nil && n < len(s.places):
			next = &s.places[n]
		case t.text == "__attribute__" && output.at(i+1) == "(" && output.at(i+2) != "(":
			// With one bracket, it is what preparing made of a pragma.
			end := output.closing(i + 1)
			packing.Apply(strings.Trim(output[i+2:end].String(), `" `))
			i = end
		default:
			t.place, t.pack, next = next, int8(packing.Value()), nil
			kept = append(kept, t)
		}
	}
	return kept
}

// tagAt reads what follows struct, union or enum at index i. body is the index of the brace, or 0 if there is none.
func tagAt(ts tokens, i int) (tag string, body int) {
	const longest = 100
	head := ts[:min(len(ts), i+longest)]
	for i++; isAttribute(head.at(i)); {
		i = head.closing(i+1) + 1
	}
	if i < len(head) && head[i].isWord() {
		tag, i = head[i].text, i+1
	}
	if head.at(i) == ":" {
		for i++; i < len(head) && head[i].isWord(); {
			i++
		}
	}
	if head.at(i) == "{" {
		return tag, i
	}
	return tag, 0
}

// readDefinition records the definition that ts starts with, if it is one, and returns how many tokens it has read.
func (c *collector) readDefinition(ts tokens) int {
	isTypedef, end := ts[0].text == "typedef", 0
	if isTypedef {
		for end = 1; end < len(ts) && ts[end].text != ";" && ts[end].text != "typedef"; end++ {
			if ts[end].text == "{" {
				end = ts.closing(end)
			}
		}
	} else if _, body := tagAt(ts, 0); body > 0 {
		end = ts.closing(body) + 1
		for isAttribute(ts.at(end)) {
			end = ts.closing(end+1) + 1
		}
	}
	if end = min(end, len(ts)); end == 0 {
		return 0
	}
	def := &definition{place: *ts[0].place, order: len(c.code) - len(ts), tokens: ts[:end]}
	for _, name := range def.names() {
		c.table.definitions[name] = def
	}
	return end
}

// names returns all that a definition defines.
func (d *definition) names() (names []typeName) {
	ts := d.tokens
	for i := 0; i < len(ts); i++ {
		if !isTagWord(ts[i].text) {
			continue
		}
		tag, body := tagAt(ts, i)
		if tag != "" && body > 0 {
			names = append(names, typeName{tag, true})
		}
		if ts[i].text == "enum" && body > 0 {
			i = ts.closing(body)
			for _, enumerator := range ts[body+1 : i].split() {
				names = append(names, typeName{name: enumerator.at(0)})
			}
		}
	}
	if ts[0].text == "typedef" {
		if decl := withoutBodies(ts[1:]); len(decl) <= maxTypeLen {
			for name := range declaratorsOf(decl) {
				names = append(names, typeName{name: name})
			}
		}
	}
	return names
}

func withoutBodies(ts tokens) (decl tokens) {
	for i := 0; i < len(ts); i++ {
		t := ts[i]
		if t.text == "{" {
			t, i = token{text: "{}"}, ts.closing(i)
		}
		decl = append(decl, t)
	}
	return decl
}
