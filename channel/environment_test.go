//go:build linux

package channel_test

import (
	"errors"
	"fmt"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"

	"github.com/symgen/symgen/channel"
)

func setVariables(t *testing.T, variables string) {
	for variable := range strings.FieldsSeq(variables) {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
}

func wantError(t *testing.T, err error, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("got the error %v, want one with %q", err, text)
		}
	}
}

func TestLaunchers(t *testing.T) {
	const (
		torchrun = " RANK=5 WORLD_SIZE=8 LOCAL_RANK=1 LOCAL_WORLD_SIZE=4 TORCHELASTIC_RUN_ID=none"
		openMPI  = " OMPI_COMM_WORLD_RANK=2 OMPI_COMM_WORLD_SIZE=4 OMPI_COMM_WORLD_LOCAL_RANK=0 OMPI_COMM_WORLD_LOCAL_SIZE=2"
		mpich    = " PMI_RANK=3 PMI_SIZE=6 MPI_LOCALRANKID=0 MPI_LOCALNRANKS=3"
		sbatch   = " SLURM_PROCID=0 SLURM_NTASKS=11 SLURM_LOCALID=0 SLURM_JOB_ID=7 SLURM_NODEID=0"
		srun     = sbatch + " SLURM_PROCID=9 SLURM_STEP_NUM_TASKS=11 SLURM_LOCALID=1 SLURM_NODEID=2 SLURM_STEP_TASKS_PER_NODE=4(x2),3"
	)
	for name, test := range map[string]struct{ variables, want string }{
		"none":                   {"", "0/1 local 0/1"},
		"torchrun":               {torchrun, "5/8 local 1/4"},
		"Open MPI":               {openMPI, "2/4 local 0/2"},
		"MPICH":                  {mpich, "3/6 local 0/3"},
		"srun":                   {srun, "9/11 local 1/3"},
		"srun's second node":     {srun + " SLURM_NODEID=1", "9/11 local 1/4"},
		"sbatch without srun":    {sbatch, "0/1 local 0/1"},
		"srun with PMI":          {srun + " PMI_RANK=9 PMI_SIZE=11", "9/11 local 1/3"},
		"srun with a lone count": {srun + " WORLD_SIZE=11", "9/11 local 1/3"},
		"torchrun in srun":       {srun + torchrun, "5/8 local 1/4"},
		"torchrun in mpirun":     {openMPI + torchrun, "5/8 local 1/4"},
		"mpirun in sbatch":       {sbatch + openMPI, "2/4 local 0/2"},
		"mpirun in a container":  {"RANK=0 WORLD_SIZE=1" + openMPI, "2/4 local 0/2"},
		"MPICH over srun":        {srun + mpich, "3/6 local 0/3"},
		"by hand":                {"RANK=1 WORLD_SIZE=2 LOCAL_RANK=1", "1/2 local 1/0"},
		"by hand, alone":         {"RANK=0 WORLD_SIZE=1", "0/1 local 0/1"},
	} {
		t.Run(name, func(t *testing.T) {
			setVariables(t, test.variables+" SYMGEN_CHANNEL_DIR="+meetingFolder(t))
			p, err := channel.Default()
			if err != nil {
				t.Fatal(err)
			}
			rank, count, err := p.RankAndCount(t.Context())
			localRank, localCount, localErr := channel.Local()
			err = errors.Join(err, localErr, p.Close())
			if got := fmt.Sprintf("%d/%d local %d/%d", rank, count, localRank, localCount); got != test.want || err != nil {
				t.Errorf("got %s, %v; want %s", got, err, test.want)
			}
		})
	}
}

func TestBadVariables(t *testing.T) {
	const pair, srun = "RANK=0 WORLD_SIZE=2 ", "SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=4 "
	for variables, want := range map[string]string{
		"RANK=x WORLD_SIZE=2":           `RANK="x" is malformed`,
		"RANK= WORLD_SIZE=2":            `RANK="" is malformed`,
		"RANK=-1 WORLD_SIZE=2":          `RANK="-1" is malformed`,
		"RANK=0 WORLD_SIZE=0":           `WORLD_SIZE="0" is malformed`,
		"RANK=0 WORLD_SIZE=4294967298":  `WORLD_SIZE="4294967298" is malformed`,
		"RANK=2 WORLD_SIZE=2":           "RANK=2 is out of range for WORLD_SIZE=2",
		"RANK=1":                        "WORLD_SIZE is not set",
		"PMI_SIZE=2":                    "PMI_RANK is not set",
		"PMI_ID=1":                      "PMI_RANK is not set, though PMI_ID is",
		"PMIX_RANK=1":                   "OMPI_COMM_WORLD_RANK is not set, though PMIX_RANK is",
		"LOCAL_RANK=1":                  "RANK is not set, though LOCAL_RANK is",
		srun + "MPI_LOCALRANKID=1":      "PMI_RANK is not set, though MPI_LOCALRANKID is",
		"SLURM_STEP_NUM_TASKS=2":        "SLURM_PROCID is not set",
		pair + "LOCAL_RANK=one":         `LOCAL_RANK="one" is malformed`,
		pair + "LOCAL_WORLD_SIZE=3":     "LOCAL_WORLD_SIZE gives this node 3 ranks",
		pair + "NCCL_COMM_ID=":          `NCCL_COMM_ID="" is malformed`,
		pair + "NCCL_COMM_ID=localhost": `NCCL_COMM_ID="localhost" is malformed`,
		pair + "NCCL_COMM_ID=:29500":    "is malformed",
		pair + "NCCL_COMM_ID=[::1]:0":   "is malformed",
		pair + "LOCAL_WORLD_SIZE=1":     "set SYMGEN_CHANNEL_DIR to a folder that all share, or NCCL_COMM_ID",

		pair + "LOCAL_RANK=2 LOCAL_WORLD_SIZE=2":                "LOCAL_RANK=2 is out of range",
		"OMPI_COMM_WORLD_RANK=4 OMPI_COMM_WORLD_SIZE=4":         "OMPI_COMM_WORLD_RANK=4 is out of range",
		srun + "SLURM_NODEID=0 SLURM_STEP_TASKS_PER_NODE=2(x2)": "only 2 of 4 ranks are on this node",
		srun + "SLURM_NODEID=2 SLURM_STEP_TASKS_PER_NODE=2(x2)": "no count for node 2",
		srun + "SLURM_NODEID=0 SLURM_STEP_TASKS_PER_NODE=2x2":   `"2x2" is malformed`,
	} {
		t.Run(variables, func(t *testing.T) {
			setVariables(t, variables)
			_, err := channel.Default()
			if wantError(t, err, want); errors.Is(err, channel.ErrUnavailable) {
				t.Error("a mistake must not invite another provider")
			}
		})
	}
}

func TestWhatTheEnvironmentCannotTell(t *testing.T) {
	if _, err := channel.Environment(); !errors.Is(err, channel.ErrUnavailable) {
		t.Errorf("with no launcher: %v", err)
	}
	setVariables(t, "RANK=1 WORLD_SIZE=2 NCCL_COMM_ID=[::1]:29500")
	_, _, err := channel.Local()
	wantError(t, err, "LOCAL_RANK is not set")
	wantError(t, fromEnvironment(t, "").ExchangeID(t.Context(), make([]byte, 128)), "every rank takes the ID from ncclGetUniqueId")
}

func fromEnvironment(t *testing.T, variables string) channel.Provider {
	t.Helper()
	setVariables(t, variables)
	p, err := channel.Environment()
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// A job's ranks meet in the temporary folder, and do not take another job's for their own.
func TestJobsAreToldApart(t *testing.T) {
	for variable, place := range map[string]string{
		"MASTER_PORT":         "WORLD_SIZE=2 RANK=",
		"TORCHELASTIC_RUN_ID": "WORLD_SIZE=2 RANK=",
		"SYMGEN_CHANNEL_JOB":  "PMI_SIZE=2 PMI_RANK=",
		"PMIX_NAMESPACE":      "OMPI_COMM_WORLD_SIZE=2 OMPI_COMM_WORLD_RANK=",
		"SLURM_STEP_ID":       "SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=",
	} {
		runInFakeTime(t, variable, func(t *testing.T) {
			t.Setenv("TMPDIR", meetingFolder(t))
			member := func(job, rank string) channel.Provider { return fromEnvironment(t, variable+"="+job+" "+place+rank) }
			for _, err := range exchange(t, within(t, brief), member("1", "0"), member("2", "1")) {
				wantError(t, err, "come")
			}
			succeed(t, exchange(t, within(t, ample), member("1", "0"), member("1", "1")))
		})
	}
}

// MPICH names no job: ranks belong together if their sockets lead to the same launcher, here this process.
func TestMPICHJobsAreToldApart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sockets, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _, _ = syscall.Close(sockets[0]), syscall.Close(sockets[1]) }()
		setVariables(t, "PMI_SIZE=2 MPI_LOCALNRANKS=2 TMPDIR="+meetingFolder(t))
		member := func(rank, socket int) channel.Provider {
			return fromEnvironment(t, fmt.Sprintf("PMI_RANK=%d PMI_FD=%d", rank, socket))
		}
		for _, err := range exchange(t, within(t, brief), member(0, sockets[0]), member(1, -1)) {
			wantError(t, err, "come")
		}
		succeed(t, exchange(t, within(t, ample), member(0, sockets[0]), member(1, sockets[1])))
	})
}
