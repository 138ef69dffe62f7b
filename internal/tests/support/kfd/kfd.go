// Package kfd is a stand-in for AMD's kernel driver, on which the real ROCr and HIP find two GPUs.
//
// It is a library that is preloaded into the test's process, and takes the place of /dev/kfd and of the driver's sysfs
// tree. A thread for each queue carries out the packets that the runtimes write. It runs no machine code: a dispatch
// calls the kernel's twin, a C function that reads the real argument block (see testdata/kfd.h). An ioctl, a packet or a
// kernel that it does not know ends the process with a message, and so does a GPU's use of the other's memory.
//
// It has no IPC, images, peer access, scratch memory, or attributes of shared virtual memory.
package kfd

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/symgen/symgen/internal/tests/support/clib"
	"github.com/symgen/symgen/internal/tests/support/expect"
	"github.com/symgen/symgen/internal/tests/support/rocm"
)

// activeVariable is set in a process that runs on the stand-in.
const activeVariable = "SYMGEN_TEST_KFD"

// Active reports whether this process runs on the stand-in.
func Active() bool { return os.Getenv(activeVariable) != "" }

// Driver is a compiled stand-in, as the settings that put it in a process's environment.
type Driver []string

// Build compiles the stand-in with C files of twins. A process that already runs on it has no need to.
func Build(tb testing.TB, twins ...string) Driver {
	tb.Helper()
	if Active() {
		return nil
	}
	dir, headers := tb.TempDir(), clib.SDK(tb, filepath.Join(clib.ROCmLibraries, "..", "include"))
	sources := filepath.Join(clib.Root(tb), "internal/tests/support/kfd/testdata")
	writeTopology(tb, filepath.Join(dir, "topology"))
	// The kernel's header wants libdrm's under this name.
	expect.NoError(tb, os.Symlink(filepath.Join(headers, "libdrm"), filepath.Join(dir, "drm")))
	args := []string{
		"-O0", "-D_GNU_SOURCE", fmt.Sprintf("-DTOPOLOGY=%q", filepath.Join(dir, "topology")),
		"-I", sources, "-isystem", dir, "-isystem", filepath.Join(dir, "drm"), "-idirafter", headers,
	}
	args = append(append(args, expect.Value(filepath.Glob(filepath.Join(sources, "*.c")))...), twins...)
	return Driver{
		activeVariable + "=1",
		"LD_PRELOAD=" + clib.Compile(tb, "kfd.so", args...),
		"SYMGEN_CUDA_PATH=" + dir, // It has no CUDA, so gpu.Load takes HIP on any machine.
	}
}

// Run runs test as a subtest for each ROCm release, in a new process on the stand-in, with more NAME=value settings.
func (d Driver) Run(t *testing.T, test func(*testing.T), environment ...string) {
	t.Helper()
	for _, release := range rocm.Releases {
		t.Run(release.String(), func(t *testing.T) {
			if release.Rerun(t, append(environment, d...)...) {
				test(t)
			}
		})
	}
}
