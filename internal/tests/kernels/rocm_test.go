//go:build sdk

package kernels

import (
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/gpu"
	"github.com/symgen/symgen/generated/hip"
	"github.com/symgen/symgen/internal/tests/kernels/amd"
	"github.com/symgen/symgen/internal/tests/kernels/portable"
	"github.com/symgen/symgen/internal/tests/support/clib"
	"github.com/symgen/symgen/internal/tests/support/expect"
	"github.com/symgen/symgen/internal/tests/support/kfd"
	"github.com/symgen/symgen/internal/tests/support/rocm"
)

func TestUnderROCm(t *testing.T) {
	kfd.Build(t, "testdata/twins.c").Run(t, func(t *testing.T) {
		g := expect.Value(gpu.Load())
		g = g.With(expect.Value(g.OnDevice(1)))
		scenario(t, g)
		launchesThroughHIP(t, g.HIP())

		load := func(params string) error {
			source := `struct line { float4 a, b; }; extern "C" __global__ void plot(` + params + `) {}`
			return expect.ErrorOf(portable.Load(g, rocm.Compile(t, source, "gfx1100")))
		}
		expect.Error(t, load("line l, float *y"), gpu.ErrorNotFound, "kernel mix")
		expect.Error(t, load("float4 l, float *y"), ffi.ErrArgument, "kernel plot", "parameter 1 (l) has 16 bytes in the image, but 32 in Go")
		expect.Error(t, load("line l, float *y, int n"), ffi.ErrArgument, "kernel plot", "3 parameters in the image, but 2 in Go")
	})
}

func launchesThroughHIP(t *testing.T, h *hip.Lib) {
	ks, x, values := expect.Value(amd.Compile(h)), expect.Value(hip.AllocSlice[float32](h, 2)), []float32{3, 4}
	expect.NoError(t, errors.Join(hip.CopyToDevice(h, x, values), ks.Saxpy(oneThread, 1, 2, x.Slice(0, 1), x.Slice(1, 2)), h.DeviceSynchronize()))
	expect.Error(t, h.Memcpy(ffi.SliceMemory(values), x.Slice(1, 2), 8, hip.MemcpyDeviceToHost), ffi.ErrArgument)
	expect.NoError(t, errors.Join(h.Memcpy(ffi.SliceMemory(values), x, 8, hip.MemcpyDeviceToHost), h.Free(x.Ptr()), ks.Close()))
	expect.Equal(t, [2]float32(values), [2]float32{3, 10})
}

func TestExampleUnderROCm(t *testing.T) {
	driver, program := kfd.Build(t, "testdata/twins.c"), filepath.Join(t.TempDir(), "saxpy")
	build := exec.CommandContext(t.Context(), "go", "build", "-o", program, "./examples/saxpy")
	build.Dir = clib.Root(t)
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	run := rocm.V6.Command(t, program)
	run.Env = append(run.Env, driver...)
	if out, err := run.CombinedOutput(); err != nil || !strings.Contains(string(out), "results are right (HIP") {
		t.Errorf("%v\n%s", err, out)
	}
}
