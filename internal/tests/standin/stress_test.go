package standin

import (
	"context"
	"errors"
	"flag"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/cuda"
	"github.com/symgen/symgen/generated/nccl"
	"github.com/symgen/symgen/internal/tests/support/expect"
	"github.com/symgen/symgen/internal/tests/support/scenario"
)

var stressTime = flag.Duration("stress", 2*time.Second, "how long each stress test runs")

func TestStress(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), *stressTime)
	defer cancel()
	rounds, errs := scenario.Stress(ctx, loadCUDA(t), [2]cuda.Context{1, 2})
	expect.NoError(t, errors.Join(errs...))
	if t.Logf("%d rounds", rounds); rounds < scenario.Workers {
		t.Error("a goroutine did no round")
	}
}

func TestStressWithCloseRacingTheCalls(t *testing.T) {
	path := ffi.WithPath(cudaDouble.Build(t))
	observer := expect.Value(cuda.Load(path))
	for start, delay := time.Now(), time.Millisecond; time.Since(start) < *stressTime; delay = delay * 3 % (97 * time.Millisecond) {
		cu := expect.Value(cuda.Load(path))
		time.AfterFunc(delay, func() { _ = cu.Close() })
		_, errs := scenario.Stress(t.Context(), cu, [2]cuda.Context{1, 2})
		for _, err := range errs {
			expect.Error(t, err, ffi.ErrClosed)
		}
		checkThreadsAreClean(t, observer)
	}
}

func TestStressOnTextThatBelongsToTheThread(t *testing.T) {
	nc := loadNCCL(t)
	var running sync.WaitGroup
	for id := range scenario.Workers {
		running.Go(func() {
			want := [...]string{"even", "odd"}[id%2]
			for round := 0; round < 200 && !t.Failed(); round++ {
				if _, err := nc.CommCuDevice(nccl.Comm(id)); !strings.HasSuffix(err.Error(), want) {
					t.Errorf("%q does not end in %q", err, want)
				}
				expect.Equal(t, expect.Value(nc.ParamGetParameter(want)), want)
			}
		})
	}
	running.Wait()
}

// checkThreadsAreClean holds many threads at once, and checks that none has a context or a capture left.
func checkThreadsAreClean(t *testing.T, cu *cuda.Lib) {
	var holding, running sync.WaitGroup
	holding.Add(2 * scenario.Workers)
	for range 2 * scenario.Workers {
		running.Go(func() {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			defer holding.Wait()
			defer holding.Done()
			expect.Equal(t, expect.Value(cu.CtxGetCurrent()), 0)
			hooked := cu.With(cu.Current(1))
			stream := expect.Value(hooked.StreamCreate(0))
			graph, err := hooked.Capture(stream, 0, func() error { return nil })
			expect.Equal(t, errors.Join(err, hooked.GraphDestroy(graph), hooked.StreamDestroy(stream)), nil)
		})
	}
	running.Wait()
}
