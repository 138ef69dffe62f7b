package main

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/symgen/symgen/bind"
	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/table"
)

// scanTable finds the entries of a project's table. versions are those of its own API, if that has been read.
func (in *invocation) scanTable(p *project, versions map[string]int64) {
	m := p.manifest
	opts := table.Options{
		Dialects: slices.Clone(m.Tables.Dialects), Prelude: m.Tables.Prelude,
		Defines: withVersions(m.Header.Defines, versions), Include: m.Header.Include,
		Targets: m.Targets, Unneeded: slices.Concat(m.Header.Empty, baseNames(m.Header.Files)),
	}
	var diagnostics model.Diagnostics
	p.table, diagnostics = table.ScanFile(m.Table, withBuiltinTables(opts))
	in.report(diagnostics)
}

// read returns all that a project's package is made from, and whether that can be used. The errors of a table do not
// end the run here, so that its other entries are still checked.
func (in *invocation) read(p *project) (bind.Input, bool) {
	m := p.manifest
	input := bind.Input{Manifest: m}
	if !p.hasAPI() {
		if m.Table == "" {
			in.diagnostics.Errorf(model.CodeManifest, m.Place(), "the manifest names no library, snapshot, header or table")
			return input, false
		}
		// What the table includes serves as its header.
		if p.table == nil {
			in.scanTable(p, nil)
		}
		m.Header.Files = p.table.Includes()
		p.fromHeaders = len(m.Header.Files) > 0
	}
	before := len(in.diagnostics)
	if input.Snapshot = emptySnapshot(); p.hasAPI() {
		if input.Snapshot = in.readAPI(p); input.Snapshot == nil {
			return input, false
		}
	}
	after := len(in.diagnostics)
	if m.Table == "" {
		return input, true
	}
	if p.table == nil {
		in.scanTable(p, input.Snapshot.Versions)
	}
	if len(p.table.Entries()) == 0 {
		return input, false // Scanning has said why.
	}
	if p.only == nil && p.lib != nil {
		p.only = func(entry model.Entry) bool { return libraryOf(entry) == p.lib || libraryOf(entry) == nil }
		if !slices.ContainsFunc(p.table.Entries(), p.only) {
			in.diagnostics.Errorf(model.CodeEmptyTable, model.Pos{File: m.Table}, "the table has no entries of %s", p.lib.name)
			return input, false
		}
	}
	if p.keepEntries(input.Snapshot) {
		in.diagnostics = slices.Delete(in.diagnostics, before, after)
		if input.Snapshot = in.readAPI(p); input.Snapshot == nil {
			return input, false
		}
	}
	resolved, diagnostics := p.table.Resolve(input.Snapshot, m.Status.Type, p.only)
	in.report(diagnostics)
	input.Entries, input.Snapshot = resolved.Entries, resolved.Snapshot
	return input, len(input.Entries) > 0
}

func emptySnapshot() *model.Snapshot {
	snapshot := &model.Snapshot{}
	for _, target := range model.Targets {
		api := &model.API{Target: target}
		api.Index()
		snapshot.APIs = append(snapshot.APIs, api)
	}
	return snapshot
}

// projectsOfFlags returns one project, or one for each built-in library in a table that comes with no library's name.
func (in *invocation) projectsOfFlags() ([]*project, error) {
	whole, err := in.oneProject()
	if err != nil || whole == nil {
		return nil, err
	}
	if len(in.args) > 0 || in.lib != "" || in.table == "" || len(in.sonames) > 0 && len(in.headers) > 0 {
		return []*project{whole}, nil
	}
	before := len(in.diagnostics)
	in.scanTable(whole, nil)
	owners := ownersOf(whole.table.Entries())
	var libs []*builtin
	for _, entry := range whole.table.Entries() {
		if lib := owners[entry.Name]; !slices.Contains(libs, lib) {
			libs = append(libs, lib)
		}
	}
	if len(in.headers) > 0 {
		// The table's conditions must see the header's versions, so it is scanned again.
		in.diagnostics, whole.table = in.diagnostics[:before], nil
	}
	switch {
	case len(libs) == 0 || libs[0] == nil && len(libs) == 1:
		return []*project{whole}, nil
	case len(libs) > 1 && (len(in.headers)+len(in.sonames) > 0 || in.pkg != "" || in.status != ""):
		return nil, errors.New("the table has entries of several libraries: say with --lib which one the other flags are for")
	}
	var projects []*project
	for _, lib := range libs {
		only := func(entry model.Entry) bool { return owners[entry.Name] == lib }
		if lib == nil {
			entry := whole.table.Entries()[slices.IndexFunc(whole.table.Entries(), only)]
			in.diagnostics.Add(model.Error, model.CodeUnknownName, entry.Pos, entry.Name,
				"%s belongs to no built-in library, unlike other entries: choose one with --lib, or describe yours with --header and --soname", entry.Name)
			continue
		}
		p := in.newProject(&model.Manifest{Library: lib.name, Package: lib.name})
		p.table, p.only, p.manifest.Output = whole.table, only, filepath.Join(in.output, lib.name)
		projects = append(projects, p)
	}
	return projects, nil
}

// ownersOf sorts entries into built-in libraries. A name that none knows joins a library that other entries belong to,
// if that one declares it, or it has that one's prefix.
func ownersOf(entries []model.Entry) map[string]*builtin {
	owners, present := map[string]*builtin{}, map[*builtin]bool{}
	for _, entry := range entries {
		owners[entry.Name] = libraryOf(entry)
		present[owners[entry.Name]] = true
	}
	for name, owner := range owners {
		shortest := len(name)
		for _, lib := range builtins() {
			if owner != nil || !present[lib] {
				continue
			}
			rest, _ := model.HasPrefix(name, lib.manifest().Prefixes)
			if lib.declares(name) {
				rest = ""
			}
			if len(rest) < shortest {
				owners[name], shortest = lib, len(rest)
			}
		}
	}
	return owners
}
