package manifest

import (
	"go/token"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/internal/source"
)

// ParsePairsFile reads the table of pairs at path.
func ParsePairsFile(path string) (*model.Pairs, model.Diagnostics) {
	data, diags := source.Read(path)
	if diags.Failed() {
		return nil, diags
	}
	return ParsePairs(path, data)
}

// ParsePairs reads a table of pairs. It reports every fault that shows without the two sides, and then returns nil.
func ParsePairs(name string, data []byte) (*model.Pairs, model.Diagnostics) {
	data, diags := source.Decode(name, data)
	if len(data) > MaxSize {
		diags.Errorf(model.CodeInput, model.Pos{File: name}, "the table is larger than the limit of %d MiB", MaxSize>>20)
	}
	if diags.Failed() {
		return nil, diags
	}
	root, diags := parseTree(name, data)
	if root == nil {
		return nil, diags
	}
	p := &model.Pairs{}
	v := value{root, &reading{map[string]model.Pos{}, diags}, ""}
	v.read(keys{
		"sides":     both(&p.Sides, readSide),
		"types":     namePairs(&p.Types, goName, goName),
		"constants": namePairs(&p.Constants, goName, goName),
		"enums":     each(&p.Enums, value.elements, readEnumPair),
		"structs":   each(&p.Structs, value.elements, readStructPair),
		"functions": each(&p.Functions, value.entries, readFunctionPair),
		"left_out":  namePairs(&p.LeftOut, namePattern, line),
	}, "sides", "functions")
	if v.diags.Failed() {
		return nil, v.diags
	}
	return p, nil
}

func each[T any](into *[]T, children func(value) []value, read func(value) T) func(value) {
	return func(v value) {
		for _, child := range children(v) {
			*into = append(*into, read(child))
		}
	}
}

// both reads a list with an element for each side.
func both[T any](into *[2]T, read func(value) T) func(value) {
	return func(v value) {
		var all []T
		each(&all, value.elements, read)(v)
		if copy(into[:], all); len(all) != len(into) && v.kind == unstable.Array {
			v.errorf("must have two elements, one for each side")
		}
	}
}

func namePairs(into *[]model.NamePair, validKey, valid check) func(value) {
	return each(into, value.entries, func(v value) model.NamePair {
		p := model.NamePair{Name: v.key, Pos: v.pos}
		v.report(validKey(v.key))
		text(&p.With, valid)(v)
		return p
	})
}

func readSide(v value) model.PairSide {
	side := model.PairSide{Pos: v.pos}
	v.read(keys{
		"name":     text(&side.Name, goName),
		"manifest": text(&side.Manifest, line),
		"import":   text(&side.Import, line),
		"adapter":  text(&side.Adapter, must("a method's name in Go", token.IsIdentifier)),
	}, "name", "manifest", "import")
	return side
}

func readEnumPair(v value) (e model.EnumPair) {
	e.Pos = v.pos
	v.read(keys{
		"name":    text(&e.Name, goName),
		"with":    text(&e.With, goName),
		"flags":   flag(&e.Flags),
		"partial": flag(&e.Partial),
		"values":  namePairs(&e.Values, goName, goName),
		"omit":    list(&e.Omit, goName),
		"unlike":  list(&e.Unlike, goName),
		"prefixes": both(&e.Prefixes, func(v value) (prefix string) {
			text(&prefix, goName)(v)
			return prefix
		}),
	}, "name")
	return e
}

func readStructPair(v value) (s model.StructPair) {
	s.Pos = v.pos
	v.read(keys{
		"name":   text(&s.Name, goName),
		"with":   text(&s.With, goName),
		"fields": namePairs(&s.Fields, goName, line),
		"as":     namePairs(&s.As, goName, identifier),
		"omit":   list(&s.Omit, goName),
	}, "name", "with")
	return s
}

func readFunctionPair(v value) (f model.FunctionPair) {
	f.Name, f.Pos = v.key, v.pos
	v.report(goName(v.key))
	if v.kind != unstable.Table {
		text(&f.With, goName)(v)
		return f
	}
	parameterName := must("a parameter's name in Go", token.IsIdentifier)
	v.read(keys{
		"with":  text(&f.With, goName),
		"as":    namePairs(&f.As, parameterName, identifier),
		"fixed": namePairs(&f.Fixed, parameterName, goName),
	}, "with")
	return f
}
