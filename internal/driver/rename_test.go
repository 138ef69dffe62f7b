package driver

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestBuiltInFilesGiveWayToAPatternOfNames(t *testing.T) {
	dir := t.TempDir()
	manifest := "library = 'nvml'\npackage = 'z'\nname_patterns = [{ functions = ['nvmlSystemEventSetWait'], name = 'My{name}' }]"
	if err := os.WriteFile(filepath.Join(dir, "symgen.toml"), []byte(manifest), 0o666); err != nil {
		t.Fatal(err)
	}
	project, diagnostics := Open(dir, Options{})
	if diagnostics.Failed() {
		t.Fatal(diagnostics.String())
	}
	pkg, diagnostics := project.Build()
	if diagnostics.Failed() {
		t.Fatal(diagnostics.String())
	}
	var files []string
	for _, extra := range pkg.Plan.Extras {
		files = append(files, filepath.Base(extra.File))
	}
	// list.go.in has type parameters, which are no names of the package.
	if slices.Contains(files, "events.go.in") || !slices.Contains(files, "list.go.in") || !slices.Contains(files, "vgpu.go.in") {
		t.Errorf("the files are %v", files)
	}
}
