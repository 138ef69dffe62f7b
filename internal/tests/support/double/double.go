// Package double builds C test doubles of the built-in libraries. They show what the bindings do, not that a real
// library works.
package double

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/symgen/symgen/internal/tests/support/clib"
	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/tables"
)

// Double describes a stand-in.
type Double struct {
	// Library is the built-in library. Each of its exports that Source lacks returns Unimplemented plus the export's
	// place in Exports, which tells a test which one it reached.
	Library string
	// File is the name to give it, and Source a C file, which may be empty.
	File, Source string
	Flags        []string
	// Without lists the exports to leave out.
	Without []string
}

// Unimplemented is above every real status.
const Unimplemented = 1 << 20

// Exports returns the functions of a built-in library's snapshot.
func Exports(tb testing.TB, library string) []string {
	tb.Helper()
	data, err := fs.ReadFile(tables.FS, library+"/api.json")
	snapshot, diagnostics := model.ReadSnapshot(library, data)
	if err != nil || diagnostics.Failed() {
		tb.Fatal(err, diagnostics)
	}
	var names []string
	for _, f := range snapshot.APIs[0].Funcs {
		names = append(names, f.Name)
	}
	return names
}

// Build compiles the stand-in, and returns its path. Each build is a library of its own, with its own state.
func (d Double) Build(tb testing.TB) string {
	tb.Helper()
	var stubs strings.Builder
	for i, name := range Exports(tb, d.Library) {
		fmt.Fprintf(&stubs, "__attribute__((weak)) int %s(void) { return %d; }\n", name, Unimplemented+i)
	}
	script := "{ local: " + strings.Join(append(slices.Clip(d.Without), "none"), "; ") + "; };"
	dir := tb.TempDir()
	for name, content := range map[string]string{"stubs.c": stubs.String(), "exports.map": script} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			tb.Fatal(err)
		}
	}
	args := append([]string{"-O0", "-Wl,-Bsymbolic,--version-script=" + filepath.Join(dir, "exports.map"), filepath.Join(dir, "stubs.c")}, d.Flags...)
	if d.Source != "" {
		args = append(args, d.Source)
	}
	return clib.Compile(tb, d.File, args...)
}
