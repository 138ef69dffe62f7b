//go:build linux

package channel_test

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/symgen/symgen/generated/cuda"
	"github.com/symgen/symgen/internal/tests/support/clib"
)

// example returns examples/allreduce, built without cgo. SYMGEN_TEST_ALLREDUCE names one that is built already.
func example(t *testing.T) string {
	t.Helper()
	if path := os.Getenv("SYMGEN_TEST_ALLREDUCE"); path != "" {
		return path
	}
	path := filepath.Join(t.TempDir(), "allreduce")
	build := exec.CommandContext(t.Context(), "go", "build", "-o", path, "./examples/allreduce")
	build.Dir, build.Env = clib.Root(t), append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return path
}

func findGPU() error {
	cu, err := cuda.Default()
	if err != nil {
		return err
	}
	return cu.Init(0)
}

func freePort(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

// passed returns the lines of a rank whose checks all hold.
func passed(count int, ranks ...int) (lines []string) {
	for _, rank := range ranks {
		for _, check := range []string{"all-reduce", "all-gather", "reduce-scatter", "broadcast", "send and receive", "split", "split in a group"} {
			lines = append(lines, fmt.Sprintf("rank %d of %d: %s ok\n", rank, count, check))
		}
	}
	return lines
}

// launch starts the first ranks of a job with no launcher, which would end the others when one fails.
func launch(t *testing.T, ranks, count int, variables []string, command ...string) (processes []*process) {
	t.Helper()
	dir := meetingFolder(t)
	for rank := range ranks {
		place := fmt.Sprintf("RANK=%d LOCAL_RANK=%[1]d WORLD_SIZE=%d LOCAL_WORLD_SIZE=%[2]d", rank, count)
		processes = append(processes, start(t, append(append(strings.Fields(place), "SYMGEN_CHANNEL_DIR="+dir), variables...), command...))
	}
	return processes
}

func needs(t *testing.T, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skip(err)
	}
}

func TestExampleWithoutGPU(t *testing.T) {
	nowhere := t.TempDir()
	hidden := []string{"SYMGEN_CUDA_PATH=" + nowhere, "SYMGEN_HIP_PATH=" + nowhere}
	if out := start(t, hidden, example(t)).ends(t, 1, "allreduce: no GPU: "); strings.Count(out, "\n") != 1 {
		t.Errorf("want one line:\n%s", out)
	}
}

func TestGPU(t *testing.T) {
	if err := findGPU(); err != nil {
		t.Skipf("no NVIDIA GPU: %v", err)
	}
	allreduce := example(t)

	t.Run("alone", func(t *testing.T) {
		start(t, []string{"NCCL_SOCKET_IFNAME=lo"}, allreduce).ends(t, 0, passed(1, 0)...)
	})
	t.Run("mpirun", func(t *testing.T) {
		needs(t, "mpirun")
		start(t, nil, mpirun("4", allreduce)...).ends(t, 0, passed(4, 0, 1, 2, 3)...)
	})
	t.Run("torchrun", func(t *testing.T) {
		needs(t, "torchrun")
		start(t, nil, "torchrun", "--no-python", "--nproc-per-node", "2", "--master-addr", "127.0.0.1",
			"--master-port", freePort(t), allreduce).ends(t, 0, passed(2, 0, 1)...)
	})
	for name, variable := range map[string]string{
		"NCCL's bootstrap": "NCCL_COMM_ID=127.0.0.1:" + freePort(t),
		"shared resources": "NCCL_COMM_SPLIT_SHARE_RESOURCES=1",
	} {
		t.Run(name, func(t *testing.T) {
			for rank, p := range launch(t, 2, 2, []string{variable}, allreduce) {
				p.ends(t, 0, passed(2, rank)...)
			}
		})
	}
	t.Run("a rank is killed", func(t *testing.T) {
		ranks := launch(t, 3, 3, nil, allreduce, "-rounds", "1000000000", "-timeout", "45s")
		for _, p := range ranks {
			eventually(t, "the last check", func() bool {
				return strings.Contains(p.text(), "split in a group ok") || strings.Contains(p.text(), "allreduce: ")
			})
		}
		time.Sleep(300 * time.Millisecond)
		if err := ranks[1].Process.Kill(); err != nil {
			t.Fatal(err)
		}
		killed := time.Now()
		for _, p := range []*process{ranks[0], ranks[2]} {
			out := p.ends(t, 1, ": all-reduce: ")
			t.Logf("after %v: %s", time.Since(killed), out[max(0, strings.Index(out, "allreduce: ")):])
			// Ranks that share a GPU use sockets, so they need not wait for their deadline.
			if shared(t, len(ranks)) && !strings.Contains(out, "a peer has died") {
				t.Error("the dead peer is not reported")
			}
		}
	})
	t.Run("a rank never comes", func(t *testing.T) {
		for _, p := range launch(t, 2, 3, nil, allreduce, "-timeout", "5s") {
			t.Log(p.ends(t, 1, "rank 2 did not come"))
		}
	})
	t.Run("a rank never comes to NCCL", func(t *testing.T) {
		began := time.Now()
		for _, p := range launch(t, 2, 3, []string{"NCCL_COMM_ID=127.0.0.1:" + freePort(t)}, allreduce, "-timeout", "6s") {
			out := p.ends(t, 1, "channel: rank ")
			if t.Logf("after %v: %s", time.Since(began), out); strings.Contains(out, "still busy") {
				t.Error("the abort did not end")
			}
		}
	})
}

func shared(t *testing.T, ranks int) bool {
	t.Helper()
	cu, err := cuda.Default()
	if err != nil {
		t.Fatal(err)
	}
	devices, err := cu.DeviceGetCount()
	if err != nil {
		t.Fatal(err)
	}
	return ranks > devices
}
