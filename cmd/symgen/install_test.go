package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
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

// useFromOwnModule makes a module, runs setUp in it, generates with command, and calls the result.
func useFromOwnModule(t *testing.T, env []string, setUp, command string) {
	t.Helper()
	dir := t.TempDir()
	tree(t, testdata("libraries/driver")).write(t, dir)
	must(t, os.Remove(filepath.Join(dir, "driver.c")))
	files{"generate.go": "package main\n\n//go:generate " + command + " --table table.h -o gpu\n"}.write(t, dir)
	succeed(t, dir, env, "sh", "-ec", "go mod init example.com/user; "+setUp+"; go generate")
	equal(t, "the version", succeed(t, dir, env, "sh", "-c", command+" --version"), "symgen "+testVersion+"\n")

	library := sharedLibrary(t, testdata("libraries/driver/driver.c"))
	for backend, setting := range backends {
		equal(t, "the program's output", succeed(t, dir, append(env, setting), "sh", "-c", `go run . "$0"`, library), backend+" "+driverOutput)
	}
	linked := succeed(t, dir, env, "sh", "-c", "go list -deps .")
	lacks(t, linked, "modernc.org")
	lacks(t, linked, "jennifer")
}

const getRunTime = "go get " + modulePath + "/ffi@" + testVersion

func TestAsGoTool(t *testing.T) {
	_, env := published(t)
	useFromOwnModule(t, env, "go get -tool "+modulePath+"/cmd/symgen@latest", "go tool symgen")
}

func TestInstalledFromGit(t *testing.T) {
	_, env := published(t)
	bin := t.TempDir()
	succeed(t, bin, append(env, "GOBIN="+bin), "sh", "-c", "go install "+modulePath+"/cmd/symgen@"+testVersion)
	useFromOwnModule(t, env, getRunTime, filepath.Join(bin, "symgen"))
}

func TestFromReleaseArchive(t *testing.T) {
	repository, env := published(t)
	succeed(t, repository, append(env, "VERSION="), "bash", ".ci/dist", runtime.GOOS+"/"+runtime.GOARCH)
	dist, name := filepath.Join(repository, ".dist"), "symgen-"+testVersion+"-"+runtime.GOOS+"-"+runtime.GOARCH
	succeed(t, dist, nil, "sh", "-ec", "sha256sum -c SHA256SUMS; tar -xzf "+name+".tar.gz")
	for _, file := range []string{"LICENSE", "README.md"} {
		equal(t, file, read(t, filepath.Join(dist, name, file)), read(t, filepath.Join(repository, file)))
	}
	useFromOwnModule(t, env, getRunTime, filepath.Join(dist, name, "symgen"))
}

func TestOnlyGoRestoresGenerated(t *testing.T) {
	dir, tools := t.TempDir(), goTools(t)
	if _, err := exec.LookPath(filepath.Join(tools, "gcc")); err == nil {
		t.Fatalf("%s has a C compiler too", tools)
	}
	copyCheckout(t, dir)
	generated := filepath.Join(dir, "generated")
	want := tree(t, generated)
	env := []string{"PATH=" + tools, "CC=", "CGO_ENABLED=", "GOFLAGS=-trimpath -buildvcs=false"}
	for _, args := range [][]string{{"run", "./cmd/symgen"}, {"generate", "./..."}} {
		must(t, os.RemoveAll(generated))
		succeed(t, dir, env, append([]string{filepath.Join(tools, "go")}, args...)...)
		equal(t, "generated/ after go "+args[0], tree(t, generated), want)
	}
}
