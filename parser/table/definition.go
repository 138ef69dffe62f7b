package table

import (
	"slices"

	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/internal/cfront"
)

// definition is a typedef, or a struct, union or enum with a body. It is parsed only if an entry needs it.
type definition struct {
	pos model.Pos
	// own says that it is written in one of the table's own files, and not inside another definition.
	own bool
	// order rises through the table.
	order  int
	tokens tokens
}

// typeName is a tag, or else the name of a typedef or an enumerator.
type typeName struct {
	name  string
	isTag bool
}

// tagAt reads what follows struct, union or enum at index i. body is the index of the brace, or 0 if there is none.
func tagAt(ts tokens, i int) (tag string, body int) {
	const longest = 100
	head := ts[:min(len(ts), i+longest)]
	for i++; isAttribute(head.at(i)); {
		i = head.closing(i+1) + 1
	}
	if i < len(head) && head[i].IsWord() {
		tag, i = head[i].Text, i+1
	}
	if head.at(i) == ":" {
		for i++; i < len(head) && head[i].IsWord(); {
			i++
		}
	}
	if head.at(i) == "{" {
		return tag, i
	}
	return tag, 0
}

// readDefinition records the definition that starts at an index of the code, if it is one.
func (c *collector) readDefinition(start int) {
	ts := c.code[start:]
	isTypedef, end := ts[0].Text == "typedef", 0
	if isTypedef {
		for end = 1; end < len(ts) && ts[end].Text != ";" && ts[end].Text != "typedef"; end++ {
			if ts[end].Text == "{" {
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
		return
	}
	def := &definition{ts[0].Pos, c.isOwn(ts[0].Pos.File) && start >= c.definedTo, start, ts[:end]}
	c.definedTo = max(c.definedTo, start+end)
	for _, name := range def.names() {
		c.table.definitions[name] = def
	}
	if decl := withoutBodies(ts[1:end]); isTypedef && len(decl) <= maxTypeLen {
		for name, declarator := range declaratorsOf(decl) {
			c.table.definitions[typeName{name: name}], c.table.typedefs[name] = def, declarator
		}
	}
}

// names returns the tags and the enumerators that a definition defines.
func (d *definition) names() (names []typeName) {
	ts := d.tokens
	for i := 0; i < len(ts); i++ {
		if !isTagWord(ts[i].Text) {
			continue
		}
		tag, body := tagAt(ts, i)
		if tag != "" && body > 0 {
			names = append(names, typeName{tag, true})
		}
		if ts[i].Text == "enum" && body > 0 {
			i = ts.closing(body)
			for _, enumerator := range ts[body+1 : i].split() {
				names = append(names, typeName{name: enumerator.at(0)})
			}
		}
	}
	return names
}

func withoutBodies(ts tokens) (decl tokens) {
	for i := 0; i < len(ts); i++ {
		t := ts[i]
		if t.Text == "{" {
			t, i = cfront.Token{Text: "{}"}, ts.closing(i)
		}
		decl = append(decl, t)
	}
	return decl
}

// declaratorsOf maps each name that a typedef declares to its specifiers and declarator. decl has no bodies.
func declaratorsOf(decl tokens) map[string]tokens {
	byName, declarators := map[string]tokens{}, decl.split()
	_, size := cutSpecifiers(declarators[0])
	for i, declarator := range declarators {
		if i > 0 {
			declarator = append(slices.Clip(declarators[0][:size]), declarator...)
		}
		if name := declaredName(declarator[size:]); name != "" {
			byName[name] = declarator
		}
	}
	return byName
}

// declaredName returns the name in a declarator: its last word before any parameters or length.
func declaredName(declarator tokens) (name string) {
	for i := 0; i < len(declarator); i++ {
		switch t := declarator[i]; {
		case isAttribute(t.Text):
			i = declarator.closing(i + 1)
		case t.IsWord() && !isKeyword(t.Text):
			name = t.Text
		case t.Text == ")" || t.Text == "[" || t.Text == "(" && name != "" && declarator.at(i+1) != "*":
			return name
		}
	}
	return name
}
