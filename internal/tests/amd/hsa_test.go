//go:build linux

package amd

import (
	"bytes"
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/hsa"
	"github.com/symgen/symgen/internal/tests/support/expect"
	"github.com/symgen/symgen/internal/tests/support/rocm"
)

func testHSA(t *testing.T) {
	for name, test := range map[string]func(*testing.T, hsaRig){
		"arguments": arguments, "refusals": refusals, "images": images, "many goroutines": manyGoroutines, "full queue": fullQueue,
		"two queues": twoQueues, "allocations": dispatchAllocatesNothing, "close": closing, "kept pointers": hsaLetsGo,
	} {
		t.Run(name, func(t *testing.T) { test(t, newHSARig(t, 0)) })
	}
}

const (
	queueSize  = 64
	dispatches = 10_000
)

// hsaRig is a GPU with the kernels loaded, a queue, and zeroed words that both the host and the GPU can use.
type hsaRig struct {
	*hsa.Lib
	t      *testing.T
	agent  hsa.Agent
	image  []byte
	module *hsa.Module
	queue  *hsa.Dispatcher
	memory hsa.DevicePtr
	words  []uint32
}

var startHSA = sync.OnceValue(func() *hsa.Lib {
	h := expect.Value(hsa.Default())
	return expect.Value(h, h.Init())
})

func agents(t *testing.T, h *hsa.Lib, kind hsa.DeviceType) (found []hsa.Agent) {
	expect.NoError(t, h.IterateAgents(func(agent hsa.Agent) error {
		if expect.Value(h.AgentGetInfoDevice(agent)) == kind {
			found = append(found, agent)
		}
		return nil
	}))
	return found
}

func newHSARig(t *testing.T, ordinal int) hsaRig {
	const size = 4 * (1 + dispatches)
	r := hsaRig{Lib: startHSA(), t: t}
	r.agent = agents(t, r.Lib, hsa.DeviceTypeGpu)[ordinal]
	expect.NoError(t, r.AgentIterateRegions(r.agent, func(region hsa.Region) (err error) {
		if r.memory == 0 && expect.Value(r.RegionGetInfoGlobalFlags(region))&hsa.RegionGlobalFlagKernarg != 0 {
			r.memory, err = r.MemoryAllocate(region, size)
		}
		return err
	}))
	r.words = ffi.View[uint32](ffi.HostMemoryAt(ffi.Ptr(r.memory), size))
	clear(r.words)
	r.image = compile(t, expect.Value(r.AgentGetInfoName(r.agent)))
	r.module, r.queue = expect.Value(r.LoadModule(r.agent, r.image)), expect.Value(r.NewDispatcher(r.agent, queueSize))
	t.Cleanup(func() { expect.NoError(t, errors.Join(r.queue.Close(), r.module.Close(), r.MemoryFree(r.memory))) })
	return r
}

var oneThread = hsa.Launch{Grid: hsa.Dim3{X: 1}, Block: hsa.Dim3{X: 1}}

func (r hsaRig) kernel(name string) *hsa.Kernel { return expect.Value(r.module.Kernel(name)) }

func (r hsaRig) dispatch(name string, args *ffi.Args) error {
	return r.queue.Dispatch(r.t.Context(), r.kernel(name), oneThread, args)
}

func (r hsaRig) signal(value hsa.SignalValue) hsa.Signal {
	signal := expect.Value(r.SignalCreate(value, nil))
	r.t.Cleanup(func() { expect.NoError(r.t, r.SignalDestroy(signal)) })
	return signal
}

func (r hsaRig) await(signal hsa.Signal) {
	for r.SignalWaitScacquire(signal, hsa.SignalConditionEq, 0, math.MaxUint64, hsa.WaitStateBlocked) != 0 {
		continue
	}
}

// answer returns the address of the module's variable, which is in the GPU's own memory.
func (r hsaRig) answer() hsa.DevicePtr {
	symbol := expect.Value(r.ExecutableGetSymbolByName(r.module.Executable(), "answer", &r.agent))
	return hsa.DevicePtr(expect.Value(r.ExecutableSymbolGetInfoVariableAddress(symbol)))
}

// expectWords waits for the queue, and checks the first words.
func (r hsaRig) expectWords(want ...uint32) {
	r.t.Helper()
	expect.NoError(r.t, r.queue.Wait(r.t.Context()))
	if got := r.words[:len(want)]; !slices.Equal(got, want) {
		r.t.Errorf("the words are %v, want %v", got, want)
	}
}

func arguments(t *testing.T, r hsaRig) {
	args := ffi.AddArg(new(ffi.Args), byte(1)).Ptr(r.memory)
	ffi.AddArg(ffi.AddArg(args, uint16(2)), [4]uint32{3, 0, 0, 4}).Float32(5).Float64(6)
	launch := hsa.Launch{Grid: hsa.Dim3{X: 7, Y: 8, Z: 9}, Block: hsa.Dim3{X: 10, Y: 11, Z: 2}, SharedBytes: 1000}
	expect.NoError(t, r.queue.Dispatch(t.Context(), r.kernel("mixed"), launch, args))
	r.expectWords(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 2, 1016)

	expect.NoError(t, errors.Join(r.queue.Dispatch(t.Context(), r.kernel("mixed"), oneThread, args), r.dispatch("nothing", nil)))
	args.Reset()
	r.expectWords(1, 2, 3, 4, 5, 6, 1, 1, 1, 1, 1, 1, 16)

	expect.NoError(t, r.MemoryCopy(r.memory, r.answer(), 4))
	r.expectWords(42)
}

func refusals(t *testing.T, r hsaRig) {
	expect.Error(t, r.dispatch("store", new(ffi.Args).Ptr(r.memory)), ffi.ErrArgument, "kernel store", "takes 2 arguments, and got 1")
	expect.Error(t, r.dispatch("nothing", new(ffi.Args).Int32(1)), ffi.ErrArgument, "takes 0 arguments, and got 1")
	expect.Error(t, r.dispatch("store", new(ffi.Args).Ptr(r.memory).Float64(1)), ffi.ErrArgument, "argument 2 must have 4 bytes, and has 8")
	one := hsa.Dim3{X: 1}
	for launch, want := range map[hsa.Launch]string{
		{Block: one}: "is empty",
		{Grid: one}:  "is empty",
		{Grid: one, Block: hsa.Dim3{X: 13, Y: 5}}:                       "more than 64 threads",
		{Grid: one, Block: hsa.Dim3{X: 1 << 31, Y: 1 << 31, Z: 4}}:      "more than 64 threads",
		{Grid: hsa.Dim3{X: 1, Z: 1 << 31}, Block: hsa.Dim3{X: 1, Z: 2}}: "2^32 threads",
		{Grid: one, Block: one, SharedBytes: math.MaxUint32}:            "4294967295 bytes of shared memory",
	} {
		expect.Error(t, r.queue.Dispatch(t.Context(), r.kernel("nothing"), launch, nil), ffi.ErrArgument, want)
	}
	expect.Error(t, r.queue.Barrier(t.Context(), hsa.Signal{}, make([]hsa.Signal, 6)...), ffi.ErrArgument, "6 signals")
	expect.Error(t, expect.ErrorOf(r.module.Kernel("absent")), hsa.StatusErrorInvalidSymbolName, "absent")
	expect.Error(t, expect.ErrorOf(r.module.Kernel("prints")), errors.ErrUnsupported, "printf")
	expect.Error(t, expect.ErrorOf(r.module.Kernel("recurses")), errors.ErrUnsupported, "recurses or")
	expect.Error(t, expect.ErrorOf(r.NewDispatcher(r.agent, 100)), hsa.StatusErrorInvalidArgument)
	expect.Error(t, expect.ErrorOf(r.NewDispatcher(agents(t, r.Lib, hsa.DeviceTypeCpu)[0], queueSize)), hsa.StatusError, "hsa_queue_create")
	if len(agents(t, r.Lib, hsa.DeviceTypeGpu)) > 1 {
		expect.Error(t, r.queue.Dispatch(t.Context(), newHSARig(t, 1).kernel("nothing"), oneThread, nil), ffi.ErrArgument, "another GPU")
	}
	r.expectWords(0)
}

func images(t *testing.T, r hsaRig) {
	expect.Error(t, expect.ErrorOf(r.LoadModule(r.agent, nil)), ffi.ErrArgument, "not a whole ELF file")
	expect.Error(t, expect.ErrorOf(r.LoadModule(r.agent, r.image[:len(r.image)/2])), ffi.ErrArgument, "not a whole ELF file")
	other := rocm.Compile(t, "__global__ void k() {}", "gfx803")
	expect.Error(t, expect.ErrorOf(r.LoadModule(r.agent, other)), hsa.StatusErrorIncompatibleArguments)
	unoptimized := expect.Value(r.LoadModule(r.agent, rocm.Compile(t, `extern "C" __global__ void k() {}`, expect.Value(r.AgentGetInfoName(r.agent)), "-O0")))
	expect.Error(t, expect.ErrorOf(unoptimized.Kernel("k")), errors.ErrUnsupported, "not optimized")
	expect.NoError(t, unoptimized.Close())

	// No byte of the metadata can make the reader panic or hang. The hook keeps these images from HSA.
	unreached := r.With(ffi.Inject(func(ffi.Call) error { return ffi.ErrClosed }))
	image, damaged := slices.Clone(r.image), 0
	start := bytes.Index(image, []byte("AMDGPU\x00")) - 12
	for i := start; i < start+600; i++ {
		for _, b := range []byte{0x00, 0x9f, 0xc1, 0xdb, 0xdd, 0xdf, 0xff} {
			image[i] = b
			if _, err := unreached.LoadModule(r.agent, image); errors.Is(err, ffi.ErrArgument) {
				damaged++
			} else {
				expect.Error(t, err, ffi.ErrClosed)
			}
		}
		image[i] = r.image[i]
	}
	if damaged == 0 {
		t.Error("no damage was noticed")
	}

	module := expect.Value(r.LoadModule(r.agent, image))
	clear(image)
	expect.NoError(t, r.queue.Dispatch(t.Context(), expect.Value(module.Kernel("store")), oneThread, new(ffi.Args).Ptr(r.memory).Uint32(7)))
	r.expectWords(7)
	expect.NoError(t, module.Close())
}

// manyGoroutines checks that each dispatch runs once, with its own arguments, and in its goroutine's order.
func manyGoroutines(t *testing.T, r hsaRig) {
	const goroutines, each = 8, dispatches / 8
	kernel := r.kernel("append")
	var group sync.WaitGroup
	for id := range uint32(goroutines) {
		group.Go(func() {
			var args ffi.Args
			for i := range uint32(each) {
				if err := r.queue.Dispatch(t.Context(), kernel, oneThread, args.Reset().Ptr(r.memory).Uint32(id*each+i)); err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	group.Wait()
	r.expectWords(dispatches)
	var next [goroutines]uint32
	for place, value := range r.words[1:] {
		if value%each != next[value/each] {
			t.Fatalf("dispatch %d is number %d of goroutine %d, want %d", place, value%each, value/each, next[value/each])
		}
		next[value/each]++
	}
}

func fullQueue(t *testing.T, r hsaRig) {
	gate := r.signal(1)
	expect.NoError(t, r.queue.Barrier(t.Context(), hsa.Signal{}, gate))
	cause := errors.New("the caller's own")
	ended, cancel := context.WithCancelCause(t.Context())
	cancel(cause)

	// With a context that has ended, a dispatch fails as soon as it would have to wait.
	kernel, want := r.kernel("append"), []uint32{0}
	add := func(ctx context.Context) error {
		err := r.queue.Dispatch(ctx, kernel, oneThread, new(ffi.Args).Ptr(r.memory).Uint32(want[0]+100))
		if err == nil {
			want = append(want, want[0]+100)
			want[0]++
		}
		return err
	}
	for add(ended) == nil {
		if want[0] > queueSize {
			t.Fatal("the queue takes more than it holds")
		}
	}
	if want[0] < queueSize-2 {
		t.Errorf("the queue is full after %d dispatches", want[0])
	}
	expect.Error(t, r.queue.Wait(ended), cause)
	expect.Error(t, r.queue.Barrier(ended, hsa.Signal{}), cause)
	expect.Equal(t, r.words[0], 0)

	go r.SignalStoreScrelease(gate, 0)
	for range 2 * queueSize {
		expect.NoError(t, add(t.Context()))
	}
	r.expectWords(append(want, 0)...)
}

func twoQueues(t *testing.T, r hsaRig) {
	gate, firstDone := r.signal(1), r.signal(1)
	first, kernel := expect.Value(r.NewDispatcher(r.agent, queueSize)), r.kernel("append")
	expect.NoError(t, errors.Join(
		r.queue.Barrier(t.Context(), hsa.Signal{}, firstDone),
		r.dispatch("append", new(ffi.Args).Ptr(r.memory).Uint32(20)),
		first.Barrier(t.Context(), hsa.Signal{}, r.signal(0), gate),
		first.Dispatch(t.Context(), kernel, oneThread, new(ffi.Args).Ptr(r.memory).Uint32(10)),
		first.Barrier(t.Context(), firstDone)))
	r.SignalStoreScrelease(gate, 0)
	r.expectWords(2, 10, 20)
	expect.NoError(t, errors.Join(first.Wait(t.Context()), first.Close()))
}

func dispatchAllocatesNothing(t *testing.T, r hsaRig) {
	ctx, kernel, args, open := t.Context(), r.kernel("store"), new(ffi.Args), r.signal(0)
	// This queue never fills up. A long wait for room would allocate its timer.
	r.queue = expect.Value(r.NewDispatcher(r.agent, 512))
	allocations := testing.AllocsPerRun(100, func() {
		expect.NoError(t, r.queue.Dispatch(ctx, kernel, oneThread, args.Reset().Ptr(r.memory).Uint32(7)))
		expect.NoError(t, r.queue.Barrier(ctx, hsa.Signal{}, open))
	})
	expect.Equal(t, allocations, 0)
	r.expectWords(7)
	expect.NoError(t, r.queue.Close())
}

func closing(t *testing.T, r hsaRig) {
	kernel, waited := r.kernel("nothing"), make(chan error)
	expect.NoError(t, r.queue.Barrier(t.Context(), hsa.Signal{}, r.signal(1)))
	go func() { waited <- r.queue.Wait(t.Context()) }()
	expect.NoError(t, r.queue.Close())
	expect.Error(t, <-waited, ffi.ErrClosed)
	expect.Error(t, r.dispatch("nothing", nil), ffi.ErrClosed, "Dispatcher")

	expect.NoError(t, r.module.Close())
	expect.Error(t, r.queue.Dispatch(t.Context(), kernel, oneThread, nil), ffi.ErrClosed, "module")
	expect.Error(t, expect.ErrorOf(r.module.Kernel("nothing")), ffi.ErrClosed)
}

// hsaLetsGo holds each asynchronous call back with a signal, until its inputs are gone.
func hsaLetsGo(t *testing.T, r hsaRig) {
	cpu, device := agents(t, r.Lib, hsa.DeviceTypeCpu)[0], r.answer()
	calls := map[string]func(p *page, after []hsa.Signal, done hsa.Signal) func() error{
		"AmdMemoryAsyncCopy": func(_ *page, after []hsa.Signal, done hsa.Signal) func() error {
			return func() error { return r.AmdMemoryAsyncCopy(r.memory, cpu, device, r.agent, 4, after, done) }
		},
		"AmdMemoryAsyncCopyOnEngine": func(_ *page, after []hsa.Signal, done hsa.Signal) func() error {
			return func() error {
				return r.AmdMemoryAsyncCopyOnEngine(r.memory, cpu, device, r.agent, 4, after, done, hsa.AmdSdmaEngine0, false)
			}
		},
		"AmdMemoryAsyncCopyRect": func(p *page, after []hsa.Signal, done hsa.Signal) func() error {
			to, from := place(p, hsa.PitchedPtr{Base: ffi.Ptr(r.memory), Pitch: 4, Slice: 4}), place(p, hsa.PitchedPtr{Base: ffi.Ptr(device), Pitch: 4, Slice: 4})
			origin, size := place(p, hsa.Dim3{}), place(p, hsa.Dim3{X: 4, Y: 1, Z: 1})
			return func() error {
				return r.AmdMemoryAsyncCopyRect(to, origin, from, origin, size, r.agent, hsa.HsaDeviceToHost, after, done)
			}
		},
	}
	for name, prepare := range calls {
		t.Run(name, func(t *testing.T) {
			p, gate, done := newPage(t), r.signal(1), r.signal(1)
			r.words[0] = 0
			expect.NoError(t, p.lend(prepare(p, placeAll(p, gate), done)))
			r.SignalStoreScrelease(gate, 0)
			r.await(done)
			expect.Equal(t, r.words[0], 42)
		})
	}
}
