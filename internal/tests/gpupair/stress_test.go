package gpupair

import (
	"errors"
	"fmt"
	"sync"
	"testing"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/gpu"
	"github.com/symgen/symgen/internal/tests/support/expect"
)

// stress has 64 goroutines work on all devices at once. On the stand-in driver, work that reaches the wrong device is a
// page fault.
func stress(t *testing.T, g *gpu.Lib) {
	const goroutines, rounds = 64, 8
	type device struct {
		rig
		scale gpu.Function
	}
	var devices []device
	for ordinal := range min(2, expect.Value(g.DeviceGetCount())) {
		r := newRig(t, g, ordinal)
		devices = append(devices, device{r, r.kernel("scale")})
	}
	var group sync.WaitGroup
	for id := range goroutines {
		group.Go(func() {
			for round := range rounds {
				d := devices[(id+round)%len(devices)]
				if err := scaleOnce(d.rig, d.scale, uint32(1+id*rounds+round)); err != nil {
					t.Errorf("goroutine %d on device %d: %v", id, d.ordinal, err)
					return
				}
			}
		})
	}
	group.Wait()
}

// scaleOnce allocates, copies, launches and verifies. Half of the factors get a stream of their own.
func scaleOnce(r rig, scale gpu.Function, factor uint32) (err error) {
	const blocks, threads = 4, 256
	var stream gpu.Stream
	if factor/2%2 == 0 {
		if stream, err = r.StreamCreate(gpu.StreamDefault); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, r.StreamDestroy(stream)) }()
	}
	in, out := make([]uint32, blocks*threads), make([]uint32, blocks*threads)
	for i := range in {
		in[i] = uint32(i) + factor
	}
	size := len(ffi.Bytes(in))
	memory, err := r.MemAlloc(2 * size)
	if err != nil {
		return err
	}
	result := memory + gpu.DevicePtr(size)
	if err := errors.Join(
		yields(r.ordinal)(ordinalOf(r.Lib, memory)),
		r.MemcpyHtoD(memory, ffi.Bytes(in)),
		r.LaunchKernel(scale, blocks, 1, 1, threads, 1, 1, 0, stream, new(ffi.Args).Ptr(result).Ptr(memory).Uint32(factor)),
		r.StreamSynchronize(stream),
		r.MemcpyDtoH(ffi.Bytes(out), result),
		r.MemFree(memory),
	); err != nil {
		return err
	}
	for i := range out {
		if out[i] != in[i]*factor {
			return fmt.Errorf("word %d is %d, want %d", i, out[i], in[i]*factor)
		}
	}
	return nil
}

// ordinalOf asks the vendor's library which device has an address.
func ordinalOf(g *gpu.Lib, p gpu.DevicePtr) (int, error) {
	if g.Vendor() == gpu.CUDA {
		return g.CUDA().PointerGetAttributeDeviceOrdinal(p)
	}
	return g.HIP().PointerGetAttributeDeviceOrdinal(p)
}
