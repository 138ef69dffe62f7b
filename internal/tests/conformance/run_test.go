package conformance

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/symgen/symgen/bind"
	"github.com/symgen/symgen/internal/tests/conformance/callee"
	"github.com/symgen/symgen/internal/tests/conformance/probe"
	"github.com/symgen/symgen/internal/tests/support/clib"
	"github.com/symgen/symgen/model"
)

var (
	seed = flag.Uint64("seed", 1, "the seed of the values that are passed, and of the first random header")
	keep = flag.Bool("keep", false, "keep the generated Go and C under .build")
)

// randomPackage and a seed make a package's name.
const randomPackage = "seed"

// conform checks the subjects on each platform and back end.
func conform(t *testing.T, work string, subjects []*subject) {
	for _, p := range platforms() {
		t.Run(p.name(), func(t *testing.T) {
			p.run(t, work, subjects, func(t *testing.T, s *subject, report probe.Report) {
				t.Logf("%s%s: %+v", report.Package, s.hint, report.Counts)
				if n := len(report.Faults); n > 0 {
					t.Errorf("%s has %d faults%s:\n%s", report.Package, n, s.hint, head(strings.Join(report.Faults, "\n")))
				}
			})
		})
	}
}

// run builds a C library for each subject that the platform has, and one Go program for each back end.
func (p platform) run(t *testing.T, work string, subjects []*subject, judge func(*testing.T, *subject, probe.Report)) {
	dir := filepath.Join(work, p.name())
	subjects = slices.DeleteFunc(slices.Clone(subjects), func(s *subject) bool { return s.declsFor(p.target) == nil })
	program := program{root: clib.Root(t), names: map[string]map[string]string{}}
	var scripts []*probe.Script
	sources := map[string][]byte{}
	for i, s := range subjects {
		out := p.compile(t, s, dir, i)
		scripts = append(scripts, out.Script)
		program.add(s, out.Names)
		if s.scenario != nil {
			// The scenario cannot know where its package will be.
			text := strings.Replace(string(s.scenario), `"`+s.Plan.Package+`"`, program.importOf(s), 1)
			sources[s.Plan.Package+"_scenario.go"] = []byte(text)
		}
	}
	sources["main.go"] = program.source()
	writeOverlay(t, dir, sources)
	if err := probe.Write(filepath.Join(dir, probe.ScriptsFile), scripts); err != nil {
		t.Fatal(err)
	}
	launcher := p.launcher(t)
	for _, b := range p.backends {
		t.Run(b.name, func(t *testing.T) {
			reports := p.runProgram(t, dir, b, launcher)
			if len(reports) != len(subjects) {
				t.Fatalf("%d packages gave %d reports", len(subjects), len(reports))
			}
			for i, report := range reports {
				judge(t, subjects[i], report)
			}
		})
	}
}

func (s *subject) declsFor(target model.Target) *bind.Decls {
	if i := slices.IndexFunc(s.Plan.Targets, func(d *bind.Decls) bool { return d.Target == target }); i >= 0 {
		return s.Plan.Targets[i]
	}
	return nil
}

func (p platform) compile(t *testing.T, s *subject, dir string, n int) callee.Output {
	in := s.Input
	in.Decls = s.declsFor(p.target)
	out, err := callee.Write(in)
	if err != nil {
		t.Fatalf("%s%s: %v", s.Plan.Package, s.hint, err)
	}
	if s.tamper != nil {
		out.Source = s.tamper(out.Source)
	}
	name, flags := fmt.Sprintf("callee%d_%s", n, s.Plan.Package), []string{"-Wl,-Bsymbolic"}
	out.Script.Seed, out.Script.Library = s.seed, name+".so"
	if p.target == model.WindowsAMD64 {
		out.Script.Library, flags = name+".dll", []string{"-Wl,--export-all-symbols"}
	}
	writeFile(t, []byte(out.Source), dir, name+".c")
	mustRun(t, dir, nil, slices.Concat([]string{p.cc, name + ".c", "-o", out.Script.Library}, callee.CompilerFlags, flags, s.flags)...)
	return out
}

func (p platform) runProgram(t *testing.T, dir string, b backend, launcher []string) (reports []probe.Report) {
	goos, goarch, _ := strings.Cut(string(p.target), "/")
	env := []string{"GOOS=" + goos, "GOARCH=" + goarch, "CGO_ENABLED=" + b.cgo}
	if launcher != nil {
		env = append(env, "CC="+p.cc)
	}
	binary, file := filepath.Join(dir, b.name+".exe"), filepath.Join(dir, probe.ReportsFile)
	build := []string{"go", "build", "-buildvcs=false", "-ldflags=-s -w", "-overlay", filepath.Join(dir, overlayFile), "-o", binary}
	// The random packages are large, and compile several times faster with no optimization.
	build = append(build, "-gcflags="+module+"/.build/.../"+randomPackage+"...=-N -l")
	mustRun(t, clib.Root(t), env, slices.Concat(build, b.flags, []string{programFolder})...)
	// The output goes to a file, since a pipe would stay open for as long as Wine's server runs.
	script := `"$@" >progress.txt 2>errors.txt`
	if _, err := command(t.Context(), dir, nil, slices.Concat([]string{"sh", "-c", script, "sh"}, launcher, []string{binary, b.name})...); err != nil {
		progress := strings.TrimSpace(string(readFile(t, dir, "progress.txt")))
		t.Fatalf("%v, at %s\n%s", err, progress[strings.LastIndex(progress, "\n")+1:], head(string(readFile(t, dir, "errors.txt"))))
	}
	if err := probe.Read(file, &reports); err != nil {
		t.Fatal(err)
	}
	if err := os.Remove(file); err != nil {
		t.Fatal(err)
	}
	return reports
}
