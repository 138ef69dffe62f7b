//go:build linux && sdk

package channel_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/symgen/symgen/internal/tests/support/clib"
)

func realNCCL(t *testing.T) []string {
	return []string{"SYMGEN_NCCL_PATH=" + clib.SDK(t, clib.NCCLLibraries), "NCCL_SOCKET_IFNAME=lo"}
}

// wantTwoSharedIDs checks the output of a job that has exchanged twice.
func wantTwoSharedIDs(t *testing.T, out string, count int) {
	t.Helper()
	made := regexp.MustCompile(`made ([0-9a-f]{256})\n`).FindAllStringSubmatch(out, -1)
	if len(made) != 2 || made[0][1] == made[1][1] {
		t.Fatalf("want two IDs:\n%s", out)
	}
	for _, id := range made {
		for rank := range count {
			if line := fmt.Sprintf("rank %d of %d has %s\n", rank, count, id[1]); !strings.Contains(out, line) {
				t.Errorf("no %q in:\n%s", line, out)
			}
		}
	}
}

func TestMpirunLeavesAllRanksWithTheRootsID(t *testing.T) {
	for _, test := range []struct{ name, variables, steps string }{
		{"by MPI", "", "mpi exchange fault exchange-elsewhere close"},
		{"by the host's MPI", "", "host-init-single mpi exchange exchange close host-finalize"},
		{"by default", "", "default exchange exchange close"},
		{"by folder", "SYMGEN_MPI_PATH=" + t.TempDir() + " SYMGEN_CHANNEL_DIR=" + meetingFolder(t), "default exchange exchange close"},
	} {
		t.Run(test.name, func(t *testing.T) {
			out := start(t, append(realNCCL(t), strings.Fields(test.variables)...), mpirun("4", rank(test.steps)...)...).ends(t, 0)
			wantTwoSharedIDs(t, out, 4)
		})
	}
}

// The second rank initializes MPI and then waits in MPI_Finalize. The first must not join it there.
func TestMpirunWithARankThatNeverExchanges(t *testing.T) {
	command := append(append(rank("mpi count tire-of-polling exchange close"), ":", "-np", "1"), rank("mpi count close")...)
	start(t, realNCCL(t), mpirun("1", command...)...).ends(t, 1, "not all ranks came to exchange the ID: context deadline exceeded")
}

func TestMpirunWithARankThatNeverInitializes(t *testing.T) {
	command := append(rank("tire-of-blocking mpi count close"), ":", "-np", "1", "sleep", "300")
	start(t, nil, mpirun("1", command...)...).ends(t, 1, "not all ranks came to MPI_Init_thread: context deadline exceeded")
}
