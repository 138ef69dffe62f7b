package cfront

import (
	"slices"

	"github.com/symgen/symgen/model"
)

// refuse notes what a failed declaration would have declared.
func (s *Scope) refuse(tokens []Token, err *Error) {
	if hasBody(tokens) && (err.Fault == Invalid || err.Fault == UnknownType) {
		// It would have been left out in any case.
		err.Fault = Unsupported
	}
	tokens = withoutAnnotations(withoutBody(tokens))
	isTypedef := slices.ContainsFunc(tokens, func(t Token) bool { return t.Text == "typedef" })
	for _, found := range s.guessNames(tokens) {
		name := typeName{found.kind, found.token.Text}
		switch {
		case found.kind == "" && isTypedef:
			if name.kind = model.KindTypedef; s.typedefs[name.name] != nil {
				continue
			}
		case found.kind == model.KindRecord && s.records[name.name] != nil && !s.records[name.name].Opaque,
			found.kind == model.KindEnum && s.enums[name.name] != nil && len(s.enums[name.name].Values) > 0:
			continue
		}
		s.refused[name] = err
		err.Declares = append(err.Declares, name.name)
		s.skip(model.Decl{Name: name.name, Pos: found.token.Pos}, err.Message)
	}
}

func withoutAnnotations(tokens []Token) (kept []Token) {
	for i := 0; i < len(tokens); i++ {
		if keywords[tokens[i].Text] != Annotates || textAt(tokens, i+1) != "(" {
			kept = append(kept, tokens[i])
		} else if i = Closing(tokens, i+1); i < 0 {
			break
		}
	}
	return kept
}

// failIfRefused fails at pos if the type's declaration failed.
func (s *Scope) failIfRefused(name typeName, pos model.Pos) {
	if s.refused[name] != nil {
		fail(Unsupported, pos, "it needs %s, which is left out: %s", name.name, s.refused[name].cause())
	}
}

// guess is a name that tokens seem to declare. Its kind is empty unless it is a tag.
type guess struct {
	token Token
	kind  model.Kind
}

// guessNames finds the declarators' names and the defined tags in tokens that may not parse.
func (s *Scope) guessNames(tokens []Token) (names []guess) {
	var tag model.Kind
	var candidate *Token
	settled := false
	for i := 0; i < len(tokens); i++ {
		token := &tokens[i]
		switch text := token.Text; {
		case text == "struct" || text == "union":
			tag = model.KindRecord
		case text == "enum":
			if tag = model.KindEnum; textAt(tokens, i+1) == "{" && i+2 < len(tokens) && tokens[i+2].IsName() {
				// One with no tag goes by its first enumerator.
				names = append(names, guess{tokens[i+2], tag})
			}
		case tag != "" && token.IsName():
			if next := textAt(tokens, i+1); next == "{" || next == ":" {
				names = append(names, guess{*token, tag})
			}
			tag = ""
		case token.IsName() && !settled:
			candidate = token
		case text == "," || text == ";":
			if candidate != nil {
				names = append(names, guess{token: *candidate})
			}
			candidate, settled = nil, false
		case text == "=" || text == ")":
			settled = true
		case text == "(" && textAt(tokens, i+1) == "*" && !settled:
		case Nesting(text) > 0:
			tag, settled = "", settled || text != "{" && candidate != nil && !s.IsType(candidate.Text)
			if i = Closing(tokens, i); i < 0 {
				i = len(tokens)
			}
		}
	}
	if candidate != nil {
		names = append(names, guess{token: *candidate})
	}
	return names
}
