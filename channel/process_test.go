//go:build linux

package channel_test

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// process is a child with its output so far.
type process struct {
	*exec.Cmd
	mu     sync.Mutex
	output bytes.Buffer
}

func (p *process) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.Write(data)
}

func (p *process) text() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.String()
}

// start runs a command with more variables. It is ended with the test, or if it hangs.
func start(t *testing.T, variables []string, command ...string) *process {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), ample)
	p := &process{Cmd: exec.CommandContext(ctx, command[0], command[1:]...)}
	p.Env, p.Stdout, p.Stderr = append(os.Environ(), variables...), p, p
	// A launcher passes this signal on to its ranks.
	p.Cancel, p.WaitDelay = func() error { return p.Process.Signal(syscall.SIGTERM) }, 5*time.Second
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		cancel()
		_ = p.Wait()
	})
	return p
}

// ends waits for the process, and checks its exit code and that it printed each text.
func (p *process) ends(t *testing.T, code int, texts ...string) string {
	t.Helper()
	_ = p.Wait()
	if got := p.ProcessState.ExitCode(); got != code {
		t.Errorf("exit code %d, want %d:\n%s", got, code, p.text())
	}
	for _, text := range texts {
		if !strings.Contains(p.text(), text) {
			t.Errorf("no %q in:\n%s", text, p.text())
		}
	}
	return p.text()
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(ample); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

// mpirun returns Open MPI's command line for ranks on this machine.
func mpirun(ranks string, command ...string) []string {
	line := []string{"mpirun", "-np", ranks, "--oversubscribe", "--bind-to", "none",
		"--mca", "pml", "ob1", "--mca", "btl", "self,tcp", "--mca", "btl_tcp_if_include", "lo", "--mca", "oob_tcp_if_include", "lo"}
	if os.Geteuid() == 0 {
		line = append(line, "--allow-run-as-root")
	}
	return append(line, command...)
}

// clearLauncher hides the variables of whatever runs the tests.
func clearLauncher() {
	prefixes := []string{"RANK=", "WORLD_SIZE=", "LOCAL_", "MASTER_", "TORCHELASTIC_", "OMPI_COMM_", "PMI_", "PMIX_RANK=", "MPI_LOCAL",
		"SLURM_", "NCCL_COMM_ID=", "SYMGEN_CHANNEL_"}
	for _, variable := range os.Environ() {
		if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(variable, prefix) }) {
			name, _, _ := strings.Cut(variable, "=")
			_ = os.Unsetenv(name)
		}
	}
}

func files(t *testing.T, dir string) (names []string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// meetingFolder returns a folder that must be empty when the test ends.
func meetingFolder(t *testing.T) string {
	dir := t.TempDir()
	t.Cleanup(func() {
		if left := files(t, dir); len(left) > 0 {
			t.Errorf("files are left: %v", left)
		}
	})
	return dir
}
