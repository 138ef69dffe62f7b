package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/symgen/symgen/bind"
	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/header"
	"github.com/symgen/symgen/parser/manifest"
	"github.com/symgen/symgen/parser/table"
)

const extraSuffix = ".go.in"

// project is one library's inputs: its manifest with the flags applied, and every path made usable.
type project struct {
	manifest *model.Manifest
	// lib is the built-in library that it inherits from, or nil.
	lib *builtin
	// fromHeaders says that the API comes from the headers, not from a snapshot.
	fromHeaders bool
	// table is set once it has been scanned.
	table *table.Table
	// only, if not nil, picks this project's entries of a table that several share.
	only func(model.Entry) bool
}

// openManifest returns the project of a manifest's file, or nil after an error.
func (in *invocation) openManifest(file string) *project {
	m, diagnostics := manifest.ParseFile(file)
	if !in.report(diagnostics) {
		return nil
	}
	dir := filepath.Dir(file)
	for _, path := range []*string{&m.Output, &m.Table, &m.Snapshot, &m.Pairs} {
		*path = relativeTo(dir, *path)
	}
	for i, folder := range m.Header.Include {
		m.Header.Include[i] = relativeTo(dir, folder)
	}
	for i, name := range m.Header.Files {
		if _, err := os.Stat(relativeTo(dir, name)); err == nil {
			m.Header.Files[i] = relativeTo(dir, name)
		}
	}
	if m.Library != "" && findBuiltin(m.Library) == nil {
		in.diagnostics.Errorf(model.CodeManifest, m.Place("library"), "%v", unknownLibrary(m.Library))
		return nil
	}
	m.Output = cmp.Or(m.Output, dir)
	return in.newProject(m)
}

func relativeTo(dir, path string) string {
	if path = filepath.FromSlash(path); path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func unknownLibrary(name string) error {
	return fmt.Errorf("no built-in library is called %q: there are %s", name, strings.Join(builtinNames(), ", "))
}

// newProject completes a manifest from the flags, its built-in library, and what all libraries share.
func (in *invocation) newProject(m *model.Manifest) *project {
	p := &project{lib: findBuiltin(m.Library), fromHeaders: len(in.headers) > 0 || len(m.Header.Files) > 0 && m.Snapshot == ""}
	if p.lib != nil {
		m = manifest.Inherit(m, p.lib.manifest())
	}
	m = manifest.Inherit(m, common())
	m.Table, m.Output, m.Package = cmp.Or(in.table, m.Table), cmp.Or(in.output, m.Output), cmp.Or(in.pkg, m.Package)
	m.Backend, m.Status.Type = cmp.Or(in.backend, m.Backend), cmp.Or(in.status, m.Status.Type)
	m.Prefixes = slices.Concat(in.prefixes, m.Prefixes)
	m.Tables.Dialects = slices.Concat(in.dialects, m.Tables.Dialects)
	m.Header.Include = slices.Concat(in.includes, m.Header.Include)
	m.Header.Defines = slices.Concat(m.Header.Defines, in.defines)
	if len(in.headers) > 0 {
		m.Header.Files = in.headers
	}
	if len(in.sonames) > 0 {
		m.Load.Linux, m.Load.Windows = nil, nil
	}
	for _, name := range in.sonames {
		if strings.EqualFold(filepath.Ext(name), ".dll") {
			m.Load.Windows = append(m.Load.Windows, name)
		} else {
			m.Load.Linux = append(m.Load.Linux, name)
		}
	}
	p.manifest = m
	return p
}

// oneProject returns the project of a command that takes a manifest or flags. It is nil after an error in the manifest.
func (in *invocation) oneProject() (*project, error) {
	switch {
	case len(in.args) > 1 || len(in.args) == 1 && in.lib != "":
		return nil, errors.New("give one manifest or --lib, not more")
	case len(in.args) == 1:
		return in.openManifest(manifestAt(in.args[0])), nil
	case in.lib != "" && findBuiltin(in.lib) == nil:
		return nil, unknownLibrary(in.lib)
	case in.lib == "" && len(in.headers) == 0 && in.table == "":
		return nil, errors.New("give a manifest, --lib or --header")
	default:
		return in.newProject(&model.Manifest{Library: in.lib}), nil
	}
}

// manifestAt lets a folder stand for the manifest in it.
func manifestAt(path string) string {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return filepath.Join(path, manifestName)
	}
	return path
}

// readAPI returns the project's snapshot, or nil after an error.
func (in *invocation) readAPI(p *project) *model.Snapshot {
	if in.docs && !p.fromHeaders {
		in.diagnostics.Add(model.Warning, model.CodeInput, model.Pos{File: p.manifest.File}, "", "--docs needs --header: a snapshot has no comments")
	}
	switch {
	case p.fromHeaders:
		snapshot, diagnostics := header.Parse(p.manifest, in.docs)
		in.report(diagnostics)
		return snapshot
	case p.manifest.Snapshot != "":
		return in.readSnapshot(p.manifest.Snapshot)
	case p.lib != nil:
		return p.lib.snapshot()
	default:
		return nil
	}
}

// readSnapshot returns the snapshot in a file, or nil after an error.
func (in *invocation) readSnapshot(file string) *model.Snapshot {
	info, err := os.Stat(file)
	if in.failOn(file, err) {
		return nil
	}
	if !info.Mode().IsRegular() || info.Size() > model.MaxSnapshotSize {
		in.fail(file, "a snapshot must be a regular file of at most %d MiB", model.MaxSnapshotSize>>20)
		return nil
	}
	data, err := os.ReadFile(file)
	if in.failOn(file, err) {
		return nil
	}
	snapshot, diagnostics := model.ReadSnapshot(file, data)
	if !in.report(diagnostics) {
		return nil
	}
	return snapshot
}

// keepEntries has the headers give up the entries that s lacks, whatever their names start with. It reports whether
// there are any, and so the headers must be read again.
func (p *project) keepEntries(s *model.Snapshot) bool {
	if !p.fromHeaders {
		return false
	}
	var lacking []string
	for _, e := range p.table.Entries() {
		name := e.HeaderName()
		if (p.only == nil || p.only(e)) && !slices.ContainsFunc(s.APIs, func(api *model.API) bool { return api.Declares(name) }) {
			lacking = append(lacking, name)
		}
	}
	p.manifest.Header.Keep = slices.Concat(p.manifest.Header.Keep, lacking)
	return len(lacking) > 0
}

func baseNames(paths []string) (names []string) {
	for _, path := range paths {
		names = append(names, filepath.Base(path))
	}
	return names
}

func (p *project) hasAPI() bool { return p.fromHeaders || p.manifest.Snapshot != "" || p.lib != nil }

// extras returns the hand-written files beside the manifest, and those of the built-in library that these do not replace.
func (in *invocation) extras(p *project) []bind.Extra {
	var extras []bind.Extra
	if p.manifest.File != "" {
		dir := filepath.Dir(p.manifest.File)
		files, err := os.ReadDir(dir)
		in.failOn(dir, err)
		for _, file := range files {
			if path := filepath.Join(dir, file.Name()); strings.HasSuffix(path, extraSuffix) && file.Type().IsRegular() {
				source, err := os.ReadFile(path)
				in.failOn(path, err)
				source = bytes.TrimPrefix(source, []byte("\ufeff"))
				extras = append(extras, bind.Extra{File: path, Source: source})
			}
		}
	}
	if p.lib != nil {
		for _, extra := range p.lib.extras() {
			if !slices.ContainsFunc(extras, func(own bind.Extra) bool { return filepath.Base(own.File) == filepath.Base(extra.File) }) {
				extras = append(extras, extra)
			}
		}
	}
	return extras
}
