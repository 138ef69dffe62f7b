//go:build linux

package channel_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/symgen/symgen/channel"
	"github.com/symgen/symgen/generated/mpi"
	"github.com/symgen/symgen/generated/nccl"
)

// TestMain makes this binary a rank when it is given "rank" and steps: a process can start MPI only once.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "rank" {
		runtime.LockOSThread()
		// NCCL goes first: MPI may bring in an older libstdc++ than it needs. The steps that use it report a failure.
		_, _ = nccl.Default()
		var r rankScript
		for _, step := range os.Args[2:] {
			if err := r.do(step); err != nil {
				fmt.Printf("%s failed: %v\n", step, err)
				defer os.Exit(1)
			}
		}
		return
	}
	clearLauncher()
	m.Run()
}

func rank(steps string) []string {
	return append([]string{os.Args[0], "rank"}, strings.Fields(steps)...)
}

// rankScript holds what the steps of a rank share. Steps use the newest provider.
type rankScript struct {
	providers []channel.Provider
	patience  patience
}

func (r *rankScript) do(step string) error {
	ctx, cancel := context.WithTimeout(context.Background(), ample)
	defer cancel()
	ctx = r.patience.limit(ctx)
	switch step {
	case "tire-of-polling":
		r.patience = patience{polls: 100}
	case "tire-of-blocking":
		r.patience = patience{blocks: 2} // The first is for the provider's turn.
	case "default":
		r.add(channel.Default())
	case "mpi":
		r.add(channel.MPI())
	case "local":
		local, count, err := channel.Local()
		fmt.Printf("local %d of %d\n", local, count)
		return err
	case "count":
		_, _, err := r.newest().RankAndCount(ctx)
		return err
	case "exchange":
		return r.exchange(ctx)
	case "exchange-elsewhere":
		done := make(chan error)
		go func() { done <- r.exchange(ctx) }()
		return <-done
	case "open":
		nc, err := nccl.Default()
		if err == nil {
			_, err = channel.Open(ctx, nc, r.newest())
		}
		return err
	case "close":
		p := r.newest()
		r.providers = r.providers[:len(r.providers)-1]
		defer fmt.Println("[closed]")
		return errors.Join(p.Close(), p.Close())
	case "host-init-single":
		return host(func(m *mpi.Lib) error { _, err := m.InitThread(mpi.ThreadSingle); return err })
	case "host-init-serialized":
		return host(func(m *mpi.Lib) error { _, err := m.InitThread(mpi.ThreadSerialized); return err })
	case "host-finalize":
		return host((*mpi.Lib).Finalize)
	case "fault":
		// MPI must leave Go's signal handlers in place.
		defer func() { fmt.Println("recovered:", recover()) }()
		fmt.Println(*(*int)(nil))
	default:
		return errors.New("no such step")
	}
	return nil
}

func host(call func(*mpi.Lib) error) error {
	m, err := mpi.Default()
	if err != nil {
		return err
	}
	return call(m)
}

// add ends the process if there is no provider for the later steps.
func (r *rankScript) add(p channel.Provider, err error) {
	if err != nil {
		fmt.Printf("unavailable=%t: %v\n", errors.Is(err, channel.ErrUnavailable), err)
		os.Exit(1)
	}
	r.providers = append(r.providers, p)
}

func (r *rankScript) newest() channel.Provider { return r.providers[len(r.providers)-1] }

func (r *rankScript) exchange(ctx context.Context) error {
	rank, count, err := r.newest().RankAndCount(ctx)
	if err != nil {
		return err
	}
	var id nccl.UniqueId
	if rank == 0 {
		nc, err := nccl.Default()
		if err != nil {
			return err
		}
		if id, err = nc.GetUniqueId(); err != nil {
			return err
		}
		fmt.Printf("made %x\n", id.Internal)
	}
	if err := r.newest().ExchangeID(ctx, id.Internal[:]); err != nil {
		return err
	}
	fmt.Printf("rank %d of %d has %x\n", rank, count, id.Internal)
	return nil
}
