//go:build sdk

package real

import (
	"errors"
	"testing"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/cudart"
	"github.com/symgen/symgen/generated/gpu"
	"github.com/symgen/symgen/generated/hip"
	"github.com/symgen/symgen/generated/hsa"
	"github.com/symgen/symgen/internal/tests/support/clib"
	"github.com/symgen/symgen/internal/tests/support/expect"
	"github.com/symgen/symgen/internal/tests/support/rocm"
)

// expectEntered wants the library's own answer. With no device, that is a failure.
func expectEntered(t *testing.T, err error) {
	t.Helper()
	if _, ok := errors.AsType[*ffi.Error](err); !ok {
		t.Errorf("got %v, which is no status of the library", err)
	}
}

func TestCUDARuntimes12And13InOneProcess(t *testing.T) {
	t.Setenv("CUDA_VISIBLE_DEVICES", "-1")
	v12, v13 := load(t, cudart.Load, clib.CUDA12Libraries), load(t, cudart.Load, clib.CUDALibraries)
	expect.Equal(t, v12.Info().Version, ffi.Version{Major: 12, Minor: 9})
	expect.Equal(t, v13.Info().Version, ffi.Version{Major: 13, Minor: 2})
	for _, rt := range []*cudart.Lib{v12, v13} {
		expect.Equal(t, rt.GetErrorString(cudart.ErrorMemoryAllocation), "out of memory")
		expectEntered(t, rt.SignalExternalSemaphoresAsync(nil, nil, 0))
		// Both export cudaGetDeviceProperties, but in 12 that is a still older form.
		expect.Equal(t, rt.Has("cudaGetDeviceProperties"), rt == v13)
		expect.Equal(t, rt.Has("cudaGetDevicePropertiesV12"), rt == v12)
		expect.Equal(t, rt.Has("cudaGetDeviceProperties_v2"), rt == v12)
	}
	expectEntered(t, expect.ErrorOf(v12.GetDevicePropertiesV12(0)))
	expectEntered(t, expect.ErrorOf(v13.GetDeviceProperties(0)))
	expect.Error(t, expect.ErrorOf(v12.GetDeviceProperties(0)), ffi.ErrVersion, "is 12.9, for which you must call GetDevicePropertiesV12,")
	expect.Error(t, expect.ErrorOf(v13.GetDevicePropertiesV12(0)), ffi.ErrVersion, "is 13.2, for which you must call GetDeviceProperties,")
	expect.Error(t, expect.ErrorOf(v12.GraphGetId(0)), ffi.ErrMissingSymbol)
	expect.Error(t, v13.MemAdviseV2(0, 0, 0, cudart.MemLocation{}), ffi.ErrMissingSymbol)
}

func TestEachROCmLoads(t *testing.T) {
	for _, release := range rocm.Releases {
		t.Run(release.String(), func(t *testing.T) {
			if !release.Rerun(t, "HIP_VISIBLE_DEVICES=-1", "SYMGEN_CUDA_PATH="+t.TempDir()) {
				return
			}
			h, is7 := expect.Value(hip.Load()), release.Major == 7
			expect.Equal(t, h.Info().Version.Major, release.Major)
			expect.Equal(t, h.Info().Version.Minor, release.Minor)
			expect.Error(t, expect.ErrorOf(h.GetDeviceCount()), hip.ErrorNoDevice)
			expect.Equal(t, h.Has("hipLibraryLoadData"), is7)

			right, wrong, instead := h.GraphKernelNodeSetAttribute(0, 0, nil), h.GraphKernelNodeSetAttributeV7(0, 0, nil), "GraphKernelNodeSetAttribute,"
			if is7 {
				right, wrong, instead = wrong, right, "GraphKernelNodeSetAttributeV7,"
			}
			expectEntered(t, right)
			expect.Error(t, wrong, ffi.ErrVersion, "you must call "+instead)

			runtime := expect.Value(hsa.Load())
			expect.Error(t, expect.ErrorOf(runtime.SystemGetInfoVersionMajor()), hsa.StatusErrorNotInitialized)
			expect.Equal(t, runtime.Has("hsa_amd_portable_export_dmabuf_v2"), is7)

			// gpu wants a device, so HIP's own answer shows that it got as far as asking.
			expect.Error(t, expect.ErrorOf(gpu.Load()), ffi.ErrNotFound, "hipError")
		})
	}
}
