//go:build sdk && linux

package amd

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/hsa"
	"github.com/symgen/symgen/internal/tests/support/expect"
	"github.com/symgen/symgen/internal/tests/support/kfd"
	"github.com/symgen/symgen/internal/tests/support/rocm"
)

// TestUnderROCm runs the real libraries on the stand-in driver.
func TestUnderROCm(t *testing.T) {
	driver := kfd.Build(t, "testdata/twins.c")
	t.Run("HSA", func(t *testing.T) {
		driver.Run(t, func(t *testing.T) {
			testHSA(t)
			// On a real GPU the driver's answer to a trap may be to reset it.
			t.Run("trap", func(t *testing.T) { trap(t, newHSARig(t, 0)) })
		})
	})
	for _, setting := range []string{"AMD_DIRECT_DISPATCH=0", "AMD_DIRECT_DISPATCH=1"} {
		t.Run(setting, func(t *testing.T) { driver.Run(t, testHIP, setting) })
	}
	t.Run("example", func(t *testing.T) { example(t, driver) })
	t.Run("failures", func(t *testing.T) { failures(t, driver) })
}

func example(t *testing.T, driver kfd.Driver) {
	program := filepath.Join(t.TempDir(), "hsadispatch")
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-o", program, "../../../examples/hsadispatch").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, release := range rocm.Releases {
		t.Run(release.String(), func(t *testing.T) {
			command := release.Command(t, program)
			command.Env = append(command.Env, driver...)
			if out, err := command.CombinedOutput(); err != nil || !strings.Contains(string(out), "1024 points are right") {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
}

// failures shows that the checks which the other tests rely on can fail. Each ends its process.
func failures(t *testing.T, driver kfd.Driver) {
	for _, c := range []struct {
		name, want string
		release    rocm.Release
		fail       func(*testing.T)
	}{
		{"ioctl", "stand-in driver: unknown ioctl", rocm.V6, unknownIoctl},
		{"packet", "stand-in driver: unknown AQL packet of type 4", rocm.V6, unknownPacket},
		{"device", "stand-in driver: page fault: GPU 1 used", rocm.V6, wrongDevice},
		{"pointer", "segmentation", rocm.V6, keptPointer},
	} {
		t.Run(c.name, func(t *testing.T) {
			if kfd.Active() {
				c.fail(t)
				return
			}
			command := c.release.Command(t, os.Args[0], "-test.run=^"+t.Name()+"$")
			command.Env = append(append(command.Env, driver...), "AMD_DIRECT_DISPATCH=0")
			if out, err := command.CombinedOutput(); err == nil || !strings.Contains(err.Error()+string(out), c.want) {
				t.Errorf("got %v, want %q in:\n%s", err, c.want, out)
			}
		})
	}
}

// unknownIoctl asks for performance counters.
func unknownIoctl(t *testing.T) {
	r := newHSARig(t, 0)
	t.Log(r.AmdSpmAcquire(r.agent))
}

func unknownPacket(t *testing.T) {
	r := newHSARig(t, 0)
	_, queue, err := r.QueueCreate(r.agent, 64, hsa.QueueTypeSingle, nil, 0, 0)
	expect.NoError(t, err)
	done := r.signal(1)
	*ffi.At[hsa.AgentDispatchPacket](queue.BaseAddress) = hsa.AgentDispatchPacket{Header: uint16(hsa.PacketTypeAgentDispatch), CompletionSignal: done}
	r.QueueStoreWriteIndexScrelease(queue, 1)
	r.SignalStoreScrelease(queue.DoorbellSignal, 0)
	r.await(done)
}

func wrongDevice(t *testing.T) {
	first, second := newHSARig(t, 0), newHSARig(t, 1)
	expect.NoError(t, errors.Join(second.dispatch("store", new(ffi.Args).Ptr(first.answer()).Uint32(1)), second.queue.Wait(t.Context())))
}

// keptPointer lends the source of an asynchronous copy, which HIP is meant to keep.
func keptPointer(t *testing.T) {
	checkLetsGo(t, func(r *hipRig) func() error {
		source := ffi.HostMemoryAt(addressOf(place(r.page, uint32(7))), 4)
		expect.NoError(t, r.HostRegister(source, 0))
		return func() error { return r.MemcpyHtoDAsync(r.word, source, r.stream) }
	})
}

func trap(t *testing.T, r hsaRig) {
	expect.NoError(t, r.dispatch("traps", nil))
	expect.Error(t, r.queue.Wait(t.Context()), hsa.StatusErrorException, "the queue has stopped")
	expect.Error(t, r.dispatch("nothing", nil), hsa.StatusErrorException)
}
