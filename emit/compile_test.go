//go:build long

package emit_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/symgen/symgen/internal/tests/support/clib"
	"github.com/symgen/symgen/internal/tests/support/expect"
	"github.com/symgen/symgen/internal/tests/support/golden"
)

// TestGoldenCasesCompile keeps a refresh from making wrong code the expected output.
func TestGoldenCasesCompile(t *testing.T) {
	// The packages lie inside the module, to find the run time. Only their own folder shows them to "./...".
	work := filepath.Join(clib.Root(t), ".build", "golden")
	expect.NoError(t, os.RemoveAll(work))
	golden.Each(t, func(t *testing.T, c *golden.Case) {
		if c.Package == nil || c.Package.Plan == nil {
			return // It is refused, or joins two packages that are not written.
		}
		dir := filepath.Join(work, filepath.Base(t.Name()))
		expect.NoError(t, os.MkdirAll(dir, 0o777))
		for _, f := range c.Package.Files {
			expect.NoError(t, os.WriteFile(filepath.Join(dir, f.Name), f.Content, 0o666))
		}
	})
	for _, setting := range []string{"CGO_ENABLED=1", "CGO_ENABLED=0", "GOARCH=arm64", "GOOS=windows"} {
		build := exec.CommandContext(t.Context(), "go", "build", "./...")
		build.Dir, build.Env = work, append(os.Environ(), "CGO_ENABLED=0", setting)
		if out, err := build.CombinedOutput(); err != nil || len(out) > 0 {
			t.Errorf("with %s: %v\n%s", setting, err, out)
		}
	}
}
