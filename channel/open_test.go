//go:build linux

package channel_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ebitengine/purego"

	"github.com/symgen/symgen/channel"
	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/nccl"
	"github.com/symgen/symgen/internal/tests/support/clib"
)

// standIn is testdata/nccl.c.
type standIn struct {
	*nccl.Lib
	live func() int32
	fail func(nccl.Comm, nccl.Result)
}

// loadStandIn also checks that no communicator outlives the test.
func loadStandIn(t *testing.T) (s standIn) {
	t.Helper()
	path := clib.Compile(t, "libnccl.so.2", "testdata/nccl.c")
	lib, err := nccl.Load(ffi.WithPath(path))
	handle, openErr := purego.Dlopen(path, purego.RTLD_NOW)
	if err := errors.Join(err, openErr); err != nil {
		t.Fatal(err)
	}
	s.Lib = lib
	purego.RegisterLibFunc(&s.live, handle, "standin_live")
	purego.RegisterLibFunc(&s.fail, handle, "standin_fail")
	t.Cleanup(func() {
		if n := s.live(); n != 0 {
			t.Errorf("%d communicators are left", n)
		}
	})
	return s
}

// at runs action in place of, or before, each call of a function.
func at(function string, action func() error) ffi.Hook {
	return ffi.Inject(func(call ffi.Call) error {
		if call.Function == function {
			return action()
		}
		return nil
	})
}

// hostProvider is a program's own, whose ranks all know the ID.
type hostProvider struct{ rank, count int }

func (p hostProvider) RankAndCount(context.Context) (int, int, error) { return p.rank, p.count, nil }
func (hostProvider) Close() error                                     { return errors.New("not Open's to close") }

func (hostProvider) ExchangeID(_ context.Context, id []byte) error {
	copy(id, slices.Repeat([]byte{0xff}, len(id)))
	return nil
}

func openAll(ctx context.Context, nc *nccl.Lib, providers ...channel.Provider) ([]nccl.Comm, []error) {
	comms, errs := make([]nccl.Comm, len(providers)), make([]error, len(providers))
	var ranks sync.WaitGroup
	for i, p := range providers {
		ranks.Go(func() { comms[i], errs[i] = channel.Open(ctx, nc, p) })
	}
	ranks.Wait()
	return comms, errs
}

func TestOpenGivesBlockingCommunicators(t *testing.T) {
	for name, job := range map[string]func(*testing.T) []channel.Provider{
		"alone":     func(*testing.T) []channel.Provider { return []channel.Provider{channel.Single()} },
		"by folder": func(t *testing.T) []channel.Provider { return members(meetingFolder(t), 4, 0, 1, 2, 3) },
		"by a host": func(*testing.T) []channel.Provider { return []channel.Provider{hostProvider{0, 2}, hostProvider{1, 2}} },
		"by NCCL_COMM_ID": func(t *testing.T) []channel.Provider {
			setVariables(t, "WORLD_SIZE=2 NCCL_COMM_ID=127.0.0.1:1")
			return []channel.Provider{fromEnvironment(t, "RANK=0"), fromEnvironment(t, "RANK=1")}
		},
	} {
		t.Run(name, func(t *testing.T) {
			nc, providers := loadStandIn(t), job(t)
			var hooked atomic.Int32
			hook := at("ncclCommInitRankConfig", func() error { hooked.Add(1); return nil })
			comms, errs := openAll(within(t, ample), nc.With(hook), providers...)
			if succeed(t, errs); int(hooked.Load()) != len(providers) {
				t.Errorf("the hook saw %d ranks", hooked.Load())
			}
			for i, comm := range comms {
				rank, rankErr := nc.CommUserRank(comm)
				count, countErr := nc.CommCount(comm)
				err := errors.Join(rankErr, countErr, nc.AllReduce(0, 0, 0, nccl.Int32, nccl.Sum, comm, 0), nc.CommDestroy(comm))
				if rank != i || count != len(comms) || err != nil {
					t.Errorf("provider %d: rank %d of %d, %v", i, rank, count, err)
				}
			}
		})
	}
}

func TestOpenAbortsWhenRanksDoNotJoin(t *testing.T) {
	for name, providers := range map[string][]channel.Provider{
		"one never comes": {hostProvider{0, 3}, hostProvider{1, 3}},
		"counts disagree": {hostProvider{0, 3}, hostProvider{1, 4}},
	} {
		runInFakeTime(t, name, func(t *testing.T) {
			comms, errs := openAll(within(t, brief), loadStandIn(t).Lib, providers...)
			for rank, err := range errs {
				wantError(t, err, fmt.Sprintf("rank %d of", rank), "one is missing", "disagree on the count", "stand-in's warning")
				if !errors.Is(err, context.DeadlineExceeded) || comms[rank] != 0 {
					t.Errorf("got %v, %v", comms[rank], err)
				}
			}
		})
	}
}

func TestOpenAbortsASplitThatAPeerLeaves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		nc := loadStandIn(t)
		peer := make(chan error)
		go func() {
			_, err := channel.Open(t.Context(), nc.With(at("ncclCommSplit", func() error { return nccl.SystemError })), hostProvider{1, 2})
			peer <- err
		}()
		ctx, cancel := context.WithCancel(within(t, ample))
		defer cancel()
		_, err := channel.Open(ctx, nc.With(at("ncclCommSplit", func() error { cancel(); return nil })), hostProvider{0, 2})
		if peerErr := <-peer; !errors.Is(err, context.Canceled) || !errors.Is(peerErr, nccl.SystemError) {
			t.Errorf("got %v and %v", err, peerErr)
		}
	})
}

func TestOpenLeavesNothingWhicheverCallFails(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		nc := loadStandIn(t)
		for _, function := range []string{"ncclGetUniqueId", "ncclCommInitRankConfig", "ncclCommGetAsyncError", "ncclCommSplit"} {
			failing := nc.With(at(function, func() error { return nccl.UnhandledCudaError }))
			_, errs := openAll(within(t, time.Second), failing, members(meetingFolder(t), 2, 0, 1)...)
			if wantError(t, errs[0], function); !errors.Is(errs[0], nccl.UnhandledCudaError) || errs[1] == nil || nc.live() != 0 {
				t.Errorf("%s: got %v, and %d communicators", function, errs, nc.live())
			}
		}
	})
}

func TestOpenRefusesBeforeCallingNCCL(t *testing.T) {
	nc := loadStandIn(t).With(ffi.Inject(func(call ffi.Call) error { return errors.New("called " + call.Function) }))
	for _, p := range []hostProvider{{2, 2}, {-1, 2}, {0, 0}} {
		_, err := channel.Open(t.Context(), nc, p)
		wantError(t, err, "is out of range")
	}
	if _, err := channel.Open(within(t, 0), nc, channel.Single()); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestOpenReturnsThoughNCCLBlocks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		nc := loadStandIn(t)
		unblock, aborted := make(chan struct{}), false
		slow := nc.With(at("ncclCommInitRankConfig", func() error { <-unblock; return nil })).
			With(at("ncclCommAbort", func() error { aborted = true; return nil }))
		_, err := channel.Open(within(t, brief), slow, channel.Single())
		wantError(t, err, "deadline exceeded", "still busy")
		close(unblock)
		if synctest.Wait(); !aborted {
			t.Error("the late communicator is not aborted")
		}
	})
}

// notReady is a status like a stream's, which is no failure.
const notReady = nccl.InProgress

func TestWait(t *testing.T) {
	nc := loadStandIn(t)
	broken := errors.New("broken stream")
	for name, test := range map[string]struct {
		// What the third query returns, and the communicator's state from then on.
		third error
		state nccl.Result
		want  error
		text  string
	}{
		"done":              {nil, nccl.Success, nil, ""},
		"never done":        {notReady, nccl.Success, context.DeadlineExceeded, "waiting for a collective"},
		"not yet queued":    {nil, nccl.InProgress, context.DeadlineExceeded, "waiting for a collective"},
		"the query fails":   {broken, nccl.Success, broken, "broken stream"},
		"a peer dies":       {notReady, nccl.RemoteError, nccl.RemoteError, "a peer has died"},
		"done, but in vain": {nil, nccl.RemoteError, nccl.RemoteError, "stand-in's text; last error: stand-in's warning"},
	} {
		runInFakeTime(t, name, func(t *testing.T) {
			comm, err := channel.Open(t.Context(), nc.Lib, channel.Single())
			if err != nil {
				t.Fatal(err)
			}
			queries := 0
			err = channel.Wait(within(t, brief), nc.Lib, comm, func() error {
				if queries++; queries < 3 {
					return notReady
				}
				nc.fail(comm, test.state)
				return test.third
			})
			if !errors.Is(err, test.want) || queries < 3 {
				t.Errorf("got %v after %d queries, want %v", err, queries, test.want)
			} else if err != nil {
				wantError(t, err, test.text)
			}
			if err := nc.CommAbort(comm); err != nil {
				t.Error(err)
			}
		})
	}
}
