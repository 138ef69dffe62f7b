//go:build linux

package channel_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/symgen/symgen/channel"
)

// brief is for what must time out, and only for use in synctest's fake time, which passes when all goroutines wait.
// ample only ends a hang.
const brief, ample = 300 * time.Millisecond, 4 * time.Minute

func runInFakeTime(t *testing.T, name string, test func(*testing.T)) {
	t.Run(name, func(t *testing.T) { synctest.Test(t, test) })
}

func within(t *testing.T, limit time.Duration) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), limit)
	t.Cleanup(cancel)
	return ctx
}

// exchange runs the providers side by side. The first gives an ID: each that succeeds must have it.
func exchange(t *testing.T, ctx context.Context, providers ...channel.Provider) []error { //nolint:revive // t goes first
	given := append([]byte{0, 0xff}, rand.Text()...)
	errs := make([]error, len(providers))
	var ranks sync.WaitGroup
	for i, p := range providers {
		ranks.Go(func() {
			id := make([]byte, len(given))
			if i == 0 {
				copy(id, given)
			}
			if errs[i] = p.ExchangeID(ctx, id); errs[i] == nil && !bytes.Equal(id, given) {
				t.Errorf("provider %d has %x, want %x", i, id, given)
			}
		})
	}
	ranks.Wait()
	return errs
}

func succeed(t *testing.T, errs []error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func members(dir string, count int, ranks ...int) (providers []channel.Provider) {
	for _, rank := range ranks {
		providers = append(providers, channel.Folder(dir, "a/../job", rank, count))
	}
	return providers
}

// Ranks run ahead of each other into the next exchange.
func TestFolderExchangesInARow(t *testing.T) {
	ctx := within(t, ample)
	var ranks sync.WaitGroup
	for rank, p := range members(meetingFolder(t), 8, 0, 1, 2, 3, 4, 5, 6, 7) {
		ranks.Go(func() {
			for round := range byte(10) {
				id := []byte{0xff}
				if rank == 0 {
					id[0] = round
				}
				if err := p.ExchangeID(ctx, id); err != nil || id[0] != round {
					t.Errorf("rank %d, round %d: got %v, %v", rank, round, id, err)
					return
				}
			}
		})
	}
	ranks.Wait()
}

func TestFolderNamesMissingRanks(t *testing.T) {
	for want, ranks := range map[string][]int{
		"rank 2 did not come":       {0, 1, 3, 4, 5},
		"ranks 1, 3-5 did not come": {0, 2},
		"rank 0 has not come":       {1, 2},
	} {
		runInFakeTime(t, want, func(t *testing.T) {
			began := time.Now()
			for _, err := range exchange(t, within(t, time.Second), members(meetingFolder(t), 6, ranks...)...) {
				wantError(t, err, want, "deadline exceeded")
			}
			if took := time.Since(began); took > 2*time.Second {
				t.Errorf("took %v", took)
			}
		})
	}
}

func TestFolderDoesNotBlameARankThatGaveUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := meetingFolder(t)
		ctx, cancel := context.WithCancel(t.Context())
		root := make(chan []error)
		go func() { root <- exchange(t, ctx, members(dir, 3, 0)...) }()
		err := exchange(t, within(t, time.Second), members(dir, 3, 1)...)[0]
		if wantError(t, err, "rank 2 did not come"); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
		time.Sleep(brief)
		cancel()
		wantError(t, (<-root)[0], "rank 2 did not come", "canceled")
	})
}

func TestFolderConflictsEndEveryRankAtOnce(t *testing.T) {
	for want, job := range map[string]func(dir string) []channel.Provider{
		"rank 0 says 3, rank 2 says 4": func(dir string) []channel.Provider { return append(members(dir, 3, 0, 1), members(dir, 4, 2)...) },
		"rank 0 says 2, rank 5 says 6": func(dir string) []channel.Provider { return append(members(dir, 2, 0), members(dir, 6, 5)...) },
		"two processes claim rank 1":   func(dir string) []channel.Provider { return members(dir, 3, 0, 1, 1) },
		"two processes claim rank 0":   func(dir string) []channel.Provider { return members(dir, 3, 0, 0, 1) },
		"out of range":                 func(dir string) []channel.Provider { return members(dir, 2, 2, -1) },
		"no such file or directory":    func(dir string) []channel.Provider { return members(dir+"/none", 2, 0, 1) },
	} {
		runInFakeTime(t, want, func(t *testing.T) {
			for _, err := range exchange(t, within(t, ample), job(meetingFolder(t))...) {
				if wantError(t, err, want); errors.Is(err, context.DeadlineExceeded) {
					t.Errorf("waited for the deadline: %v", err)
				}
			}
		})
	}
}

func TestFolderRefusesAnIDOfAnotherLength(t *testing.T) {
	job := members(meetingFolder(t), 2, 0, 1)
	root := make(chan []error)
	go func() { root <- exchange(t, within(t, ample), job[0]) }()
	wantError(t, job[1].ExchangeID(within(t, ample), make([]byte, 3)), "bytes, not 3")
	<-root
}

func TestFolderIsCancelledAndPrivate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		defer syscall.Umask(syscall.Umask(0))
		dir := meetingFolder(t)
		ctx, cancel := context.WithCancelCause(t.Context())
		root := make(chan []error)
		go func() { root <- exchange(t, ctx, members(dir, 3, 0)...) }()
		peer := make(chan []error)
		go func() { peer <- exchange(t, within(t, ample), members(dir, 3, 1)...) }()
		time.Sleep(brief)
		synctest.Wait()
		if names := files(t, dir); len(names) != 2 {
			t.Errorf("two ranks have the files %v", names)
		}
		for _, name := range files(t, dir) {
			if info, err := os.Stat(filepath.Join(dir, name)); err == nil && info.Mode() != 0o600 {
				t.Errorf("%s has the mode %v", name, info.Mode())
			}
		}
		cause := errors.New("the user has had enough")
		cancel(cause)
		if err := (<-root)[0]; !errors.Is(err, context.Canceled) || !errors.Is(err, cause) {
			t.Errorf("rank 0: %v", err)
		}
		wantError(t, (<-peer)[0], "rank 0 reports", cause.Error())
	})
}

func contents(t *testing.T, dir string) (text string) {
	for _, name := range files(t, dir) {
		data, _ := os.ReadFile(filepath.Join(dir, name))
		text += string(data)
	}
	return text
}
