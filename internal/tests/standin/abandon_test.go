package standin

import (
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/cuda"
	"github.com/symgen/symgen/internal/tests/support/expect"
)

// inChild runs the test again in a process of its own, with more variables, and returns all that it printed.
func inChild(t *testing.T, variables ...string) (string, error) {
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+strings.ReplaceAll(t.Name(), "/", "$/^")+"$", "-test.timeout=5m")
	child.Env = append(os.Environ(), variables...)
	out, err := child.CombinedOutput()
	return string(out), err
}

func faultyCallback(int32) uint64 { panic("boom") }

func TestPanicDuringACallShowsTheCallbacksStack(t *testing.T) {
	if path := os.Getenv("PANIC_IN"); path != "" {
		onNewStack(func() {
			_, _, _ = expect.Value(cuda.Load(ffi.WithPath(path))).OccupancyMaxPotentialBlockSize(0, faultyCallback, 0, 1)
		})
		return
	}
	out, err := inChild(t, "PANIC_IN="+cudaDouble.Build(t))
	if err == nil || !strings.Contains(out, "panic: boom") || !strings.Contains(out, "standin.faultyCallback(") {
		t.Errorf("%v:\n%s", err, out)
	}
}

func TestThreadThatACallbackAbandonsIsNotReused(t *testing.T) {
	cu := loadCUDA(t)
	hooked := cu.With(cu.Current(1))
	exit := func(int32) uint64 {
		runtime.Goexit()
		return 0
	}
	for range 100 {
		onNewStack(func() { _, _, _ = hooked.OccupancyMaxPotentialBlockSize(0, exit, 0, 1) })
		onNewStack(func() { expect.Equal(t, expect.Value(cu.CtxGetCurrent()), 0) })
	}
}
