package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/symgen/symgen/internal/driver"
	"github.com/symgen/symgen/model"
)

// vetReport is what vet prints with --json.
type vetReport struct {
	Entries  int               `json:"entries"`
	Allowed  int               `json:"allowed"`
	Findings model.Diagnostics `json:"findings"`
}

func (in *invocation) vet() error {
	if in.Table == "" && len(in.args) == 0 {
		return errors.New("say with --table, or with a manifest, which table to check")
	}
	in.readAllowed()
	projects, err := in.projects()
	if err != nil {
		return err
	}
	exported, diags := driver.ReadExports(in.libraries)
	in.report(diags)
	var report vetReport
	for _, p := range projects {
		entries, diags := p.Vet(exported)
		report.Entries += entries
		in.report(diags)
	}
	if in.dropAllowed(); in.Allowed != nil {
		report.Allowed = in.Allowed.Dropped
	}
	slices.SortStableFunc(in.diagnostics, func(a, b model.Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Pos.File, b.Pos.File), cmp.Compare(a.Pos.Line, b.Pos.Line))
	})
	report.Findings = append(model.Diagnostics{}, in.diagnostics...)
	in.findings, in.diagnostics = in.diagnostics.Failed(), nil
	if in.json {
		in.printJSON(report)
	} else {
		in.printFindings(report)
	}
	return nil
}

// printFindings ends the first line of each with its code, which is what an allow file needs.
func (in *invocation) printFindings(report vetReport) {
	count := map[model.Severity]int{}
	for _, d := range report.Findings {
		count[d.Severity]++
		first, rest, _ := strings.Cut(d.String()+"\n", "\n")
		fmt.Fprintf(in.stderr, "%s [%s]\n%s", first, d.Code, rest)
	}
	fmt.Fprintf(in.stdout, "entries: %d, errors: %d, warnings: %d, allowed: %d\n",
		report.Entries, count[model.Error], count[model.Warning], report.Allowed)
}
