package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"
)

const modulePath = "github.com/symgen/symgen"

// root is the checkout, and shared a folder for what several tests use.
var root, shared string

func TestMain(m *testing.M) {
	var rootErr, sharedErr error
	root, rootErr = filepath.Abs("../..")
	shared, sharedErr = os.MkdirTemp("", "symgen-test-")
	if err := errors.Join(rootErr, sharedErr); err != nil {
		panic(err)
	}
	code := m.Run()
	if err := os.RemoveAll(shared); err != nil {
		panic(err)
	}
	os.Exit(code)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// files maps paths, with slashes, to contents.
type files map[string]string

func (f files) write(t *testing.T, dir string) {
	t.Helper()
	for name, content := range f {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		must(t, os.WriteFile(path, []byte(content), 0o666))
	}
}

// scratch moves the test into a new folder with these files.
func scratch(t *testing.T, f files) {
	t.Helper()
	t.Chdir(t.TempDir())
	f.write(t, ".")
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

// tree returns all regular files below dir.
func tree(t *testing.T, dir string) files {
	t.Helper()
	all := files{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			all[path] = read(t, filepath.Join(dir, path))
		}
		return err
	}))
	return all
}

func testdata(path string) string { return filepath.Join(root, "testdata", path) }

func builtinSnapshot(t *testing.T, lib string) string {
	return read(t, filepath.Join(root, "tables", lib, "api.json"))
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := gocmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%.4000s", what, diff)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%.3000s", part, text)
		}
	}
}

func lacks(t *testing.T, text, part string) {
	t.Helper()
	if strings.Contains(text, part) {
		t.Errorf("want no %q in:\n%.3000s", part, text)
	}
}

func absent(t *testing.T, path string) {
	t.Helper()
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("%s should not exist (%v)", path, err)
	}
}

type result struct{ stdout, stderr string }

// symgen runs the command in this process. The test ends unless it gives that exit status.
func symgen(t *testing.T, status int, args ...string) result {
	t.Helper()
	var stdout, stderr strings.Builder
	if got := run(args, &stdout, &stderr); got != status {
		t.Fatalf("symgen %q: exit status %d, want %d\n%.3000s%.3000s", args, got, status, &stdout, &stderr)
	}
	return result{stdout.String(), stderr.String()}
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	must(t, decoder.Decode(&value))
	return value
}

// findings runs vet, and returns each finding as "line severity code subject".
func findings(t *testing.T, status int, args ...string) (all []string) {
	t.Helper()
	out := symgen(t, status, append([]string{"vet", "--json"}, args...)...)
	equal(t, "standard error with --json", out.stderr, "")
	for _, d := range decode[vetReport](t, out.stdout).Findings {
		all = append(all, strings.TrimSpace(fmt.Sprintln(d.Pos.Line, d.Severity, d.Code, d.Subject)))
	}
	return all
}

var symbolLine = regexp.MustCompile(`(?m)^\t\{Name: "(\w+)"(?:, Exports: \[\]string\{(.*?)\})?(, Required: true)?`)

// symbolsOf returns what a package looks up, as "name", "name=export,fallback" and, if optional, "name?".
func symbolsOf(t *testing.T, dir string) (all []string) {
	t.Helper()
	for _, match := range symbolLine.FindAllStringSubmatch(read(t, filepath.Join(dir, "symbols.go")), -1) {
		symbol := match[1]
		if match[2] != "" {
			symbol += "=" + strings.NewReplacer(`"`, "", " ", "").Replace(match[2])
		}
		if match[3] == "" {
			symbol += "?"
		}
		all = append(all, symbol)
	}
	return all
}

// execute runs a program in dir, with more in its environment.
func execute(t *testing.T, dir string, env []string, args ...string) (output string, status int) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	cmd.Dir, cmd.WaitDelay = dir, time.Second
	cmd.Env = append(append(cmd.Environ(), "GOWORK=off"), env...)
	out, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		must(t, err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

// succeed is execute for a program that must not fail.
func succeed(t *testing.T, dir string, env []string, args ...string) string {
	t.Helper()
	out, status := execute(t, dir, env, args...)
	if status != 0 {
		t.Fatalf("%q: exit status %d\n%.4000s", args, status, out)
	}
	return out
}

// binary returns the path of the built command.
func binary(t *testing.T) string {
	t.Helper()
	path := filepath.Join(shared, "symgen")
	if _, err := os.Stat(path); err != nil {
		succeed(t, root, nil, "go", "build", "-o", path, "./cmd/symgen")
	}
	return path
}

// scratchModule is scratch, in a module example.com/user that takes the run time from the checkout.
func scratchModule(t *testing.T, f files) {
	t.Helper()
	scratch(t, f)
	files{
		"go.sum": read(t, filepath.Join(root, "go.sum")),
		"go.mod": strings.Replace(read(t, filepath.Join(root, "go.mod")), modulePath, "example.com/user", 1) +
			fmt.Sprintf("\nrequire %s v0.0.0\n\nreplace %[1]s => %q\n", modulePath, root),
	}.write(t, ".")
}

// backends maps each back end to the setting that selects it.
var backends = map[string]string{"cgo": "CGO_ENABLED=1", "purego": "CGO_ENABLED=0"}

// compiles builds the current module on both back ends.
func compiles(t *testing.T) {
	t.Helper()
	for _, setting := range backends {
		succeed(t, ".", []string{setting}, "go", "build", "./...")
	}
}

// sharedLibrary compiles a C file with the host's compiler.
func sharedLibrary(t *testing.T, source string, flags ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "library.so")
	succeed(t, ".", nil, append([]string{cmp.Or(os.Getenv("CC"), "cc"), "-shared", "-fPIC", "-o", path, source}, flags...)...)
	return path
}
