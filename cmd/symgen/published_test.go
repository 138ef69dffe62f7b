//go:build long || sdk

package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const testVersion = "v0.1.0"

// copyCheckout copies what the module is made of, without SDKs and build outputs.
func copyCheckout(t *testing.T, dir string) {
	t.Helper()
	entries, err := os.ReadDir(root)
	must(t, err)
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name[0] == '.' && name != ".ci":
		case entry.IsDir():
			must(t, os.CopyFS(filepath.Join(dir, name), os.DirFS(filepath.Join(root, name))))
		case entry.Type().IsRegular():
			files{name: read(t, filepath.Join(root, name))}.write(t, dir)
		}
	}
}

// published returns a git repository of the checkout, and an environment in which the go command takes symgen from
// there and all else from this machine's module cache, so that nothing is fetched and that cache gets no made-up version.
func published(t *testing.T) (repository string, env []string) {
	t.Helper()
	repository = filepath.Join(shared, "repository")
	env = []string{
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url.file://" + repository + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + modulePath,
		"GOPROXY=file://" + strings.TrimSpace(succeed(t, root, nil, "go", "env", "GOMODCACHE")) + "/cache/download",
		"GONOPROXY=" + modulePath, "GOSUMDB=off", "GOTOOLCHAIN=local", "GOMODCACHE=" + filepath.Join(shared, "modules"),
		// With no paths in them, compiled packages are reused from one run to the next.
		"GOFLAGS=-trimpath -modcacherw -buildvcs=false",
		"PATH=" + goTools(t) + string(os.PathListSeparator) + os.Getenv("PATH"),
	}
	if _, err := os.Stat(repository); err != nil {
		succeed(t, root, nil, "go", "mod", "download")
		copyCheckout(t, repository)
		succeed(t, repository, env, "sh", "-ec",
			"git init -q; git add .; git -c user.name=test -c user.email=test@example.com commit -qm test; git tag "+testVersion)
	}
	return repository, slices.Clip(env)
}

// goTools returns the folder of the go command that builds the checkout.
func goTools(t *testing.T) string {
	t.Helper()
	return filepath.Join(strings.TrimSpace(succeed(t, root, nil, "go", "env", "GOROOT")), "bin")
}
