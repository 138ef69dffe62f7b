// Package loading tests which file Load takes. Each search runs in a process of its own, among stand-ins built from
// testdata/z.c. They show what the loader does, not that a real library works.
package loading

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/symgen/symgen/internal/tests/support/clib"
	"github.com/symgen/symgen/internal/tests/support/expect"
)

// platform builds and runs for one target.
type platform struct {
	goos, goarch, cc string
	// launcher is the command that runs a program, without the program.
	launcher []string
	probe    string
}

// build returns the platform with testdata/probe built for it.
func (p platform) build(t *testing.T, env []string, flags ...string) *platform {
	p.cc = cmp.Or(p.cc, os.Getenv("CC"), "cc")
	p.probe = filepath.Join(t.TempDir(), "probe.exe")
	build := exec.CommandContext(t.Context(), "go", slices.Concat([]string{"build", "-o", p.probe}, flags, []string{"./testdata/probe"})...)
	build.Env = slices.Concat(os.Environ(), []string{"GOOS=" + p.goos, "GOARCH=" + p.goarch}, env)
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return &p
}

// cases holds tests by their names.
type cases map[string]func(*machine)

func (p *platform) run(t *testing.T, all ...cases) {
	for _, some := range all {
		for name, test := range some {
			t.Run(name, func(t *testing.T) { test(p.newMachine(t)) })
		}
	}
}

// machine is a folder of libraries, and the environment of the program that searches there. In the paths and settings
// that its methods take, ~ stands for that folder.
type machine struct {
	*testing.T
	*platform
	root string
	env  []string
}

func (p *platform) newMachine(t *testing.T) *machine {
	m := &machine{T: t, platform: p, root: filepath.Join(expect.Value(filepath.EvalSymlinks(t.TempDir())), "odd [name] 1")}
	m.write("~/cwd/file", "")
	return m
}

// host returns a path as the test sees it.
func (m *machine) host(path string) string { return strings.ReplaceAll(path, "~", m.root) }

// guest returns a path as the program sees it.
func (m *machine) guest(path string) string {
	if m.goos == "windows" {
		return strings.ReplaceAll(strings.ReplaceAll(path, "~", "Z:"+m.root), "/", `\`)
	}
	return m.host(path)
}

// pattern returns a manifest's folder with ~ in it.
func (m *machine) pattern(folder string) string {
	return strings.ReplaceAll(folder, "~", strings.ReplaceAll(filepath.ToSlash(m.guest("~")), "[", "[[]"))
}

// file returns the file name of a library, such as libz9.so.1 or z9_1.dll.
func (m *machine) file(stem, version string) string {
	if m.goos == "windows" {
		return stem + "_" + version + ".dll"
	}
	return "lib" + stem + ".so." + version
}

func (m *machine) write(path, text string) {
	expect.NoError(m, os.MkdirAll(filepath.Dir(m.host(path)), 0o700))
	expect.NoError(m, os.WriteFile(m.host(path), []byte(text), 0o600))
}

// install builds z.c at a path, with no RPATH.
func (m *machine) install(path string, flags ...string) {
	m.Helper()
	m.write(path, "")
	args := []string{"-shared", "-fPIC", "-o", m.host(path), "testdata/z.c"}
	if m.goos != "windows" {
		args = append(args, "-pthread", "-Wl,-soname,"+filepath.Base(path))
	}
	for _, flag := range flags {
		args = append(args, m.host(flag))
	}
	if out, err := exec.CommandContext(m.Context(), m.cc, args...).CombinedOutput(); err != nil {
		m.Fatalf("%v\n%s", err, out)
	}
}

func (m *machine) setenv(name, value string) { m.env = append(m.env, name+"="+m.guest(value)) }

// setSearchPath sets the variable that the system's loader searches.
func (m *machine) setSearchPath(folders ...string) {
	if m.goos == "windows" {
		m.setenv("WINEPATH", strings.Join(folders, ";"))
	} else {
		m.setenv("LD_LIBRARY_PATH", strings.Join(folders, ":"))
	}
}

// These mirror the probe's types.
type (
	request struct {
		Names, Folders, Paths []string
		Symbol                string
	}
	outcome struct {
		Path, Error, Mapped, PATH string
		Answer                    int32
		Report                    [][2]string
	}
)

// load runs a program in ~/cwd that makes the requests in order, and returns what became of the last.
func (m *machine) load(requests ...request) outcome {
	m.Helper()
	for i, r := range requests {
		requests[i].Folders, requests[i].Paths = mapped(r.Folders, m.pattern), mapped(r.Paths, m.guest)
	}
	args := slices.Concat(m.launcher, []string{m.probe, string(expect.Value(json.Marshal(requests)))})
	run := exec.CommandContext(m.Context(), args[0], args[1:]...)
	run.Dir, run.Env = m.host("~/cwd"), append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + clib.Root(m) + "/.build"}, m.env...)
	var log strings.Builder
	run.Stderr = &log
	out, err := run.Output()
	var outcomes []outcome
	if err = cmp.Or(err, json.Unmarshal(out, &outcomes)); err != nil {
		m.Fatalf("%v\n%s%s", err, out, &log)
	}
	return outcomes[len(outcomes)-1]
}

func mapped(texts []string, change func(string) string) (changed []string) {
	for _, text := range texts {
		changed = append(changed, change(text))
	}
	return changed
}

// takes checks which file an outcome has, and what a call to it has returned.
func (m *machine) takes(o outcome, path string, answer int32) {
	m.Helper()
	if o.Path != m.guest(path) || o.Answer != answer {
		m.Errorf("took %q, which answers %d; want %q and %d\n%s%q", o.Path, o.Answer, m.guest(path), answer, o.Error, o.Report)
	}
}

// fails checks that an outcome is an error with each of the parts.
func (m *machine) fails(o outcome, parts ...string) {
	m.Helper()
	for _, part := range parts {
		if !strings.Contains(o.Error, m.guest(part)) {
			m.Errorf("the error %q lacks %q; took %q", o.Error, m.guest(part), o.Path)
		}
	}
}
