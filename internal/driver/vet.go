package driver

import (
	"github.com/symgen/symgen/bind"
	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/exports"
)

// Vet checks the project's table against its API and, unless that is nil, against a library's exports. It returns how
// many entries it has checked.
func (p *Project) Vet(exported map[string]bool) (entries int, diags model.Diagnostics) {
	m := p.Manifest
	if m.Table == "" {
		diags.Errorf(model.CodeManifest, m.Place(), "the manifest names no table")
		return 0, diags
	}
	input, diags := p.Load()
	if input == nil {
		return 0, p.advise(diags)
	}
	api := input.Snapshot.APIs[0]
	if len(api.Funcs) == 0 {
		diags.Add(model.Warning, model.CodeInput, model.Pos{File: m.Table}, "",
			"no header declares a function, so no signature is checked: give --header or --lib")
	}
	bindings, more := bind.Match(api, m, input.Entries)
	diags = append(diags, more...)
	for _, later := range input.Snapshot.APIs[1:] {
		_, more := bind.Match(later, m, model.NewEntries(input.Entries, later.Target, api.Target))
		diags = append(diags, more...)
	}
	if exported != nil {
		diags = append(diags, bind.MissingExports(bindings, exported)...)
	}
	return len(input.Entries), p.advise(diags)
}

// ReadExports returns what the libraries export between them, or nil if there is none or one cannot be read.
func ReadExports(libraries []string) (exported map[string]bool, diags model.Diagnostics) {
	exported = map[string]bool{}
	for _, file := range libraries {
		names, err := exports.ReadFile(file)
		diags = append(diags, fileError(file, err)...)
		for _, name := range names {
			exported[name] = true
		}
	}
	if len(libraries) == 0 || diags.Failed() {
		return nil, diags
	}
	return exported, nil
}
