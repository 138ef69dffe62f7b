package channel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

const (
	commIDVariable = "NCCL_COMM_ID"
	folderVariable = "SYMGEN_CHANNEL_DIR"
	jobVariable    = "SYMGEN_CHANNEL_JOB"
)

// Environment returns a provider that takes rank and count from the variables of torchrun, Open MPI, MPICH or Slurm. It
// fails with [ErrUnavailable] if there are none.
//
// If NCCL_COMM_ID is set, to a host:port of rank 0, nothing is exchanged: NCCL derives the ID from it on every rank.
// Else the ID passes through a [Folder]: SYMGEN_CHANNEL_DIR, or the temporary folder if the job has one node.
// SYMGEN_CHANNEL_JOB replaces the name that the launcher's variables give the job there.
func Environment() (Provider, error) {
	l := findLauncher()
	if l == nil {
		return nil, fmt.Errorf("channel: %w: no variables of torchrun, Open MPI, MPICH or srun are set", ErrUnavailable)
	}
	p, err := l.place()
	if err != nil {
		return nil, err
	}
	if address, set := os.LookupEnv(commIDVariable); set {
		colon := strings.LastIndexByte(address, ':')
		if port, err := strconv.ParseUint(address[colon+1:], 10, 16); colon < 1 || err != nil || port == 0 {
			return nil, fmt.Errorf("channel: %s=%q is malformed: want host:port", commIDVariable, address)
		}
		return direct{p.rank, p.count}, nil
	}
	dir := os.Getenv(folderVariable)
	if dir == "" && p.localCount > 0 && p.localCount < p.count {
		return nil, fmt.Errorf("channel: only %d of %d ranks are on this node: %s", p.localCount, p.count, severalNodesAdvice)
	}
	return Folder(cmp.Or(dir, os.TempDir()), l.jobName(p), p.rank, p.count), nil
}

const severalNodesAdvice = "on several nodes, set " + folderVariable + " to a folder that all share, or " +
	commIDVariable + " to a free host:port of rank 0"

// direct leaves the meeting to NCCL's own bootstrap.
type direct struct{ rank, count int }

func (d direct) RankAndCount(context.Context) (rank, count int, err error) {
	return d.rank, d.count, nil
}

func (direct) ExchangeID(_ context.Context, id []byte) error {
	if !slices.ContainsFunc(id, func(b byte) bool { return b != 0 }) {
		return errors.New("channel: with " + commIDVariable + " nothing is exchanged: every rank takes the ID from ncclGetUniqueId")
	}
	return nil
}

func (direct) Close() error { return nil }
