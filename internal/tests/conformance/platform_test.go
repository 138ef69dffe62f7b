package conformance

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/symgen/symgen/model"
)

// platform is a target with the tools that build and run programs for it.
type platform struct {
	target model.Target
	cc     string
	// launcher returns the command that runs a program, without the program.
	launcher func(t *testing.T) []string
	backends []backend
}

// backend is a way to build the Go side.
type backend struct {
	name  string
	cgo   string
	flags []string
}

var bothBackends = []backend{{name: "cgo", cgo: "1"}, {name: "purego", cgo: "0"}}

// native is this machine, with the back end that the test itself was built for.
func native() platform {
	settings := map[string]string{}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			settings[setting.Key] = setting.Value
		}
	}
	own := bothBackends[0]
	if settings["CGO_ENABLED"] == "0" {
		own = bothBackends[1]
	} else if slices.Contains(strings.Split(settings["-tags"], ","), "symgen_purego") {
		own = backend{"purego", "1", []string{"-tags=symgen_purego"}}
	}
	if settings["-race"] == "true" {
		own.flags = append(own.flags, "-race")
	}
	direct := func(*testing.T) []string { return nil }
	return platform{model.Target(runtime.GOOS + "/" + runtime.GOARCH), cmp.Or(os.Getenv("CC"), "cc"), direct, []backend{own}}
}

func (p platform) name() string { return strings.ReplaceAll(string(p.target), "/", "-") }

// command runs a program in dir, and returns all that it printed.
func command(ctx context.Context, dir string, env []string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func mustRun(t *testing.T, dir string, env []string, args ...string) {
	t.Helper()
	if out, err := command(t.Context(), dir, env, args...); err != nil {
		t.Fatalf("%s: %v\n%s", strings.Join(args, " "), err, head(out))
	}
}

func head(text string) string {
	lines := strings.SplitAfter(text, "\n")
	return strings.Join(lines[:min(len(lines), 20)], "")
}
