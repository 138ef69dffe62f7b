//go:build (amd64 || arm64) && !symgen_off

package dl

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestCacheReadsAsLdconfigPrintsIt(t *testing.T) {
	listing, err := exec.CommandContext(t.Context(), "/sbin/ldconfig", "-p").Output()
	cache, readErr := os.ReadFile("/etc/ld.so.cache")
	if err != nil || readErr != nil {
		t.Skip("this system has no cache of glibc's:", err, readErr)
	}
	var want []string
	for line := range strings.Lines(string(listing)) {
		if kind, path, ok := strings.Cut(line, " => "); ok && !strings.Contains(kind, "hwcap") {
			want = append(want, strings.TrimSpace(path))
		}
	}
	if got := cachedPaths(cache); len(got) == 0 || !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	for size := range 100 {
		if paths := cachedPaths(cache[:size]); paths != nil {
			t.Errorf("its first %d bytes give %q", size, paths)
		}
	}
}
