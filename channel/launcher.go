package channel

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

// launcher names the variables that one launcher sets.
type launcher struct {
	name                               string
	rank, count, localRank, localCount string
	// job has those that are the same on all ranks, and tell jobs apart.
	job []string
	// others show that this launcher or a relative has started the process, where it sets no rank.
	others []string
}

var (
	// torchrun's restart count is left out: its nodes can disagree on it.
	torchrun = launcher{
		name: "torchrun", rank: "RANK", count: "WORLD_SIZE", localRank: "LOCAL_RANK", localCount: "LOCAL_WORLD_SIZE",
		job: []string{"MASTER_ADDR", "MASTER_PORT", "TORCHELASTIC_RUN_ID"}, others: []string{"TORCHELASTIC_RUN_ID"},
	}
	openMPI = launcher{
		name: "Open MPI", rank: "OMPI_COMM_WORLD_RANK", count: "OMPI_COMM_WORLD_SIZE",
		localRank: "OMPI_COMM_WORLD_LOCAL_RANK", localCount: "OMPI_COMM_WORLD_LOCAL_SIZE",
		job: []string{"PMIX_NAMESPACE", "OMPI_MCA_orte_precondition_transports"}, others: []string{"PMIX_RANK"},
	}
	mpich = launcher{
		name: "MPICH", rank: "PMI_RANK", count: "PMI_SIZE", localRank: "MPI_LOCALRANKID", localCount: "MPI_LOCALNRANKS",
		job: []string{"SLURM_JOB_ID", "PBS_JOBID"}, others: []string{"PMI_ID", "PMI_PORT", "PMI_FD"},
	}
	// sbatch sets SLURM_PROCID and SLURM_NTASKS for a script that runs once. Only srun sets the step's count.
	slurm = launcher{
		name: "Slurm", rank: "SLURM_PROCID", count: "SLURM_STEP_NUM_TASKS",
		localRank: "SLURM_LOCALID", localCount: "SLURM_STEP_TASKS_PER_NODE",
		job: []string{"SLURM_JOB_ID", "SLURM_STEP_ID"},
	}
)

// findLauncher returns the launcher that started this process, or nil. Launchers nest, and variables are inherited, so
// the one that is usually innermost goes first.
func findLauncher() *launcher {
	switch {
	case isSet("TORCHELASTIC_RUN_ID"):
		return &torchrun
	case isSet(openMPI.rank):
		return &openMPI
	case isSet(mpich.localRank): // srun can set PMI_RANK too.
		return &mpich
	case isSet(torchrun.rank) && isSet(torchrun.count):
		return &torchrun
	case isSet(slurm.count):
		return &slurm
	}
	// A launcher that tells no rank or no count is a mistake to report: else each rank would quietly run alone.
	for _, l := range []*launcher{&openMPI, &mpich, &torchrun} {
		if l.witness() != "" {
			return l
		}
	}
	return nil
}

// witness returns a variable of the launcher's that is set, or "".
func (l *launcher) witness() string {
	for _, variable := range append([]string{l.rank, l.count, l.localRank, l.localCount}, l.others...) {
		if isSet(variable) {
			return variable
		}
	}
	return ""
}

func isSet(variable string) bool {
	_, set := os.LookupEnv(variable)
	return set
}

// place is where a launcher has put this process.
type place struct {
	rank, count int
	// localRank is -1, and localCount 0, if the launcher does not tell.
	localRank, localCount int
}

func (l *launcher) place() (p place, err error) {
	if p.rank, err = l.number(l.rank, 0); err != nil {
		return p, err
	}
	if p.count, err = l.number(l.count, 1); err != nil {
		return p, err
	}
	if p.rank >= p.count {
		return p, fmt.Errorf("channel: %s=%d is out of range for %s=%d", l.rank, p.rank, l.count, p.count)
	}
	if p.localCount, err = l.ranksOnNode(); err != nil {
		return p, err
	}
	if p.localCount > p.count {
		return p, fmt.Errorf("channel: %s gives this node %d ranks, but %s=%d", l.localCount, p.localCount, l.count, p.count)
	}
	if p.localRank = -1; isSet(l.localRank) {
		if p.localRank, err = l.number(l.localRank, 0); err != nil {
			return p, err
		}
	}
	if p.localCount > 0 && p.localRank >= p.localCount {
		return p, fmt.Errorf("channel: %s=%d is out of range for %d ranks on this node", l.localRank, p.localRank, p.localCount)
	}
	return p, nil
}

func (l *launcher) number(variable string, least int) (int, error) {
	text, set := os.LookupEnv(variable)
	if !set {
		return 0, fmt.Errorf("channel: %s is not set, though %s is, as under %s", variable, l.witness(), l.name)
	}
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil || int(n) < least {
		return 0, fmt.Errorf("channel: %s=%q is malformed: want a whole number, %d or more", variable, text, least)
	}
	return int(n), nil
}

func (l *launcher) ranksOnNode() (int, error) {
	if !isSet(l.localCount) {
		return 0, nil
	}
	if l != &slurm {
		return l.number(l.localCount, 1)
	}
	node, err := l.number("SLURM_NODEID", 0)
	if err != nil {
		return 0, err
	}
	// "4(x2),3" is two nodes of four ranks, and one of three.
	list, skip := os.Getenv(l.localCount), node
	for run := range strings.SplitSeq(list, ",") {
		ranksText, nodesText, repeats := strings.Cut(strings.TrimSuffix(run, ")"), "(x")
		if !repeats {
			nodesText = "1"
		}
		ranks, ranksErr := strconv.Atoi(ranksText)
		nodes, nodesErr := strconv.Atoi(nodesText)
		if ranksErr != nil || nodesErr != nil || min(ranks, nodes) < 1 {
			break
		}
		if skip -= nodes; skip < 0 {
			return ranks, nil
		}
	}
	return 0, fmt.Errorf("channel: %s=%q is malformed: it has no count for node %d", l.localCount, list, node)
}

// jobName is the same on all ranks of a job, and differs between jobs as far as the launcher tells them apart.
func (l *launcher) jobName(p place) string {
	if name := os.Getenv(jobVariable); name != "" {
		return name
	}
	values := slices.Clone(l.job)
	for i, variable := range l.job {
		values[i] += "=" + os.Getenv(variable)
	}
	// MPICH names no job, but the ranks of a node each have a socket to the one process that started them.
	if l == &mpich && p.localCount == p.count {
		if socket, err := strconv.Atoi(os.Getenv("PMI_FD")); err == nil {
			host, _ := os.Hostname()
			values = append(values, host, strconv.Itoa(peerProcess(socket)))
		}
	}
	return strings.Join(values, " ")
}

// Local returns this process's rank among those of its node, by which to choose a device, and their number. It reads
// the launcher's variables. With no launcher it returns 0 and 1. count is 0 if only the rank is set.
func Local() (rank, count int, err error) {
	l := findLauncher()
	if l == nil {
		return 0, 1, nil
	}
	p, err := l.place()
	switch {
	case err != nil:
		return 0, 0, err
	case p.localRank >= 0:
		return p.localRank, p.localCount, nil
	case p.count == 1:
		return 0, 1, nil
	default:
		return 0, 0, fmt.Errorf("channel: the local rank is unknown: %s is not set", l.localRank)
	}
}
