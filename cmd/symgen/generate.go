package main

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/symgen/symgen/bind"
	"github.com/symgen/symgen/emit"
	"github.com/symgen/symgen/model"
)

// output is a generated package, ready to be written.
type output struct {
	dir, pkg string
	files    []emit.File
	// summary is the line that tells what it holds.
	summary string
}

func (in *invocation) generate() error {
	projects, err := in.projectsToGenerate()
	if err != nil {
		return err
	}
	var outputs []output
	for _, p := range projects {
		if out, ok := in.build(p); ok {
			outputs = append(outputs, out)
		}
	}
	changes := in.planChanges(outputs)
	switch {
	case in.diagnostics.Failed():
	case in.check:
		in.reportStale(changes)
	case in.apply(changes):
		for _, out := range outputs {
			fmt.Fprintf(in.stdout, "%s: %s\n", out.dir, out.summary)
		}
	}
	return nil
}

func (in *invocation) projectsToGenerate() ([]*project, error) {
	if len(in.args) == 0 && (in.lib != "" || in.table != "" || len(in.headers) > 0) {
		if in.output == "" {
			return nil, errors.New("say with -o which folder to write to")
		}
		return in.projectsOfFlags()
	}
	ofOneLibrary := in.table != "" || in.output != "" || in.pkg != "" || in.status != "" ||
		len(in.headers)+len(in.prefixes)+len(in.sonames) > 0
	if in.lib != "" || ofOneLibrary && len(in.args) != 1 {
		return nil, errors.New("these flags describe one library: give one manifest, or else --lib, --table or --header")
	}
	files := in.args
	if len(files) == 0 {
		files = in.findManifests()
	}
	var projects []*project
	for _, file := range files {
		if p := in.openManifest(manifestAt(file)); p != nil {
			projects = append(projects, p)
		}
	}
	return projects, nil
}

// findManifests returns the manifests below the current folder, but not in the folders that the go command ignores.
func (in *invocation) findManifests() []string {
	var files []string
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if in.failOn(path, err) {
			return nil
		}
		name := entry.Name()
		if entry.IsDir() && path != "." && (name[0] == '.' || name[0] == '_' || slices.Contains([]string{"testdata", "vendor"}, name)) {
			return filepath.SkipDir
		}
		if name == manifestName {
			files = append(files, path)
		}
		return nil
	})
	if !in.failOn(".", err) && len(files) == 0 {
		in.fail("", "there is no %s below this folder: see symgen --help", manifestName)
	}
	return files
}

// build makes a project's package in memory.
func (in *invocation) build(p *project) (output, bool) {
	m := p.manifest
	if m.Package == "" {
		m.Package = packageNameOf(m.Output)
	}
	if !isPackageName(m.Package) {
		in.diagnostics.Errorf(model.CodeManifest, m.Place("package"),
			"%q cannot be the name of a package that others import: give another with --package, or in the manifest", m.Package)
		return output{}, false
	}
	if m.Pairs != "" {
		return in.buildPairs(p)
	}
	input, ok := in.read(p)
	if !ok {
		return output{}, false
	}
	if len(m.Load.Linux)+len(m.Load.Windows) == 0 {
		in.diagnostics.Add(model.Warning, model.CodeManifest, model.Pos{File: m.File}, "",
			"the library has no file name (--soname), so Load will need its path")
	}
	input.Extras = in.extras(p)
	plan, diagnostics := bind.Bind(input)
	if !in.report(diagnostics) {
		return output{}, false
	}
	files, err := emit.Package(plan)
	bound, goStyle := plan.Figures()
	summary := fmt.Sprintf("%d functions, %d in Go style", bound, goStyle)
	if len(plan.Unbound) > 0 {
		summary += fmt.Sprintf("; doc.go lists what is not bound (%d)", len(plan.Unbound))
	}
	return output{m.Output, m.Package, files, summary}, !in.failOn(m.File, err)
}

// packageNameOf returns a folder's name, without what a Go name cannot hold.
func packageNameOf(dir string) string {
	if absolute, err := filepath.Abs(dir); err == nil {
		dir = absolute
	}
	return strings.Map(func(r rune) rune {
		if r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, filepath.Base(dir))
}
