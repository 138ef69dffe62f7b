package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/symgen/symgen/bind"
	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/allow"
	"github.com/symgen/symgen/parser/exports"
)

// vetReport is what vet prints with --json.
type vetReport struct {
	Entries  int               `json:"entries"`
	Allowed  int               `json:"allowed"`
	Findings model.Diagnostics `json:"findings"`
}

func (in *invocation) vet() error {
	if in.table == "" && len(in.args) == 0 {
		return errors.New("say with --table, or with a manifest, which table to check")
	}
	projects, err := in.projectsOfFlags()
	if err != nil {
		return err
	}
	exported := in.readExports()
	var report vetReport
	for _, p := range projects {
		report.Entries += in.vetProject(p, exported)
	}
	if in.allow != "" {
		report.Allowed = in.dropAllowed()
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

// vetProject returns how many entries it has checked.
func (in *invocation) vetProject(p *project, exported map[string]bool) int {
	if p.manifest.Table == "" {
		in.diagnostics.Errorf(model.CodeManifest, p.manifest.Place(), "the manifest names no table")
		return 0
	}
	input, ok := in.read(p)
	if !ok {
		return 0
	}
	api := input.Snapshot.APIs[0]
	if len(api.Funcs) == 0 {
		in.diagnostics.Add(model.Warning, model.CodeInput, model.Pos{File: p.manifest.Table}, "",
			"no header declares a function, so no signature is checked: give --header or --lib")
	}
	bindings, diagnostics := bind.Match(api, p.manifest, input.Entries)
	in.report(diagnostics)
	for _, later := range input.Snapshot.APIs[1:] {
		_, diagnostics := bind.Match(later, p.manifest, model.NewEntries(input.Entries, later.Target, api.Target))
		in.report(diagnostics)
	}
	if exported != nil {
		in.report(bind.MissingExports(bindings, exported))
	}
	return len(input.Entries)
}

// readExports returns what the libraries export between them, or nil if there is none or one cannot be read.
func (in *invocation) readExports() map[string]bool {
	exported, ok := map[string]bool{}, len(in.libraries) > 0
	for _, file := range in.libraries {
		names, err := exports.ReadFile(file)
		ok = !in.failOn(file, err) && ok
		for _, name := range names {
			exported[name] = true
		}
	}
	if !ok {
		return nil
	}
	return exported
}

// dropAllowed removes the findings that the allow file lists, and returns how many. It warns of a line that lists none.
func (in *invocation) dropAllowed() int {
	rules, diagnostics := allow.ParseFile(in.allow)
	type finding struct {
		code    model.Code
		subject string
	}
	used := map[finding]bool{}
	for _, rule := range rules {
		used[finding{rule.Code, rule.Subject}] = false
	}
	before := len(in.diagnostics)
	in.diagnostics = slices.DeleteFunc(in.diagnostics, func(d model.Diagnostic) bool {
		_, allowed := used[finding{d.Code, d.Subject}]
		if allowed {
			used[finding{d.Code, d.Subject}] = true
		}
		return allowed
	})
	dropped := before - len(in.diagnostics)
	for _, rule := range rules {
		if !used[finding{rule.Code, rule.Subject}] {
			diagnostics.Add(model.Warning, model.CodeUnusedAllow, rule.Pos, rule.Subject,
				"%s has no %s finding: remove this line", rule.Subject, rule.Code)
		}
	}
	in.report(diagnostics)
	return dropped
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

func (in *invocation) printJSON(report any) {
	encoder := json.NewEncoder(in.stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	in.failOn("", encoder.Encode(report))
}
