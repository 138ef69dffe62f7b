//go:build cgo && linux

package main

/*
#include <stddef.h>
#include <stdint.h>

typedef uintptr_t word;

// A context that is not 0 is pushed before each call and popped after it.
typedef struct { word push, pop, context; } scope;

static int enter(scope s) { return s.context ? ((int (*)(word))s.push)(s.context) : 0; }
static int leave(scope s) { return s.context ? ((int (*)(word))s.pop)(0) : 0; }

static int launches(word fn, int n, scope s, word kernel, word stream, word params) {
	int status = 0;
	while (n--) {
		status |= enter(s);
		status |= ((int (*)(word, int, int, int, int, int, int, int, word, word, word))fn)(kernel, 1, 1, 1, 1, 1, 1, 0, stream, params, 0);
		status |= leave(s);
	}
	return status;
}

static int copies(word fn, int n, scope s, word to, word from, size_t size, word stream) {
	int status = 0;
	while (n--) {
		status |= enter(s);
		status |= ((int (*)(word, word, size_t, word))fn)(to, from, size, stream);
		status |= leave(s);
	}
	return status;
}

static int reductions(word fn, int n, word data, size_t count, int type, word comm, word stream) {
	int status = 0;
	while (n--) status |= ((int (*)(word, word, size_t, int, int, word, word))fn)(data, data, count, type, 0, comm, stream);
	return status;
}
*/
import "C"

import (
	_ "embed"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/cuda"
	"github.com/symgen/symgen/generated/nccl"
	"github.com/symgen/symgen/internal/tests/support/scenario"
)

//go:embed launch.py
var pythonPeer string

const large = 256 << 20

// gpu is the first device, with its context current on the calling thread, as a C program has it.
type gpu struct {
	*cuda.Lib
	ctx    cuda.Context
	stream cuda.Stream
	memory cuda.DevicePtr
}

func openGPU() gpu {
	runtime.LockOSThread()
	cu := must(cuda.Load())
	check(cu.Init(0))
	ctx := must(cu.DevicePrimaryCtxRetain(0))
	check(cu.CtxSetCurrent(ctx))
	return gpu{cu, ctx, must(cu.StreamCreate(cuda.StreamNonBlocking)), must(cu.MemAlloc(large))}
}

func (g gpu) wait() { check(g.StreamSynchronize(g.stream)) }

// routes returns the ways to make one call: first with the context current already, then with a push and a pop around it.
// The routes in C show how much of a difference is the driver's, and those in cgo how much is Go's.
func (g gpu) routes(loopInC func(n C.int, s C.scope) C.int, call func(*cuda.Lib) error) []route {
	inC := func(s C.scope) func(int) { return func(n int) { checkStatus(loopInC(C.int(n), s)) } }
	byHand := func(s C.scope) func(int) {
		return func(n int) {
			for range n {
				checkStatus(loopInC(1, s))
			}
		}
	}
	generated := func(cu *cuda.Lib) func(int) {
		return func(n int) {
			for range n {
				check(call(cu))
			}
		}
	}
	pushed := C.scope{
		push:    C.word(export(g.Lib, "cuCtxPushCurrent_v2")),
		pop:     C.word(export(g.Lib, "cuCtxPopCurrent_v2")),
		context: C.word(g.ctx),
	}
	name := "symgen, " + g.Info().Backend
	return []route{
		{"a loop in C", inC(C.scope{})},
		{"cgo, written by hand", byHand(C.scope{})},
		{name, generated(g.Lib)},
		{"a loop in C, with push and pop", inC(pushed)},
		{"cgo, with push and pop in its shim", byHand(pushed)},
		{name + ", through Current", generated(g.With(g.Current(g.ctx)))},
	}
}

func benchGPU() {
	must(purego.Dlopen("libcuda.so.1", purego.RTLD_LAZY))
	start := time.Now()
	must(cuda.Load())
	fmt.Printf("\nThe first cuda.Load, after its dlopen: %v\n", time.Since(start))
	g := openGPU()
	fmt.Println(must(g.DeviceGetName(0)), "with driver", g.Info().Version)

	kernel, args := must(scenario.LoadAdd(g.Lib)), new(ffi.Args).Ptr(g.memory).Ptr(g.memory).Ptr(g.memory).Uint32(0)
	launch, params := C.word(export(g.Lib, "cuLaunchKernel")), C.word(uintptr(unsafe.Pointer(args.Pointers())))
	comparison{title: "cuLaunchKernel", rounds: 301, n: 250, settle: g.wait}.print(g.routes(
		func(n C.int, s C.scope) C.int {
			return C.launches(launch, n, s, C.word(kernel), C.word(g.stream), params)
		},
		func(cu *cuda.Lib) error { return cu.LaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, g.stream, args) })...)

	host, copyFn := must(g.MemHostAlloc(large, 0)), C.word(export(g.Lib, "cuMemcpyHtoDAsync_v2"))
	copyRoutes := func(host ffi.HostMemory) []route {
		return g.routes(
			func(n C.int, s C.scope) C.int {
				return C.copies(copyFn, n, s, C.word(g.memory), C.word(host.Ptr()), C.size_t(host.Len()), C.word(g.stream))
			},
			func(cu *cuda.Lib) error { return cu.MemcpyHtoDAsync(g.memory, host, g.stream) })
	}
	comparison{title: "cuMemcpyHtoDAsync of 64 bytes", rounds: 301, n: 250, settle: g.wait}.print(copyRoutes(host.Slice(0, 64))...)
	comparison{title: "A pinned copy of 256 MiB, to its end", rounds: 21, n: 2, quiet: true}.print(g.toTheEnd(copyRoutes(host))...)

	python := exec.Command("python3", "-c", pythonPeer)
	python.Stdin, python.Stdout = strings.NewReader(string(scenario.AddPTX)), os.Stdout
	if err := python.Run(); err != nil {
		fmt.Println("\ncuda-python did not run:", err)
	}
	benchAllReduce(g)
}

func (g gpu) toTheEnd(routes []route) []route {
	for i, r := range routes {
		routes[i].run = func(n int) {
			r.run(n)
			g.wait()
		}
	}
	return routes
}

// benchAllReduce starts a second process as the other rank. They share the GPU, which NCCL allows if it takes them for
// two hosts.
func benchAllReduce(g gpu) {
	nc := loadNCCL("rank0")
	id := must(nc.GetUniqueId())
	other := exec.Command(must(os.Executable()), "rank")
	other.Env, other.Stderr = append(os.Environ(), "BENCH_ID="+string(must(id.MarshalText()))), os.Stderr
	done := must(other.StdinPipe())
	check(other.Start())
	allReduces.print(g.allReduceRoutes(nc, id, 0)...)
	check(done.Close())
	check(other.Wait())
}

var allReduces = comparison{title: "An all-reduce of 2 MiB between two ranks, to its end", rounds: 101, n: 1, quiet: true}

func benchRank() {
	var id nccl.UniqueId
	check(id.UnmarshalText([]byte(os.Getenv("BENCH_ID"))))
	allReduces.measure(openGPU().allReduceRoutes(loadNCCL("rank1"), id, 1)...)
	// NCCL may still be sending this rank's last bytes, without which the other would wait for ever.
	must(io.ReadAll(os.Stdin))
}

func loadNCCL(host string) *nccl.Lib {
	for name, value := range map[string]string{"NCCL_HOSTID": host, "NCCL_SOCKET_IFNAME": "lo", "NCCL_IB_DISABLE": "1"} {
		check(os.Setenv(name, value))
	}
	return must(nccl.Load())
}

func (g gpu) allReduceRoutes(nc *nccl.Lib, id nccl.UniqueId, rank int) []route {
	const count = 1 << 19
	comm := must(nc.CommInitRank(2, id, rank))
	fn := C.word(must(purego.Dlsym(must(purego.Dlopen(nc.Info().Path, purego.RTLD_LAZY)), "ncclAllReduce")))
	return g.toTheEnd([]route{
		{"a loop in C", func(n int) {
			checkStatus(C.reductions(fn, C.int(n), C.word(g.memory), count, C.int(nccl.Float32), C.word(comm), C.word(g.stream)))
		}},
		{"symgen, " + nc.Info().Backend, func(n int) {
			for range n {
				check(nc.AllReduce(g.memory, g.memory, count, nccl.Float32, nccl.Sum, comm, g.stream))
			}
		}},
	})
}
