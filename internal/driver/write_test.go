package driver

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/symgen/symgen/emit"
)

// folderWith returns a package of n files, whose folder holds other files that carry symgen's marker.
func folderWith(t *testing.T, n int, others ...string) *Package {
	pkg := &Package{Dir: t.TempDir(), Name: "z"}
	for i := range n {
		pkg.Files = append(pkg.Files, emit.File{Name: strings.Repeat("z", i+1) + ".go", Content: []byte(emit.Marker + "\n")})
	}
	for _, name := range others {
		if err := os.WriteFile(filepath.Join(pkg.Dir, name), []byte(emit.Marker), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return pkg
}

func planned(t *testing.T, pkg *Package) Changes {
	changes, diags := PlanPackages(pkg)
	if diags != nil {
		t.Error(diags)
	}
	return changes
}

func written(t *testing.T, changes Changes) {
	if diags := changes.Write(); diags != nil {
		t.Error(diags)
	}
}

func expectFiles(t *testing.T, pkg *Package, want ...string) {
	t.Helper()
	var got []string
	entries, err := os.ReadDir(pkg.Dir)
	for _, entry := range entries {
		got = append(got, entry.Name())
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("the folder holds %q (%v), want %q", got, err, want)
	}
}

func TestTwoRunsRemoveOneStaleFile(t *testing.T) {
	pkg := folderWith(t, 1, "stale.go")
	first, second := planned(t, pkg), planned(t, pkg)
	written(t, first)
	written(t, second)
	expectFiles(t, pkg, "z.go")
}

func TestNextRunCleansUpAfterAKilledOne(t *testing.T) {
	pkg := folderWith(t, 1, ".symgen-allow")
	written(t, planned(t, pkg))
	if _, err := (change{filepath.Join(pkg.Dir, "z.go"), []byte("half")}).stage(); err != nil {
		t.Fatal(err)
	}
	if diags := planned(t, pkg).Check(); diags != nil {
		t.Error("a leftover makes the output stale:", diags)
	}
	written(t, planned(t, pkg))
	expectFiles(t, pkg, ".symgen-allow", "z.go")
}

func TestRunOutlivesAnothersCleaning(t *testing.T) {
	pkg := folderWith(t, 1)
	file := planned(t, pkg).files[0]
	staged, err := file.stage()
	if err != nil {
		t.Fatal(err)
	}
	removeAll(temporariesIn(pkg.Dir))
	if err := file.commit(&staged); err != nil {
		t.Error(err)
	}
	expectFiles(t, pkg, "z.go")
}

func TestManyRunsAtOnce(t *testing.T) {
	pkg := folderWith(t, 3, "old.go", "older.go")
	var runs sync.WaitGroup
	for range 16 {
		runs.Go(func() { written(t, planned(t, pkg)) })
	}
	runs.Wait()
	expectFiles(t, pkg, "z.go", "zz.go", "zzz.go")
}
