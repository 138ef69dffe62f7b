package cfront

import (
	"strconv"
	"strings"
)

// renamePragma gives a function or a variable another export.
const renamePragma = "redefine_extname"

// applyPragmas removes the pragmas from tokens, and marks each token with the packing in force. It returns the exports
// that they give to names.
func applyPragmas(tokens []Token) (kept []Token, exports map[string]string) {
	var state packing
	kept, exports = tokens[:0], map[string]string{}
	for i := 0; i < len(tokens); i++ {
		end := -1
		if tokens[i].Text == pragmaMark {
			end = Closing(tokens[:min(len(tokens), i+maxPragma)], i+1)
		}
		if end < 0 {
			tokens[i].Pack = state.value
			kept = append(kept, tokens[i])
			continue
		}
		words := strings.FieldsFunc(Spell(tokens[i+2:end]), func(r rune) bool { return strings.ContainsRune("\"(), \t", r) })
		switch i = end; {
		case len(words) > 0 && words[0] == "pack":
			state.apply(words[1:])
		case len(words) == 3 && words[0] == renamePragma && exports[words[1]] == "":
			exports[words[1]] = words[2]
		}
	}
	return kept, exports
}

// maxPragma is more tokens than any pragma has that means something here.
const maxPragma = 10

// packing is the state of #pragma pack.
type packing struct {
	value int64
	saved []savedPacking
}

type savedPacking struct {
	label string
	value int64
}

func (p *packing) apply(args []string) {
	var action, label string
	value := p.value
	for i, word := range args {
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
	case len(args) == 0:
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
