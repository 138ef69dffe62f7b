// Allreduce runs NCCL's collectives on every rank of a job, and checks their results.
//
//	CGO_ENABLED=0 go build ./examples/allreduce
//	./allreduce
//	mpirun -np 4 ./allreduce
//	torchrun --no-python --nproc-per-node 2 ./allreduce
//
// Ranks share GPUs if there are too few.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"github.com/symgen/symgen/channel"
	"github.com/symgen/symgen/generated/gpu"
	"github.com/symgen/symgen/generated/nccl"
)

func main() {
	timeout := flag.Duration("timeout", 2*time.Minute, "give up after this long")
	rounds := flag.Int("rounds", 1, "all-reduce this many times at the end")
	flag.Parse()
	log.SetFlags(0)
	log.SetPrefix("allreduce: ")

	// NCCL connects two ranks inside the first call that needs it, and no context can end that call.
	time.AfterFunc(*timeout+5*time.Second, func() { log.Fatal("stuck in a call to NCCL: a peer has died or hangs") })
	if err := run(*timeout, *rounds); err != nil {
		log.Fatal(err)
	}
}

func run(timeout time.Duration, rounds int) (err error) {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()

	g, err := gpu.Load()
	if err != nil {
		return errors.New("no GPU: " + strings.ReplaceAll(err.Error(), "\n\t", "; "))
	}
	devices, err := g.DeviceGetCount()
	if err != nil {
		return err
	}
	ordinal, err := chooseDevice(devices)
	if err != nil {
		return err
	}
	onDevice, err := g.OnDevice(ordinal)
	if err != nil {
		return err
	}
	nc, err := nccl.Load()
	if err != nil {
		return err
	}
	w := &worker{g: g.With(onDevice), nc: nc.With(onDevice)}
	defer func() { err = errors.Join(err, w.close(err != nil)) }()

	provider, err := channel.Default()
	if err != nil {
		return err
	}
	comm, err := channel.Open(ctx, w.nc, provider)
	if err == nil {
		w.comms = append(w.comms, comm)
	}
	if err = errors.Join(err, provider.Close()); err != nil {
		return err
	}
	world, err := w.teamOf(comm)
	if err != nil {
		return err
	}
	if err := w.allocate(world.count); err != nil {
		return err
	}
	return w.checkAll(ctx, world, rounds)
}

// chooseDevice returns this rank's device. NCCL refuses two ranks on one device unless it takes them for different
// hosts, so ranks that share one name a host of their own, and talk through sockets.
func chooseDevice(devices int) (int, error) {
	local, neighbours, err := channel.Local()
	if err != nil {
		return 0, err
	}
	if max(local+1, neighbours) > devices {
		host, _ := os.Hostname()
		err = setDefault("NCCL_HOSTID", fmt.Sprintf("%s-%d", host, local))
		if isWholeJob(neighbours) {
			err = errors.Join(err, setDefault("NCCL_SOCKET_IFNAME", "lo"), setDefault("NCCL_IB_DISABLE", "1"))
		}
	}
	return local % devices, err
}

// isWholeJob reports whether the launcher has started just so many ranks.
func isWholeJob(ranks int) bool {
	launched, err := channel.Environment()
	if err != nil {
		return false
	}
	_, count, err := launched.RankAndCount(context.Background())
	return errors.Join(err, launched.Close()) == nil && count == ranks
}

// setDefault sets a variable unless the user has. C sees it, with or without cgo.
func setDefault(name, value string) error {
	if _, set := os.LookupEnv(name); set {
		return nil
	}
	return os.Setenv(name, value)
}
