//go:build cgo && linux

package main

/*
#include <stddef.h>
#include <stdint.h>

typedef uintptr_t word;

static int launches(word fn, int n, word kernel, word stream, word params) {
	int status = 0;
	while (n--) status |= ((int (*)(word, int, int, int, int, int, int, int, word, word, word))fn)(kernel, 1, 1, 1, 1, 1, 1, 0, stream, params, 0);
	return status;
}

static int copies(word fn, int n, word to, word from, size_t size, word stream) {
	int status = 0;
	while (n--) status |= ((int (*)(word, word, size_t, word))fn)(to, from, size, stream);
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
	"github.com/symgen/symgen/tables/tests/internal/scenario"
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

// peers returns the routes of a loop in C, and of the same call made from Go each time.
func peers(loop func(n C.int) C.int) []route {
	return []route{
		{"a loop in C", func(n int) { checkStatus(loop(C.int(n))) }},
		{"cgo, written by hand", func(n int) {
			for range n {
				checkStatus(loop(1))
			}
		}},
	}
}

// bothWays returns the routes of a call with no hook, and through Current.
func (g gpu) bothWays(call func(*cuda.Lib) error) (plain, current route) {
	loop := func(cu *cuda.Lib) func(int) {
		return func(n int) {
			for range n {
				check(call(cu))
			}
		}
	}
	name := "symgen, " + g.Info().Backend
	return route{name, loop(g.Lib)}, route{name + ", through Current", loop(g.With(g.Current(g.ctx)))}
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
	plain, current := g.bothWays(func(cu *cuda.Lib) error { return cu.LaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, g.stream, args) })
	comparison{title: "cuLaunchKernel", rounds: 301, n: 250, settle: g.wait}.print(
		append(peers(func(n C.int) C.int { return C.launches(launch, n, C.word(kernel), C.word(g.stream), params) }), plain, current)...)

	host, copyFn := must(g.MemHostAlloc(large, 0)), C.word(export(g.Lib, "cuMemcpyHtoDAsync_v2"))
	copyRoutes := func(host ffi.HostMemory) []route {
		plain, current := g.bothWays(func(cu *cuda.Lib) error { return cu.MemcpyHtoDAsync(g.memory, host, g.stream) })
		return append(peers(func(n C.int) C.int {
			return C.copies(copyFn, n, C.word(g.memory), C.word(host.Ptr()), C.size_t(host.Len()), C.word(g.stream))
		}), plain, current)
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
	check(other.Start())
	allReduces.print(g.allReduceRoutes(nc, id, 0)...)
	check(other.Wait())
}

var allReduces = comparison{title: "An all-reduce of 16 MiB between two ranks, to its end", rounds: 151, n: 1, quiet: true}

func benchRank() {
	var id nccl.UniqueId
	check(id.UnmarshalText([]byte(os.Getenv("BENCH_ID"))))
	allReduces.measure(openGPU().allReduceRoutes(loadNCCL("rank1"), id, 1)...)
}

func loadNCCL(host string) *nccl.Lib {
	for name, value := range map[string]string{"NCCL_HOSTID": host, "NCCL_SOCKET_IFNAME": "lo", "NCCL_IB_DISABLE": "1"} {
		check(os.Setenv(name, value))
	}
	return must(nccl.Load())
}

func (g gpu) allReduceRoutes(nc *nccl.Lib, id nccl.UniqueId, rank int) []route {
	const count = 4 << 20
	comm := must(nc.CommInitRank(2, id, rank))
	fn := C.word(must(purego.Dlsym(must(purego.Dlopen(nc.Info().Path, purego.RTLD_LAZY)), "ncclAllReduce")))
	return g.toTheEnd([]route{
		peers(func(n C.int) C.int {
			return C.reductions(fn, n, C.word(g.memory), count, C.int(nccl.Float32), C.word(comm), C.word(g.stream))
		})[0],
		{"symgen, " + nc.Info().Backend, func(n int) {
			for range n {
				check(nc.AllReduce(g.memory, g.memory, count, nccl.Float32, nccl.Sum, comm, g.stream))
			}
		}},
	})
}
