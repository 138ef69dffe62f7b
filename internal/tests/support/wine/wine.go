// Package wine runs Windows programs in tests.
package wine

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/symgen/symgen/internal/tests/support/clib"
)

// CC is the C compiler for Windows.
const CC = "x86_64-w64-mingw32-gcc"

// Launcher returns the command that runs a program, without the program. It prepares a prefix of the project's own,
// which later runs reuse. Its server stops with the test.
func Launcher(t *testing.T) []string {
	root := clib.Root(t)
	prefix := filepath.Join(root, ".build", "wine")
	env := []string{"env", "WINEPREFIX=" + prefix, "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe,winedbg.exe="}
	// These get no pipes, which Wine's services would inherit and hold open.
	run := func(args ...string) error {
		return exec.CommandContext(context.WithoutCancel(t.Context()), env[0], slices.Concat(env[1:], args)...).Run()
	}
	stop := func() {
		// Both fail if the server has already left.
		_ = run("wineserver", "-k")
		_ = run("wineserver", "-w")
	}
	stop()
	t.Cleanup(stop)
	// The server stays, or else each program would start it and the services anew.
	if err := cmp.Or(os.MkdirAll(prefix, 0o700), run("wineserver", "-p"), run("wine", "wineboot")); err != nil {
		t.Fatalf("starting Wine in %s: %v", prefix, err)
	}
	// Go needs this DLL, which Wine 8 lacks.
	random := filepath.Join(prefix, "drive_c", "windows", "system32", "bcryptprimitives.dll")
	if _, err := os.Stat(random); err != nil {
		source := filepath.Join(root, "internal/tests/support/wine/testdata/bcryptprimitives.c")
		if out, err := exec.CommandContext(t.Context(), CC, "-shared", "-o", random, source, "-ladvapi32").CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
	}
	return append(env, "wine")
}
