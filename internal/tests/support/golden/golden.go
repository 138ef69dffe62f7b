// Package golden runs the cases in testdata/golden, each a small input with what is expected of it.
//
// A case is a txtar archive. A section called "want VIEW ARG..." holds an expected output, and any other is an input.
// The tests of bind and of emit each check their own views. With -update, they rewrite those: see "make golden".
package golden

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/symgen/symgen/internal/driver"
	"github.com/symgen/symgen/internal/tests/support/clib"
	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/manifest"
)

var update = flag.Bool("update", false, "write the expected outputs in testdata/golden again")

const (
	wantPrefix   = "want "
	manifestName = "symgen.toml"
)

// Case is a case that has been built. Its inputs are in the current folder.
type Case struct {
	Project *driver.Project
	// Package is nil if the input is refused.
	Package     *driver.Package
	Diagnostics model.Diagnostics

	path    string
	archive *txtar.Archive
}

// Each builds each case, and calls test with it in a subtest of its name.
func Each(t *testing.T, test func(*testing.T, *Case)) {
	paths, err := filepath.Glob(filepath.Join(clib.Root(t), "testdata", "golden", "*.txtar"))
	if len(paths) == 0 {
		t.Fatalf("testdata/golden has no cases (%v)", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) { test(t, build(t, path)) })
	}
}

func build(t *testing.T, path string) *Case {
	archive, err := txtar.ParseFile(path)
	check(t, err)
	inputs, err := txtar.FS(archive)
	check(t, err)
	t.Chdir(t.TempDir())
	check(t, os.CopyFS(".", inputs))

	m, diagnostics := manifest.ParseFile(manifestName)
	if diagnostics.Failed() {
		t.Fatal(diagnostics)
	}
	// A manifest that names no package is spared what nearly all cases would repeat.
	var options driver.Options
	if m.Package == "" {
		options = driver.Options{Package: "z", Headers: []string{"z.h"}, Prefixes: []string{"z"}, Sonames: []string{"libz.so"}}
	}
	c := &Case{Project: driver.New(m, options), path: path, archive: archive}
	c.Package, c.Diagnostics = c.Project.Build()
	return c
}

// Wants returns the names of the expected outputs, without "want ".
func (c *Case) Wants() (names []string) {
	for _, file := range c.archive.Files {
		if name, ok := strings.CutPrefix(file.Name, wantPrefix); ok {
			names = append(names, name)
		}
	}
	return names
}

// Check compares got with the expected output of that name, or with -update replaces that.
func (c *Case) Check(t *testing.T, name, got string) {
	t.Helper()
	if got = strings.TrimSpace(got); got == "" {
		t.Errorf("%s: there is nothing to compare", name)
		return
	}
	file := &c.archive.Files[slices.IndexFunc(c.archive.Files, func(f txtar.File) bool { return f.Name == wantPrefix+name })]
	switch diff := cmp.Diff(strings.TrimSpace(string(file.Data)), got); {
	case diff == "":
	case *update:
		file.Data = []byte(got + "\n")
		check(t, os.WriteFile(c.path, txtar.Format(c.archive), 0o666))
	default:
		t.Errorf("%s (-want +got); if it is right, run make golden:\n%s", name, diff)
	}
}

// IsOfBind reports whether the tests of bind check an expected output. Those of emit check all others.
func IsOfBind(name string) bool {
	view, _, _ := strings.Cut(name, " ")
	return view == "plan" || view == "diagnostics" || view == "vet"
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
