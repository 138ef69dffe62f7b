//go:build linux && sdk

package real

import (
	"os"
	"os/signal"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/symgen/symgen/generated/hiprtc"
	"github.com/symgen/symgen/internal/tests/support/expect"
	"github.com/symgen/symgen/internal/tests/support/rocm"
)

func recoverFromAFault() {
	defer func() { _ = recover() }()
	var p *int
	*p = 1
}

// This is the way round LLVM's signal handlers that docs/process.md gives.
func TestHIPRTCIgnoresSignalsAfterOneQuietCompile(t *testing.T) {
	for _, release := range rocm.Releases {
		t.Run(release.String(), func(t *testing.T) {
			if !release.Rerun(t) {
				return
			}
			rtc := expect.Value(hiprtc.Load())
			compile := func() {
				program := expect.Value(rtc.CreateProgram(`extern "C" __global__ void k() {}`, "k.hip", nil, nil))
				if err := rtc.CompileProgram(program, []string{"--offload-arch=gfx90a"}); err != nil {
					t.Error(err, expect.Value(rtc.GetProgramLog(program)))
				}
			}
			compile()

			hangups := make(chan os.Signal, 1)
			signal.Notify(hangups, syscall.SIGHUP)
			var compiling sync.WaitGroup
			done := make(chan struct{})
			compiling.Go(func() {
				defer close(done)
				compile()
			})
			defer compiling.Wait()
			for {
				expect.NoError(t, syscall.Kill(os.Getpid(), syscall.SIGHUP))
				<-hangups
				recoverFromAFault()
				select {
				case <-done:
					return
				case <-time.After(time.Millisecond):
				}
			}
		})
	}
}
