package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/symgen/symgen/bind"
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
	case in.table == "" && len(in.dialects)+len(in.defines)+len(in.includes) > 0:
		return errors.New("--macro, -D and -I are for a table: give --table")
	}
	before, after := in.snapshotNamed(in.args[0]), in.snapshotNamed(in.args[1])
	if before == nil || after == nil {
		return nil
	}
	report := diffReport{Changes: []model.Change{}}
	if in.table == "" {
		report.Changes = append(report.Changes, model.Diff(before, after, nil)...)
	} else if report.Changes = append(report.Changes, in.diffTable(before, after)...); in.diagnostics.Failed() {
		return nil
	}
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

// snapshotNamed returns the snapshot in a file or, if there is no such file, that of a built-in library.
func (in *invocation) snapshotNamed(name string) *model.Snapshot {
	if info, err := os.Stat(name); findBuiltin(name) != nil && (err != nil || info.IsDir()) {
		return findBuiltin(name).snapshot()
	}
	return in.readSnapshot(name)
}

// diffTable returns the changes that reach the table's entries.
func (in *invocation) diffTable(before, after *model.Snapshot) []model.Change {
	p := in.newProject(&model.Manifest{Library: libraryNameOf(before.APIs[0])})
	if in.scanTable(p, before.Versions); in.diagnostics.Failed() {
		return nil
	}
	// What is wrong with an entry is for vet to say.
	bindingsIn := func(snapshot *model.Snapshot) (*model.Snapshot, []bind.Binding) {
		resolved, _ := p.table.Resolve(snapshot, p.manifest.Status.Type, nil)
		bindings, _ := bind.Match(resolved.Snapshot.APIs[0], p.manifest, resolved.Entries)
		return resolved.Snapshot, slices.DeleteFunc(bindings, func(b bind.Binding) bool { return b.Func == nil && b.Var == nil })
	}
	before, bound := bindingsIn(before)
	after, now := bindingsIn(after)
	all := len(p.table.Entries())
	if len(bound) == 0 {
		in.diagnostics.Errorf(model.CodeEmptyTable, model.Pos{File: in.table}, "no entry of the table is in %s", in.args[0])
		return nil
	}
	if len(bound) < all {
		in.diagnostics.Add(model.Note, model.CodeUnknownName, model.Pos{File: in.table}, "",
			"%d of the %d entries are compared: the others are repeats, or do not match %s", len(bound), all, in.args[0])
	}
	return bind.DiffBindings(before, after, bound, now)
}

// libraryNameOf returns the built-in library that has most of an API's functions, or "".
func libraryNameOf(api *model.API) string {
	count := map[*builtin]int{}
	for _, f := range api.Funcs {
		lib := libraryOf(model.Entry{Name: f.Name})
		if count[lib]++; lib != nil && 2*count[lib] > len(api.Funcs) {
			return lib.name
		}
	}
	return ""
}
