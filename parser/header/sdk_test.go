//go:build sdk

package header_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/symgen/symgen/internal/tests/support/clib"
	"github.com/symgen/symgen/model"
)

const (
	sdk         = "../../.sdk/"
	cudaInclude = "/targets/x86_64-linux/include"
	cuda        = sdk + "cuda" + cudaInclude
	rocm        = sdk + "rocm-headers/usr/include"
)

// library takes lists whose items are separated by spaces.
func library(files, include, prefixes string) *model.Manifest {
	return &model.Manifest{Prefixes: strings.Fields(prefixes), Header: model.HeaderSettings{
		Files: strings.Fields(files), Include: strings.Fields(include), Defines: []string{"__HIP_PLATFORM_AMD__"},
	}}
}

func TestRealDriverHeaders(t *testing.T) {
	for folder, want := range map[string]struct{ version, functions, tensorMapAlign int64 }{
		"cuda": {13020, 558, 128}, "cuda-12.9": {12090, 524, 64}, "cuda-12.0": {12000, 452, 64},
	} {
		m := library("cuda.h", sdk+folder+cudaInclude, "cu CUDA")
		m.VariantSuffixes, m.Version.Macros = []string{"_v#"}, []string{"CUDA_VERSION"}
		m.Header.LegacyDefines, m.Header.Exclude = []string{"__CUDA_API_VERSION_INTERNAL"}, []string{"*_ptsz", "*_ptds"}
		m.Header.SinceFile, m.Header.SincePattern = "cudaTypedefs.h", "PFN_{name}_v{version}"
		snapshot := parse(t, m)
		for _, api := range snapshot.APIs {
			expect(t, folder, []int64{
				snapshot.Versions["CUDA_VERSION"], int64(len(api.Funcs)), api.Record("CUtensorMap_st").Align,
				api.Func("cuMemAlloc").Since, api.Func("cuMemAlloc_v2").Since,
			}, []int64{want.version, want.functions, want.tensorMapAlign, 2000, 3020})
			expect(t, folder, []string{api.Renamed("cuMemcpyHtoD"), constants(api)["CU_STREAM_PER_THREAD"], names(api.Skipped)},
				[]string{"cuMemcpyHtoD_v2", "CUstream: 2", ""})
		}
	}
}

func TestRealLibraries(t *testing.T) {
	hsa := "hsa/hsa.h hsa/hsa_ext_amd.h hsa/hsa_ext_image.h hsa/hsa_ext_finalize.h hsa/hsa_ven_amd_loader.h"
	for _, c := range []struct {
		manifest  *model.Manifest
		functions int
		// sizes are the typedef's on each target.
		typedef string
		sizes   []int64
	}{
		{library("cuda_runtime_api.h", cuda, "cuda"), 336, "cudaUUID_t", []int64{16, 16, 16}},
		{library("nvrtc.h", cuda, "nvrtc"), 26, "nvrtcResult", []int64{4, 4, 4}},
		{library("cublas_v2.h", cuda, "cublas"), 517, "cuDoubleComplex", []int64{16, 16, 16}},
		{library("nccl.h", sdk+"nccl/include "+cuda, "nccl"), 72, "ncclUniqueId", []int64{128, 128, 128}},
		{library("hip/hip_runtime_api.h hip/hip_deprecated.h", rocm, "hip"), 468, "hipDeviceProp_tR0000", []int64{792, 792, 792}},
		{library("hip/hiprtc.h", rocm, "hiprtc"), 18, "hiprtcResult", []int64{4, 4, 4}},
		{library(hsa, rocm, "hsa"), 263, "hsa_queue_t", []int64{40, 40, 40}},
		{library("mpi.h", "/usr/lib/x86_64-linux-gnu/openmpi/include", ""), 800, "MPI_Status", []int64{24, 24, 24}},
		{library("zlib.h", "/usr/include", ""), 80, "z_stream", []int64{112, 112, 88}},
		{library("sqlite3.h", "/usr/include", ""), 280, "sqlite3_int64", []int64{8, 8, 8}},
		{library("lz4.h", "/usr/include", ""), 40, "LZ4_streamDecode_t", []int64{32, 32, 32}},
		{library("zstd.h", "/usr/include", ""), 60, "ZSTD_inBuffer", []int64{24, 24, 24}},
		{library("expat.h", "/usr/include", ""), 60, "XML_Content", []int64{32, 32, 32}},
	} {
		t.Run(c.manifest.Header.Files[0], func(t *testing.T) {
			if slices.Contains(c.manifest.Header.Include, rocm) {
				clib.SDK(t, clib.ROCmHeaders) // It skips once Debian has moved on to another version.
			}
			var sizes []int64
			for _, api := range parse(t, c.manifest).APIs {
				sizes = append(sizes, api.Size(api.Typedef(c.typedef).Type))
				if len(api.Funcs) < c.functions {
					t.Errorf("%s has %d functions, want at least %d", api.Target, len(api.Funcs), c.functions)
				}
			}
			expect(t, c.typedef, sizes, c.sizes)
		})
	}
}

func TestRealInitializer(t *testing.T) {
	got := constants(parse(t, library("nccl.h", sdk+"nccl/include "+cuda, "nccl")).APIs[0])["NCCL_CONFIG_INITIALIZER"]
	for _, want := range []string{"ncclConfig_t: size=", " magic=3405692655 ", " blocking=-2147483648 ", " netName=0 "} {
		if !strings.Contains(got, want) {
			t.Errorf("%s lacks %q", got, want)
		}
	}
}
