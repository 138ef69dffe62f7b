package cfront

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A macro's expansion is had by a probe: a use of it after the unit's last line. cc's work on one probe is quadratic in
// the depth of the macros behind it, so a chain of them is cut into parts. Once a part has been probed, a stand-in
// replaces it, and Scope.Macros later puts in its value or its tokens.
const (
	probesName = "<macros>"
	// probeCall is a predefined macro that gives probeMark and then its argument, expanded in isolation.
	probeCall = "__symgen_probe"
	probeMark = "__symgen_macro"
	partMark  = "__symgen_part_"

	// A macro with so many levels of macros behind it, or so many of their tokens, becomes a part.
	partDepth, partSize = 8, 2_000
	// maxProbe limits the tokens that a probe is expected to give.
	maxProbe = 1_000_000
)

// probes is the text that expands the selected macros.
type probes struct {
	// selected are in the order of their definitions, and parts in that of their need.
	selected, parts []*definition
	// lines holds the macro that each line of text is about.
	lines []*definition
	text  strings.Builder

	limits   *macroLimits
	isChosen map[string]bool
	costs    map[string]probeCost
}

// probeCost estimates a macro's expansion, down to the parts.
type probeCost struct{ depth, size int }

func (p *pass) planProbes() *probes {
	plan := &probes{limits: p.limits, isChosen: map[string]bool{}, costs: map[string]probeCost{}}
	if p.config.Expand == nil {
		return plan
	}
	selects := p.config.Expand(p.unit.Files)
	for _, include := range p.unit.Files {
		f := p.entered[include.File]
		for _, macro := range f.macros {
			if macro.name != f.guard && (Token{Text: macro.name}).IsName() && !plan.isChosen[macro.name] && selects(macro.name, f.name) {
				plan.isChosen[macro.name], plan.selected = true, append(plan.selected, macro)
			}
		}
	}
	for _, macro := range plan.selected {
		plan.visit(macro.name)
	}
	for _, part := range plan.parts {
		plan.write(part, "#pragma pop_macro(%q)")
	}
	return plan
}

// visit probes the macros that a name needs, and then the name, if it is selected or becomes a part.
func (p *probes) visit(name string) probeCost {
	definitions := p.limits.macros[name]
	cost, known := p.costs[name]
	if known || definitions == nil {
		return cost
	}
	p.costs[name] = cost // a macro does not expand within itself
	behind := 0
	for _, d := range definitions {
		size := 0
		for _, mention := range d.mentions {
			inner := p.visit(mention)
			cost.depth, size = max(cost.depth, inner.depth+1), size+inner.size
		}
		behind = max(behind, size)
		cost.size = max(cost.size, min((size+d.length)*most(p.limits.copiesIn(d.calls, 0)), maxProbe+1))
	}
	if p.limits.isOver(name) {
		cost.size = maxProbe + 1
	}
	takesArguments := slices.ContainsFunc(definitions, func(d *definition) bool { return d.params > 0 })
	switch d := definitions[0]; {
	case cost.size > maxProbe:
	case !takesArguments && (cost.depth >= partDepth || behind > partSize):
		for _, line := range []string{probeCall + "(%s)", "#pragma push_macro(%q)", "#ifdef %s", "#undef %s", "#define %s " + standIn(len(p.parts)), "#endif %.0s"} {
			p.write(d, line)
		}
		p.parts, cost = append(p.parts, d), probeCost{}
	case p.isChosen[name]:
		p.write(d, probeCall+"(%s)")
	}
	p.costs[name] = cost
	return cost
}

// write adds a line, whose format takes the macro's name.
func (p *probes) write(macro *definition, format string) {
	fmt.Fprintf(&p.text, format+"\n", macro.name)
	p.lines = append(p.lines, macro)
}

func standIn(part int) string { return partMark + strconv.Itoa(part) + "_" }
