//go:build cgo && linux

package main

/*
#include <stdint.h>

__attribute__((noinline)) static int launch(uintptr_t f, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz,
		unsigned shared, uintptr_t stream, uintptr_t params, uintptr_t extra) {
	__asm__ volatile("");
	return 0;
}

__attribute__((noinline)) static int current(uintptr_t *ctx) { *ctx = 1; return 0; }
*/
import "C"

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/cuda"
	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/tables"
)

// emptyDriver builds a driver whose functions do nothing, and returns its path.
func emptyDriver(dir string) string {
	var source strings.Builder
	snapshot, _ := model.ReadSnapshot("api.json", must(tables.FS.ReadFile("cuda/api.json")))
	bodies := map[string]string{
		"cuDriverGetVersion": "(int *version) { *version = 13020; return 0; }",
		"cuCtxGetCurrent":    "(long *ctx) { *ctx = 1; return 0; }",
	}
	for _, f := range snapshot.APIs[0].Funcs {
		body, ok := bodies[f.Name]
		if !ok {
			body = "(void) { return 0; }"
		}
		fmt.Fprintf(&source, "int %s%s\n", f.Name, body)
	}
	path := filepath.Join(dir, "libcuda.so.1")
	compile := exec.Command("cc", "-O2", "-shared", "-fPIC", "-o", path, "-x", "c", "-")
	compile.Stdin, compile.Stderr = strings.NewReader(source.String()), os.Stderr
	check(compile.Run())
	return path
}

func benchCalls() {
	dir, remove := scratchDir()
	defer remove()
	cu := must(cuda.Load(ffi.WithPath(emptyDriver(dir))))
	backend := "symgen, " + cu.Info().Backend
	launches := launchRoutes(cu, backend)
	comparison{title: "An empty function of 11 arguments", rounds: 101, n: 20_000}.print(launches...)
	comparison{title: "An empty function with a result pointer", rounds: 101, n: 20_000}.print(resultRoutes(cu, backend)...)

	var atOnce []route
	for _, r := range launches[:4] {
		atOnce = append(atOnce, route{r.name, func(n int) {
			var running sync.WaitGroup
			for range runtime.GOMAXPROCS(0) {
				running.Go(func() { r.run(n) })
			}
			running.Wait()
		}})
	}
	title := fmt.Sprintf("The 11 arguments from %d cores at once", runtime.GOMAXPROCS(0))
	comparison{title: title, rounds: 21, n: 200_000, quiet: true}.print(atOnce...)
}

func checkStatus(status C.int) {
	if status != 0 {
		log.Fatal("C returned the status ", status)
	}
}

// loaded is the Lib of any package.
type loaded interface{ Info() ffi.Info }

func export(lib loaded, name string) uintptr {
	return must(purego.Dlsym(must(purego.Dlopen(lib.Info().Path, purego.RTLD_LAZY)), name))
}

func launchRoutes(cu *cuda.Lib, backend string) []route {
	address := export(cu, "cuLaunchKernel")
	var registered func(f uintptr, gx, gy, gz, bx, by, bz, shared uint32, stream, params, extra uintptr) int32
	purego.RegisterFunc(&registered, address)
	args := new(ffi.Args).Ptr(1)
	goStyle := func(cu *cuda.Lib) func(int) {
		return func(n int) {
			for range n {
				check(cu.LaunchKernel(1, 1, 1, 1, 256, 1, 1, 0, 0, args))
			}
		}
	}
	return []route{
		{"cgo, written by hand", func(n int) {
			for range n {
				checkStatus(C.launch(1, 1, 1, 1, 256, 1, 1, 0, 0, 0, 0))
			}
		}},
		{backend + ", Raw", func(n int) {
			for range n {
				check(cu.Raw().LaunchKernel(1, 1, 1, 1, 256, 1, 1, 0, 0, nil, nil))
			}
		}},
		{backend + ", Go style", goStyle(cu)},
		{backend + ", through Current", goStyle(cu.With(cu.Current(1)))},
		{"purego.SyscallN", func(n int) {
			for range n {
				purego.SyscallN(address, 1, 1, 1, 1, 256, 1, 1, 0, 0, 0, 0)
			}
		}},
		{"purego.RegisterFunc", func(n int) {
			for range n {
				registered(1, 1, 1, 1, 256, 1, 1, 0, 0, 0, 0)
			}
		}},
	}
}

func resultRoutes(cu *cuda.Lib, backend string) []route {
	address := export(cu, "cuCtxGetCurrent")
	var registered func(ctx *uintptr) int32
	purego.RegisterFunc(&registered, address)
	reused := new(cuda.Context)
	return []route{
		{"cgo, written by hand", func(n int) {
			for range n {
				var ctx C.uintptr_t
				checkStatus(C.current(&ctx))
			}
		}},
		{backend + ", Raw, one variable for all", func(n int) {
			for range n {
				check(cu.Raw().CtxGetCurrent(reused))
			}
		}},
		{backend + ", Go style", func(n int) {
			for range n {
				must(cu.CtxGetCurrent())
			}
		}},
		{"purego.SyscallN", func(n int) {
			for range n {
				var ctx uintptr
				purego.SyscallN(address, uintptr(unsafe.Pointer(&ctx)))
			}
		}},
		{"purego.RegisterFunc", func(n int) {
			for range n {
				var ctx uintptr
				registered(&ctx)
			}
		}},
	}
}
