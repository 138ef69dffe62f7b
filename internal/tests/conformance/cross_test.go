//go:build cross

package conformance

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/symgen/symgen/internal/tests/support/clib"
	"github.com/symgen/symgen/model"
)

const mingw = "x86_64-w64-mingw32-gcc"

func platforms() []platform {
	host := native()
	host.backends = bothBackends
	qemu := func(*testing.T) []string { return []string{"qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"} }
	return []platform{host, {model.LinuxARM64, "aarch64-linux-gnu-gcc", qemu, bothBackends}, {model.WindowsAMD64, mingw, wine, bothBackends}}
}

// wine prepares a prefix of the project's own, which later runs reuse. Its server stops with the test.
func wine(t *testing.T) []string {
	root := clib.Root(t)
	prefix := filepath.Join(root, ".build", "conformance-wine")
	env := []string{"WINEPREFIX=" + prefix, "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe,winedbg.exe="}
	t.Cleanup(func() {
		// Both fail if the server has already left.
		_, _ = command(context.WithoutCancel(t.Context()), root, env, "wineserver", "-k")
		_, _ = command(context.WithoutCancel(t.Context()), root, env, "wineserver", "-w")
	})
	random := filepath.Join(prefix, "drive_c", "windows", "system32", "bcryptprimitives.dll")
	if _, err := os.Stat(random); err != nil {
		mustRun(t, root, env, "wine", "wineboot", "--init")
	}
	if _, err := os.Stat(random); err != nil {
		mustRun(t, root, nil, mingw, "-shared", "-o", random, "testdata/conformance/bcryptprimitives.c", "-ladvapi32")
	}
	return append(append([]string{"env"}, env...), "wine")
}
