package header

import (
	"strings"

	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/internal/cfront"
)

// isCompoundLiteral reports whether tokens are "(T){...}", in any more brackets.
func isCompoundLiteral(tokens []cfront.Token) bool {
	tokens = unbracketed(tokens)
	end := cfront.Closing(tokens, 0)
	return end > 1 && tokens[0].Text == "(" && end+1 < len(tokens) && tokens[end+1].Text == "{"
}

func unbracketed(tokens []cfront.Token) []cfront.Token {
	for range cfront.MaxNesting {
		if len(tokens) < 3 || tokens[0].Text != "(" || cfront.Closing(tokens, 0) != len(tokens)-1 {
			break
		}
		tokens = tokens[1 : len(tokens)-1]
	}
	return tokens
}

// initializer evaluates a macro that is a list in braces. Its type is the manifest's, else that of a compound literal or
// of a leading sizeof, else the one that its name suggests.
func (r *macroReader) initializer(macro cfront.Macro) (*model.Const, *cfront.Error) {
	list := unbracketed(macro.Expansion)
	var written []cfront.Token
	if end := cfront.Closing(list, 0); list[0].Text == "(" {
		written, list = list[1:end], list[end+1:]
	} else {
		written = leadingSizeof(list)
	}
	if name, ok := r.manifest.Header.Initializers[macro.Name]; ok {
		return r.declaredInitializer(macro.Name, name, list)
	}
	if len(written) > 0 {
		if t, err := r.scope.Type(written); err == nil && r.all.Resolve(t).Kind == model.KindRecord {
			return r.scope.Initializer(t, list)
		}
	}
	if t := r.typeByName(macro.Name); t != nil {
		return r.scope.Initializer(t, list)
	}
	return nil, &cfront.Error{Fault: cfront.Unsupported, Message: "it is an initializer whose type is not known; name it in header.initializers"}
}

// declaredInitializer evaluates a list as the type that the manifest names. A failure is then the manifest's fault.
func (r *macroReader) declaredInitializer(macro, typeName string, list []cfront.Token) (*model.Const, *cfront.Error) {
	place := r.manifest.Place("header", "initializers", macro)
	written := []cfront.Token{{Text: "__extension__", Pos: place}}
	for word := range strings.FieldsSeq(typeName) {
		written = append(written, cfront.Token{Text: word, Pos: place})
	}
	var constant *model.Const
	t, err := r.scope.Type(written)
	if err == nil {
		constant, err = r.scope.Initializer(t, list)
	}
	if err != nil {
		r.diags.Errorf(model.CodeManifest, place, "%s is no initializer of %s: %s", macro, typeName, err.Message)
	}
	return constant, err
}

// leadingSizeof returns T if a list's first value is sizeof(T).
func leadingSizeof(list []cfront.Token) []cfront.Token {
	for i, token := range list {
		switch {
		case token.Text == ",":
			return nil
		case token.Text == "sizeof" && cfront.Closing(list, i+1) > 0:
			return list[i+2 : cfront.Closing(list, i+1)]
		}
	}
	return nil
}

// typeByName finds fooConfig_t for FOO_CONFIG_INITIALIZER. It returns nil unless exactly one record fits.
func (r *macroReader) typeByName(macro string) *model.Type {
	if r.records == nil {
		r.indexRecords()
	}
	name := loosely(macro)
	for _, word := range []string{"initializer", "initialiser", "init", "default", "null", "zero"} {
		candidates := r.records[strings.TrimSuffix(name, word)]
		if !strings.HasSuffix(name, word) || len(candidates) == 0 {
			continue
		}
		for _, other := range candidates {
			if r.all.Resolve(other).Name != r.all.Resolve(candidates[0]).Name {
				return nil
			}
		}
		return candidates[0]
	}
	return nil
}

func (r *macroReader) indexRecords() {
	r.records = map[string][]*model.Type{}
	add := func(t *model.Type) {
		if key := loosely(strings.TrimSuffix(t.Name, "_t")); r.all.Resolve(t).Kind == model.KindRecord {
			r.records[key] = append(r.records[key], t)
		}
	}
	for _, typedef := range r.all.Typedefs {
		add(&model.Type{Kind: model.KindTypedef, Name: typedef.Name})
	}
	for _, record := range r.all.Records {
		add(&model.Type{Kind: model.KindRecord, Name: record.Name})
	}
}

func loosely(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }
