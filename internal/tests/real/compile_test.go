//go:build sdk

package real

import (
	"fmt"
	"strings"
	"testing"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/hiprtc"
	"github.com/symgen/symgen/generated/nvrtc"
	"github.com/symgen/symgen/internal/tests/support/clib"
	"github.com/symgen/symgen/internal/tests/support/expect"
	"github.com/symgen/symgen/internal/tests/support/rocm"
)

const kernel = `
#include "factor.h"
extern "C" __global__ void scale(float *x) { x[threadIdx.x] *= FACTOR; }`

func TestNVRTCCompilesToPTX(t *testing.T) {
	for folder, version := range map[string]ffi.Version{clib.CUDA12Libraries: {Major: 12, Minor: 9}, clib.CUDALibraries: {Major: 13, Minor: 2}} {
		t.Run(version.String(), func(t *testing.T) {
			rtc := load(t, nvrtc.Load, folder)
			expect.Equal(t, rtc.Info().Version, version)
			expect.Equal(t, rtc.Has("nvrtcGetNVVM"), version.Major == 12)
			expect.Equal(t, rtc.Has("nvrtcGetTileIR"), version.Major == 13)

			program := expect.Value(rtc.CreateProgram(kernel, "scale.cu", []string{"#define FACTOR 3.0f"}, []string{"factor.h"}))
			expect.NoError(t, rtc.CompileProgram(program, []string{"--gpu-architecture=compute_80"}))
			ptx := expect.Value(rtc.GetPTX(program))
			for _, part := range []string{"release " + version.String(), ".entry scale", ".target sm_80", "0f40400000"} {
				if !strings.Contains(ptx, part) {
					t.Errorf("the PTX lacks %q:\n%s", part, ptx)
				}
			}
			expect.Equal(t, len(ptx)+1, expect.Value(rtc.GetPTXSize(program)))
			expect.Equal(t, len(expect.Value(rtc.GetCUBIN(program))), 0)
			expect.NoError(t, rtc.DestroyProgram(&program))

			program = expect.Value(rtc.CreateProgram(kernel, "scale.cu", nil, nil))
			expect.Error(t, rtc.CompileProgram(program, nil), nvrtc.ErrorCompilation)
			if log := expect.Value(rtc.GetProgramLog(program)); !strings.Contains(log, "factor.h") {
				t.Errorf("the log is %q", log)
			}
			expect.NoError(t, rtc.DestroyProgram(&program))
		})
	}
}

func TestNVVMOfNVRTC12IsItsLTOIR(t *testing.T) {
	rtc := load(t, nvrtc.Load, clib.CUDA12Libraries)
	program := expect.Value(rtc.CreateProgram(kernel, "scale.cu", []string{"#define FACTOR 3.0f"}, []string{"factor.h"}))
	expect.NoError(t, rtc.CompileProgram(program, []string{"--gpu-architecture=compute_80", "-dlto"}))
	nvvm := expect.Value(rtc.GetNVVM(program)) //nolint:staticcheck // The deprecated function is the subject.
	if ir := expect.Value(rtc.GetLTOIR(program)); len(ir) == 0 || string(ir) != string(nvvm) {
		t.Errorf("GetNVVM does not give the %d bytes of GetLTOIR", len(ir))
	}
	expect.NoError(t, rtc.DestroyProgram(&program))
}

func TestHIPRTCCompilesForAnAMDGPU(t *testing.T) {
	for _, release := range rocm.Releases {
		t.Run(release.String(), func(t *testing.T) {
			if !release.Rerun(t) {
				return
			}
			rtc := expect.Value(hiprtc.Load())
			source := fmt.Sprintf("%s\nstatic_assert(HIP_VERSION_MAJOR == %d && HIP_VERSION_MINOR == %d);", kernel, release.Major, release.Minor)
			program := expect.Value(rtc.CreateProgram(source, "scale.hip", []string{"#define FACTOR 3.0f"}, []string{"factor.h"}))
			if err := rtc.CompileProgram(program, []string{"--offload-arch=gfx90a"}); err != nil {
				t.Fatal(err, expect.Value(rtc.GetProgramLog(program)))
			}
			expect.Equal(t, string(expect.Value(rtc.GetCode(program))[:4]), "\x7fELF")
			expect.NoError(t, rtc.DestroyProgram(&program))
		})
	}
}
