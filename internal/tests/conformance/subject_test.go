package conformance

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/symgen/symgen/internal/driver"
	"github.com/symgen/symgen/internal/tests/conformance/callee"
	"github.com/symgen/symgen/internal/tests/support/clib"
	"github.com/symgen/symgen/model"
)

const module = "github.com/symgen/symgen"

// subject is a package to check.
type subject struct {
	callee.Input
	// dir is the package's folder.
	dir string
	// flags are for the C compiler.
	flags []string
	// scenario is a Go file for the program, which defines the function of that name for this package.
	scenario []byte
	// tamper, if not nil, changes the C library's source.
	tamper func(source string) string
	// seed chooses the values that are passed, and hint says how to see a failure again.
	seed uint64
	hint string
}

func must[T any](v T, diagnostics model.Diagnostics) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if diagnostics.Failed() {
			t.Fatal(diagnostics.String())
		}
		return v
	}
}

func readFile(t *testing.T, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func writeFile(t *testing.T, data []byte, path ...string) {
	t.Helper()
	file := filepath.Join(path...)
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, data, 0o666); err != nil {
		t.Fatal(err)
	}
}

// checkedIn plans the package of a built-in library again, from the folder with its manifest, snapshot and table.
func checkedIn(t *testing.T, dir string) *subject {
	return subjectOf(must(must(driver.Open(dir, driver.Options{}))(t).Build())(t))
}

// generate writes the package of a manifest's header into the work folder.
func generate(t *testing.T, work string, m *model.Manifest) *subject {
	pkg := must(driver.New(m, driver.Options{Output: filepath.Join(work, m.Package)}).Build())(t)
	if len(pkg.Plan.Targets) != len(model.Targets) {
		t.Fatalf("%s is bound on only %d targets", m.Header.Files[0], len(pkg.Plan.Targets))
	}
	must(pkg, must(driver.PlanPackages(pkg))(t).Write())(t)
	s := subjectOf(pkg)
	s.Header = string(readFile(t, m.Header.Files[0]))
	return s
}

func subjectOf(pkg *driver.Package) *subject {
	return &subject{Input: callee.Input{Manifest: pkg.Input.Manifest, Entries: pkg.Input.Entries, Plan: pkg.Plan}, dir: pkg.Dir, seed: *seed}
}

// inEachVersion returns the subject once for each major version that its package supports.
func (s *subject) inEachVersion(t *testing.T) (subjects []*subject) {
	if len(s.Manifest.Majors) == 0 {
		return []*subject{s}
	}
	files := map[int]string{s.Manifest.Version.Major: s.Manifest.Snapshot}
	for major, settings := range s.Manifest.Majors {
		files[major] = settings.Snapshot
	}
	for _, major := range slices.Sorted(maps.Keys(files)) {
		one := *s
		one.Version = &callee.Version{Major: major, Snapshot: must(model.ReadSnapshot(files[major], readFile(t, files[major])))(t)}
		one.hint += fmt.Sprintf(" in version %d", major)
		subjects = append(subjects, &one)
	}
	return subjects
}

// workFolder returns a new folder inside the module, where generated code builds with no go.mod of its own.
func workFolder(t *testing.T) string {
	build := filepath.Join(clib.Root(t), ".build")
	if err := os.MkdirAll(build, 0o777); err != nil {
		t.Fatal(err)
	}
	work, err := os.MkdirTemp(build, "conformance-") //nolint:usetesting // t.TempDir is outside the module
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if *keep {
			t.Log("kept", work)
		} else if err := os.RemoveAll(work); err != nil {
			t.Error(err)
		}
	})
	return work
}
