//go:build long

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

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
