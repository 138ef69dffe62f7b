package main

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/symgen/symgen/bind"
	"github.com/symgen/symgen/bind/pair"
	"github.com/symgen/symgen/emit"
	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/manifest"
)

// buildPairs makes the package of a manifest that joins two others.
func (in *invocation) buildPairs(p *project) (output, bool) {
	m := p.manifest
	pairs, diagnostics := manifest.ParsePairsFile(m.Pairs)
	if !in.report(diagnostics) {
		return output{}, false
	}
	input := pair.Input{Manifest: m, Pairs: pairs, Extras: in.extras(p)}
	for i, side := range pairs.Sides {
		// The flags are about the joint package, and a side's notes belong to its own run.
		var plain invocation
		input.Sides[i] = plain.planSide(manifestAt(relativeTo(filepath.Dir(m.Pairs), side.Manifest)))
		for _, d := range plain.diagnostics {
			if d.Severity == model.Error {
				in.diagnostics.Errorf(d.Code, side.Pos, "the side %s cannot be planned: %s", side.Name, d)
			}
		}
		if input.Sides[i] == nil || plain.diagnostics.Failed() {
			return output{}, false
		}
	}
	plan, diagnostics := pair.Bind(input)
	if !in.report(diagnostics) {
		return output{}, false
	}
	files, err := emit.Pair(plan)
	summary := fmt.Sprintf("%d pairs of functions; doc.go lists what is left out (%d)", len(plan.Methods), len(plan.LeftOut))
	return output{m.Output, m.Package, files, summary}, !in.failOn(m.File, err)
}

// planSide returns the plan of one side's manifest, or nil after an error.
func (in *invocation) planSide(file string) *bind.Plan {
	p := in.openManifest(file)
	if p == nil {
		return nil
	}
	p.manifest.Package = cmp.Or(p.manifest.Package, packageNameOf(p.manifest.Output))
	input, ok := in.read(p)
	if !ok {
		return nil
	}
	plan, diagnostics := bind.Bind(input)
	in.report(diagnostics)
	return plan
}
