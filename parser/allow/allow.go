// Package allow reads a list of known findings. Each line has a code and its subject, and # starts a comment.
//
// It is a part of the symgen command. Programs that only call a GPU library do not need it.
package allow

import (
	"slices"
	"strings"

	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/internal/source"
)

// Rule allows the findings of one code about one name.
type Rule struct {
	Pos     model.Pos
	Code    model.Code
	Subject string
}

// Codes lists the codes that can be allowed: those of findings about one entry or one included file.
var Codes = []model.Code{
	model.CodeUnknownType, model.CodeDuplicate, model.CodeConflict, model.CodeUnknownName, model.CodeLooseMatch,
	model.CodeMismatch, model.CodeAmbiguous, model.CodePlainExport, model.CodeMissingExport, model.CodeMissingInclude,
}

const maxFaults = 100

// ParseFile reads the rules at path.
func ParseFile(path string) ([]Rule, model.Diagnostics) {
	data, diags := source.Read(path)
	var rules []Rule
	pos := model.Pos{File: path, Col: 1}
	for line := range strings.Lines(string(data)) {
		pos.Line++
		line, _, _ = strings.Cut(line, "#")
		switch words := strings.Fields(line); {
		case len(words) == 0:
		case len(diags) == maxFaults:
			return rules, diags
		case len(words) > 1 && words[0] == string(model.CodeMissingInclude):
			// A file's name may hold spaces.
			_, name, _ := strings.Cut(line, words[0])
			rules = append(rules, Rule{pos, model.CodeMissingInclude, strings.Trim(strings.TrimSpace(name), `"<>`)})
		case len(words) != 2 || !model.IsIdentifier(words[1]):
			diags.Errorf(model.CodeInput, pos, "write a code and a C name, such as: %s myFunction", model.CodeLooseMatch)
		case !slices.Contains(Codes, model.Code(words[0])):
			diags.Errorf(model.CodeInput, pos, "%.80q is none of the codes that can be allowed: %v", words[0], Codes)
		default:
			rules = append(rules, Rule{pos, model.Code(words[0]), words[1]})
		}
	}
	return rules, diags
}
