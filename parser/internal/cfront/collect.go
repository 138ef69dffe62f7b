package cfront

import (
	"io"
	"slices"
	"strings"

	"modernc.org/cc/v4"

	"github.com/symgen/symgen/model"
)

// ccDeclarator is a declaration that cc wants in every unit.
const ccDeclarator = "int __predefined_declarator;"

// gauge measures a unit's text, which cc writes a token at a time.
type gauge struct {
	pass *pass
	size int
	// open is the balance of round brackets, and lowest the least that it has been.
	open, lowest int
}

func (g *gauge) watching(p *pass) io.Writer {
	g.pass = p
	return g
}

func (g *gauge) Write(token []byte) (int, error) {
	if g.size += len(token); g.size > MaxText {
		fail(OverLimit, g.pass.near, "macros expand beyond the limit of %d MiB", MaxText>>20)
	}
	switch string(token) {
	case "(":
		g.open++
	case ")":
		g.open--
		g.lowest = min(g.lowest, g.open)
	}
	return len(token), nil
}

// collect fills the unit. cc hands out tokens with their positions in just one place: the brackets of a __declspec. So
// the unit is put into one, with as many more brackets as it needs to balance.
func (p *pass) collect(g gauge) error {
	before, after := -g.lowest, g.open-g.lowest
	ast, err := cc.Parse(p.ccConfig(), slices.Concat(
		[]cc.Source{{Name: "<open>", Value: "__declspec(" + strings.Repeat("(", before)}},
		p.sources(),
		[]cc.Source{{Name: "<close>", Value: "#undef int\n" + strings.Repeat(")", after) + ")" + ccDeclarator}},
	))
	if ast == nil || ast.TranslationUnit == nil {
		if p.config.Loose != nil {
			fail(Invalid, p.near, "this cannot be read as C")
		}
		return err
	}
	all := ast.TranslationUnit.ExternalDeclaration.Declaration.DeclarationSpecifiers.StorageClassSpecifier.Declspecs
	tokens, expansions := p.convert(all[before : len(all)-after])
	p.unit.Tokens, p.unit.Exports = applyPragmas(tokens)
	checkNesting(p.unit.Tokens)
	for _, d := range p.probes.selected {
		if ast.Macros[d.name] != nil {
			p.unit.macros = append(p.unit.macros, p.macro(ast.Macros[d.name], expansions[d.name]))
		}
	}
	for _, d := range p.probes.parts {
		p.unit.parts = append(p.unit.parts, Macro{Pos: d.pos, Expansion: placed(expansions[d.name], d.pos)})
	}
	return err
}

// convert returns the sources' tokens, and those of each macro that was probed.
func (p *pass) convert(all []cc.Token) (tokens []Token, expansions map[string][]Token) {
	tokens, expansions = make([]Token, 0, len(all)), map[string][]Token{}
	var ccName, name string
	for i := range all {
		pos, text := all[i].Position(), all[i].SrcStr()
		if pos.Filename != ccName {
			ccName, name = pos.Filename, plainName(pos.Filename)
		}
		switch {
		case name != probesName:
			tokens = append(tokens, Token{Text: text, Pos: model.Pos{File: name, Line: pos.Line, Col: pos.Column}})
		case text != probeMark:
			macro := p.probes.lines[pos.Line-1].name
			expansions[macro] = append(expansions[macro], Token{Text: text})
		}
	}
	return tokens, expansions
}

func (p *pass) macro(from *cc.Macro, expansion []Token) Macro {
	at := from.Position()
	pos := p.place(model.Pos{File: at.Filename, Line: at.Line, Col: at.Column})
	macro := Macro{Name: from.Name.SrcStr(), Pos: pos, FunctionLike: from.IsFnLike, Expansion: placed(expansion, pos)}
	if p.probes.costs[macro.Name].size > maxProbe {
		macro.Problem = tooLarge
	}
	for _, token := range from.ReplacementList() {
		macro.Body = append(macro.Body, Token{Text: token.SrcStr(), Pos: pos})
	}
	return macro
}

// placed returns an expansion without its pragmas, and with a position.
func placed(expansion []Token, pos model.Pos) []Token {
	expansion, _ = applyPragmas(slices.Clone(expansion))
	for i := range expansion {
		expansion[i].Pos = pos
	}
	return expansion
}

func checkNesting(tokens []Token) {
	depth := 0
	for _, token := range tokens {
		if depth = max(0, depth+Nesting(token.Text)); depth > MaxNesting {
			failNesting(token.Pos)
		}
	}
}
