package cfront

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"modernc.org/cc/v4"

	"github.com/symgen/symgen/model"
)

const (
	probesName = "<macros>"
	// probeCall is a predefined macro that gives probeMark and then its argument, expanded in isolation.
	probeCall = "__symgen_probe"
	probeMark = "__symgen_macro"
	// ccDeclarator is a declaration that cc wants in every unit.
	ccDeclarator = "int __predefined_declarator;"
)

// probeReader is the last source of a unit: it uses each selected macro once. cc reads it when it gets there, by which
// time the included files are known.
type probeReader struct {
	pass *pass
	text *strings.Reader
}

func (r *probeReader) Read(buffer []byte) (int, error) {
	if r.text == nil {
		r.text = strings.NewReader(r.pass.chooseProbes())
	}
	return r.text.Read(buffer)
}

func (p *pass) chooseProbes() string {
	if p.config.Expand == nil {
		return ""
	}
	var text strings.Builder
	chosen, selects := map[string]bool{}, p.config.Expand(p.unit.Files)
	for _, include := range p.unit.Files {
		f := p.entered[include.File]
		for _, macro := range f.macros {
			if macro.name != f.guard && (Token{Text: macro.name}).IsName() && !chosen[macro.name] && selects(macro.name, f.name) {
				chosen[macro.name] = true
				p.probes = append(p.probes, macro)
				text.WriteString(probeCall + "(" + macro.name + ")\n")
			}
		}
	}
	return text.String()
}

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
		return err
	}
	all := ast.TranslationUnit.ExternalDeclaration.Declaration.DeclarationSpecifiers.StorageClassSpecifier.Declspecs
	tokens, expansions := p.convert(all[before : len(all)-after])
	tokens = applyPragmas(tokens)
	checkNesting(tokens)
	p.unit.Tokens = tokens
	for i, probe := range p.probes {
		if macro := ast.Macros[probe.name]; macro != nil {
			p.unit.Macros = append(p.unit.Macros, p.macro(macro, expansions[i]))
		}
	}
	return err
}

// convert returns the sources' tokens, and those of each probe.
func (p *pass) convert(all []cc.Token) (tokens []Token, expansions [][]Token) {
	tokens = make([]Token, 0, len(all))
	expansions = make([][]Token, len(p.probes))
	var ccName, name string
	for i := range all {
		pos, text := all[i].Position(), all[i].SrcStr()
		if pos.Filename != ccName {
			ccName, name = pos.Filename, plainName(pos.Filename)
		}
		switch {
		case name != probesName:
			tokens = append(tokens, Token{Text: text, Pos: model.Pos{File: name, Line: pos.Line - 1, Col: pos.Column}})
		case text != probeMark:
			expansions[pos.Line-1] = append(expansions[pos.Line-1], Token{Text: text})
		}
	}
	return tokens, expansions
}

func (p *pass) macro(from *cc.Macro, expansion []Token) Macro {
	at := from.Position()
	pos := p.place(model.Pos{File: at.Filename, Line: at.Line, Col: at.Column})
	macro := Macro{Name: from.Name.SrcStr(), Pos: pos, FunctionLike: from.IsFnLike, Expansion: applyPragmas(expansion)}
	for i := range macro.Expansion {
		macro.Expansion[i].Pos = pos
	}
	for _, token := range from.ReplacementList() {
		macro.Body = append(macro.Body, Token{Text: token.SrcStr(), Pos: pos})
	}
	return macro
}

func checkNesting(tokens []Token) {
	depth := 0
	for _, token := range tokens {
		if depth = max(0, depth+nesting(token.Text)); depth > MaxNesting {
			failNesting(token.Pos)
		}
	}
}

// applyPragmas removes the pragmas from tokens, and marks each token with the packing in force.
func applyPragmas(tokens []Token) []Token {
	var state Packing
	kept := tokens[:0]
	for i := 0; i < len(tokens); i++ {
		if tokens[i].Text == pragmaMark && textAt(tokens, i+1) == "(" && textAt(tokens, i+3) == ")" {
			state.Apply(strings.Trim(tokens[i+2].Text, `"`))
			i += 3
			continue
		}
		tokens[i].Pack = state.Value()
		kept = append(kept, tokens[i])
	}
	return kept
}

// Packing is the state of #pragma pack.
type Packing struct {
	value int64
	saved []savedPacking
}

type savedPacking struct {
	label string
	value int64
}

// Value returns the packing in force, or 0.
func (p *Packing) Value() int64 { return p.value }

// Apply takes the text of any pragma.
func (p *Packing) Apply(pragma string) {
	words := strings.FieldsFunc(pragma, func(r rune) bool { return strings.ContainsRune("(), \t", r) })
	if len(words) == 0 || words[0] != "pack" {
		return
	}
	var action, label string
	value := p.value
	for i, word := range words[1:] {
		switch n, err := strconv.ParseInt(word, 0, 64); {
		case err == nil && (n > 16 || n&(n-1) != 0):
			return
		case err == nil:
			value = n
		case i == 0:
			action = word
		default:
			label = word
		}
	}
	switch {
	case len(words) == 1:
		p.value = 0
	case action == "":
		p.value = value
	case action == "push":
		p.saved, p.value = append(p.saved, savedPacking{label, p.value}), value
	case action == "pop" && len(p.saved) > 0:
		top := len(p.saved) - 1
		for i := top; label != "" && i >= max(0, top-MaxNesting); i-- {
			if p.saved[i].label == label {
				top = i
				break
			}
		}
		p.saved, p.value = p.saved[:top], p.saved[top].value
	}
}
