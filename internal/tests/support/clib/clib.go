// Package clib compiles C stand-ins for tests, and finds the real SDKs that "make sdk" installs.
package clib

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Compile builds a shared library called name from C sources and compiler flags, and returns its path.
func Compile(tb testing.TB, name string, args ...string) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), name)
	args = append([]string{"-shared", "-fPIC", "-O1", "-pthread", "-Wall", "-Werror", "-o", path}, args...)
	if out, err := exec.CommandContext(tb.Context(), cmp.Or(os.Getenv("CC"), "cc"), args...).CombinedOutput(); err != nil {
		tb.Fatalf("compiling %s: %v\n%s", name, err, out)
	}
	return path
}

// Root returns the module's folder.
func Root(tb testing.TB) string {
	tb.Helper()
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	tb.Fatalf("no go.mod is above the working folder (%v)", err)
	return ""
}

// The folders of the real SDKs, for SDK.
const (
	CUDAHeaders   = "cuda/targets/x86_64-linux/include"
	CUDALibraries = "cuda/targets/x86_64-linux/lib"
	NCCLHeaders   = "nccl/include"
	NCCLLibraries = "nccl/lib"
	ROCmHeaders   = "rocm-headers/usr/include"
	ROCmLibraries = "rocm/lib"
	MPIHeaders    = "mpi-headers/usr/lib/x86_64-linux-gnu/openmpi/include"
)

// SDK returns a path under .sdk. The test fails if it is missing.
func SDK(tb testing.TB, path string) string {
	tb.Helper()
	path = filepath.Join(Root(tb), ".sdk", path)
	if _, err := os.Stat(path); err != nil {
		tb.Fatalf("run make sdk: %v", err)
	}
	return path
}
