package main

import (
	"errors"
	"fmt"

	"github.com/symgen/symgen/internal/driver"
	"github.com/symgen/symgen/model"
)

// diffReport is what diff prints with --json.
type diffReport struct {
	Breaking int            `json:"breaking"`
	Changes  []model.Change `json:"changes"`
}

func (in *invocation) diff() error {
	switch {
	case len(in.args) != 2:
		return errors.New("give two snapshots, the old one first")
	case in.Table == "" && len(in.Dialects)+len(in.Defines)+len(in.Undefines)+len(in.Includes) > 0:
		return errors.New("--macro, -D, -U and -I are for a table: give --table")
	}
	changes, diags := driver.Diff(in.args[0], in.args[1], in.Options)
	if !in.report(diags) {
		return nil
	}
	report := diffReport{Changes: append([]model.Change{}, changes...)}
	for _, change := range report.Changes {
		if change.Breaking {
			report.Breaking++
		}
	}
	if in.findings = report.Breaking > 0; in.json {
		in.printJSON(report)
		return nil
	}
	for _, change := range report.Changes {
		fmt.Fprintln(in.stdout, change)
	}
	fmt.Fprintf(in.stdout, "changes: %d, breaking: %d\n", len(report.Changes), report.Breaking)
	return nil
}
