//go:build long

package loading

import (
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/symgen/symgen/internal/tests/support/clib"
	"github.com/symgen/symgen/internal/tests/support/expect"
)

func TestStaticProgramLoadsNothing(t *testing.T) {
	m := native.build(t, []string{"CGO_ENABLED=1"}, "-ldflags=-linkmode external -extldflags -static").newMachine(t)
	m.install("~/lib/" + z)
	m.fails(m.load(inLib), "library not found", "linked statically")
}

func TestProgramsOwnRPATHComesFirst(t *testing.T) {
	for _, tags := range []string{"--enable-new-dtags", "--disable-new-dtags"} {
		m := native.build(t, []string{"CGO_ENABLED=1"}, "-ldflags=-linkmode external -extldflags -Wl,"+tags+",-rpath,$ORIGIN/own").newMachine(t)
		own := filepath.Join(expect.Value(filepath.EvalSymlinks(filepath.Dir(m.probe))), "own", z)
		m.install(own)
		m.install("~/lib/" + z)
		m.takes(m.load(request{Names: []string{z}, Folders: []string{"@program", "~/lib"}}), own, 42)
	}
}

func TestTagOffMakesAStaticProgram(t *testing.T) {
	goBuild := func(env []string, args ...string) {
		build := exec.CommandContext(t.Context(), "go", append([]string{"build", "-tags=symgen_off"}, args...)...)
		build.Dir, build.Env = clib.Root(t), append(os.Environ(), env...)
		if out, err := build.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", env, err, out)
		}
	}
	program := filepath.Join(t.TempDir(), "gpuinfo")
	goBuild([]string{"CGO_ENABLED=0"}, "./generated/...", "./channel", "./ffi/...", "./testdata/release1/nccl")
	goBuild([]string{"CGO_ENABLED=0"}, "-o", program, "./examples/gpuinfo")
	goBuild([]string{"CGO_ENABLED=1"}, "./generated/nvrtc")
	goBuild([]string{"CGO_ENABLED=0", "GOOS=windows"}, "./generated/nvrtc")

	list := exec.CommandContext(t.Context(), "go", "list", "-tags=symgen_off", "-deps", "./generated/...", "./channel", "./ffi/...")
	list.Dir = clib.Root(t)
	expect.Equal(t, strings.Contains(string(expect.Value(list.Output())), "purego"), false)

	file := expect.Value(elf.Open(program))
	defer func() { expect.NoError(t, file.Close()) }()
	if slices.ContainsFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP || p.Type == elf.PT_DYNAMIC }) {
		t.Error("the program is linked dynamically")
	}
	out := string(expect.Value(exec.CommandContext(t.Context(), program).CombinedOutput()))
	if failures := strings.Count(out, ": library not found: this program was built with the tag symgen_off\n"); failures == 0 || failures != strings.Count(out, "\n") {
		t.Errorf("not every Load has failed for the tag:\n%s", out)
	}
}
