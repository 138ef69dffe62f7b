//go:build linux && sdk

package channel_test

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/symgen/symgen/internal/tests/support/expect"
)

const slurmConf = `ClusterName=symgen
SlurmctldHost=localhost
SlurmUser=root
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/pgid
SelectType=select/cons_tres
SlurmdParameters=config_overrides
MailProg=/bin/true
StateSaveLocation=DIR
SlurmctldPidFile=DIR/slurmctld.pid
SlurmdPidFile=DIR/%n.pid
SlurmdSpoolDir=DIR/%n
NodeName=a NodeHostname=localhost Port=17001 CPUs=2
NodeName=b NodeHostname=localhost Port=17002 CPUs=2
PartitionName=all Nodes=a,b Default=YES
`

// isolateNetwork gives the processes that this goroutine starts a network of their own, which is only a loopback. Slurm
// listens on every address, and here asks nobody who they are.
func isolateNetwork(t *testing.T) {
	runtime.LockOSThread() // The thread ends with the test.
	if err := unix.Unshare(unix.CLONE_NEWNET | unix.CLONE_NEWUTS); err != nil {
		t.Skipf("Slurm needs root, and a network namespace: %v", err)
	}
	socket := expect.Value(unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0))
	up, alias := expect.Value(unix.NewIfreq("lo")), expect.Value(unix.NewIfreq("lo:1"))
	up.SetUint16(unix.IFF_UP)
	expect.NoError(t, errors.Join(
		unix.Sethostname([]byte("localhost")), unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, up),
		// With 127.0.0.1 alone, getaddrinfo tells Slurm that there is no IPv4.
		alias.SetInet4Addr([]byte{127, 0, 0, 2}), unix.IoctlIfreq(socket, unix.SIOCSIFADDR, alias),
		unix.Close(socket)))
}

// startSlurm starts a cluster of two nodes, each with two cores, and returns the variables that lead to it.
func startSlurm(t *testing.T) []string {
	isolateNetwork(t)
	dir := t.TempDir()
	conf := filepath.Join(dir, "slurm.conf")
	expect.NoError(t, os.WriteFile(conf, []byte(strings.ReplaceAll(slurmConf, "DIR", dir)), 0o600))
	variables := []string{"SLURM_CONF=" + conf}
	controller := start(t, variables, "slurmctld", "-D")
	eventually(t, "slurmctld", func() bool { return strings.Contains(controller.text(), "Running as primary controller") })
	for _, node := range []string{"a", "b"} {
		start(t, variables, "slurmd", "-D", "-N", node)
	}
	eventually(t, "both nodes", func() bool {
		return strings.Contains(start(t, variables, "sinfo", "--noheader", "--format=%D %t").ends(t, 0), "2 idle\n")
	})
	return variables
}

func TestSrunLeavesAllRanksWithTheRootsID(t *testing.T) {
	variables := append(startSlurm(t), realNCCL(t)...)
	shared := append([]string{"SYMGEN_CHANNEL_DIR=" + meetingFolder(t)}, variables...)
	launch := func(line, steps string) []string { return append(strings.Fields(line), rank(steps)...) }
	const steps = "local default exchange exchange close"

	// Three ranks on two nodes make the counts uneven. PMI-2 adds variables of MPICH's.
	for _, line := range []string{"srun -N 2 -n 3", "srun -N 2 -n 3 --mpi=pmi2"} {
		out := start(t, shared, launch(line, steps)...).ends(t, 0, "local 0 of 2\n", "local 1 of 2\n", "local 0 of 1\n")
		wantTwoSharedIDs(t, out, 3)
	}
	wantTwoSharedIDs(t, start(t, append(variables, "TMPDIR="+meetingFolder(t)), launch("srun -N 1 -n 2", steps)...).ends(t, 0), 2)
	start(t, variables, launch("srun -N 2 -n 4", "default")...).ends(t, 1, "only 2 of 4 ranks are on this node")

	// In an allocation, a process that srun has not started is alone.
	out := start(t, variables, launch("salloc -N 2 -n 4", steps)...).ends(t, 0, "local 0 of 1\n")
	wantTwoSharedIDs(t, out, 1)
}
