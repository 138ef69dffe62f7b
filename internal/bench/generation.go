//go:build cgo && linux

package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"modernc.org/cc/v4"

	"github.com/symgen/symgen/internal/tests/support/clib"
)

// command runs a program to its end, and returns its peak memory in MB.
func command(env []string, program string, args ...string) int64 {
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), env...)
	if out, err := cmd.CombinedOutput(); err != nil {
		log.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss * 1024 / 1e6
}

// benchGeneration must run in the module's folder, after "make sdk".
func benchGeneration() {
	dir, remove := scratchDir()
	defer remove()
	symgen, out := filepath.Join(dir, "symgen"), filepath.Join(dir, "out")
	command(nil, "go", "build", "-o", symgen, "./cmd/symgen")
	// A child's peak counts its parent's, so memory is measured first, while this process is small.
	generate := func(name string, args ...string) route {
		run := func() int64 {
			check(os.RemoveAll(out))
			return command(nil, symgen, append(args, "-o", out)...)
		}
		return route{fmt.Sprintf("%s (%d MB)", name, run()), func(int) { run() }}
	}
	header := filepath.Join(".sdk", clib.CUDAHeaders, "cuda.h")
	whole := []route{
		generate("symgen --header --prefix", "--header", header, "--prefix", "cu", "--prefix", "CUDA_"),
		generate("symgen --lib cuda --header", "--lib", "cuda", "--header", header),
		generate("symgen --lib cuda, from its snapshot", "--lib", "cuda"),
	}
	var sized []route
	for _, count := range []int{500, 5000} {
		sized = append(sized, generate(fmt.Sprint(count, " declarations"), "--header", syntheticHeader(dir, count), "--status", "status"))
	}
	comparison{title: "A header of ten times the size", rounds: 11, n: 1, quiet: true}.print(sized...)

	config := must(cc.NewConfig("linux", "amd64"))
	sources := []cc.Source{{Name: "<predefined>", Value: config.Predefined}, {Name: "<builtin>", Value: cc.Builtin}, {Name: header}}
	bare := route{"one cc.Translate", func(int) { must(cc.Translate(config, sources)) }}
	comparison{title: "cuda.h to a package for three targets and both back ends", rounds: 11, n: 1, quiet: true}.print(append([]route{bare}, whole...)...)
}

// syntheticHeader writes equal numbers of macros, enums, structs, handles and functions.
func syntheticHeader(dir string, declarations int) string {
	const group = `#define LIMIT_# #
typedef enum { MODE_#_A, MODE_#_B, MODE_#_C } mode_#;
typedef struct { int a; double b; const char *c; mode_# d; } options_#;
typedef struct object_# *handle_#;
status use_#(handle_# object, const options_# *options, mode_# mode, unsigned long long size);
`
	text := []byte("typedef enum { OK, FAILED } status;\n")
	for i := range declarations / strings.Count(group, "\n") {
		text = append(text, "#"+strings.ReplaceAll(group[1:], "#", fmt.Sprint(i+1))...)
	}
	path := filepath.Join(dir, fmt.Sprint(declarations, ".h"))
	check(os.WriteFile(path, text, 0o600))
	return path
}

// benchBuilds must run in the module's folder.
func benchBuilds() {
	dir, remove := scratchDir()
	defer remove()
	fmt.Println("\nThe size of a program, with CGO_ENABLED=0")
	for _, name := range []string{"onlypurego", "tencalls"} {
		program := filepath.Join(dir, name)
		command([]string{"CGO_ENABLED=0"}, "go", "build", "-o", program, "./internal/bench/testdata/"+name)
		fmt.Printf("  %-12s%.2f MB\n", name, float64(must(os.Stat(program)).Size())/1e6)
	}
	build := func(name, cgo string) route {
		return route{name, func(int) {
			cache := filepath.Join(dir, "cache")
			command([]string{"CGO_ENABLED=" + cgo, "GOCACHE=" + cache}, "go", "build", "./generated/cuda")
			check(os.RemoveAll(cache))
		}}
	}
	comparison{title: "go build ./generated/cuda with an empty cache", rounds: 3, n: 1, quiet: true}.print(build("purego", "0"), build("cgo", "1"))
}
