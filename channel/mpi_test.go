//go:build linux

package channel_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/symgen/symgen/internal/tests/support/clib"
)

func TestMPI(t *testing.T) {
	standIns := []string{
		"SYMGEN_MPI_PATH=" + clib.Compile(t, "libmpi.so.40", "testdata/mpi.c"),
		"SYMGEN_NCCL_PATH=" + clib.Compile(t, "libnccl.so.2", "testdata/nccl.c"),
		"STANDIN_SIZE=2",
	}
	const (
		underMpirun = "OMPI_COMM_WORLD_RANK=1 OMPI_COMM_WORLD_SIZE=2"
		started     = "[init][errhandler]"
	)
	exchanged := "rank 1 of 2 has " + strings.Repeat("ff", 128)
	for _, test := range []struct {
		name, variables, steps string
		code                   int
		events, text           string
	}{
		{"start and end", underMpirun, "default exchange-elsewhere exchange close", 0, started + "[finalize][closed]", exchanged},
		{"unused", "", "mpi close", 0, "[closed]", ""},
		{"the last provider finalizes", "", "mpi count mpi count close exchange close", 0, started + "[closed][finalize][closed]", exchanged},
		{"no second start", "", "mpi count close mpi count close", 1, started + "[finalize][closed][closed]", "has been finalized"},
		{"the host's MPI", "", "host-init-serialized mpi exchange-elsewhere close host-finalize", 0, "[init][closed][finalize]", exchanged},
		{"the host's thread", "", "host-init-single mpi exchange close", 0, "[init][closed]", exchanged},
		{"not the host's thread", "", "host-init-single mpi exchange-elsewhere close", 1, "[init][closed]", "MPI_THREAD_SERIALIZED"},
		{"nobody comes to init", "STANDIN_STUCK=init", "tire-of-blocking mpi count count close", 1, "[closed]",
			"not all ranks came to MPI_Init_thread: context deadline exceeded"},
		{"nobody comes to exchange", "STANDIN_STUCK=barrier", "mpi count tire-of-polling exchange exchange close", 1, started + "[closed]",
			"not all ranks came to exchange the ID: context deadline exceeded"},
		{"the broadcast hangs", "STANDIN_STUCK=broadcast", "mpi count tire-of-polling exchange close", 1, started + "[closed]",
			"broadcasting the ID: context deadline exceeded"},
		{"Open fails after the exchange", "", "mpi count tire-of-polling open close", 1, started + "[closed]", "not all ranks joined"},
		{"another launcher", "STANDIN_SIZE=1 PMI_RANK=1 PMI_SIZE=4", "mpi count close", 1, started + "[closed]", "MPI sees one rank, but PMI_SIZE=4"},
		{"another MPI", underMpirun + " SYMGEN_MPI_PATH=" + clib.Compile(t, "libmpi.so.12", "-DOTHER_MPI", "testdata/mpi.c"), "default", 1, "",
			"unavailable=true: channel: provider is unavailable: the library is not Open MPI's"},
		{"no library where it is said to be", underMpirun + " SYMGEN_MPI_PATH=" + t.TempDir(), "default", 1, "", "library not found"},
		{"NCCL_COMM_ID needs no MPI", underMpirun + " NCCL_COMM_ID=127.0.0.1:1", "default count close", 0, "[closed]", ""},
		{"a folder needs no MPI", underMpirun + " SYMGEN_CHANNEL_DIR=" + t.TempDir(), "default count close", 0, "[closed]", ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			out := start(t, append(standIns, strings.Fields(test.variables)...), rank(test.steps)...).ends(t, test.code, test.text)
			if events := strings.Join(regexp.MustCompile(`\[[a-z]+\]`).FindAllString(out, -1), ""); events != test.events {
				t.Errorf("events are %s, want %s:\n%s", events, test.events, out)
			}
		})
	}
}
