//go:build sdk

package real

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/nvml"
	"github.com/symgen/symgen/internal/driver"
	"github.com/symgen/symgen/internal/tests/support/clib"
	"github.com/symgen/symgen/internal/tests/support/expect"
	"github.com/symgen/symgen/model"
)

// TestNVMLStubs loads the vendor's stubs, which fails if one lacks a required export. That of 12.1 is the oldest on conda-forge.
func TestNVMLStubs(t *testing.T) {
	stub := func(sdk string) *nvml.Lib {
		return expect.Value(nvml.Load(ffi.WithPath(clib.SDK(t, sdk+"/targets/x86_64-linux/lib/stubs/libnvidia-ml.so"))))
	}
	newest := stub("nvml")
	if missing := newest.Missing(); len(missing) > 0 {
		t.Errorf("the stub of 13.2 lacks %v", missing)
	}
	expect.Error(t, newest.Init(), nvml.ErrorDriverNotLoaded)
	for _, sdk := range []string{"nvml-12.1", "nvml-12.9"} {
		old := stub(sdk)
		expect.Equal(t, old.Has("nvmlDeviceGetPdi"), false)
		for _, name := range []string{"nvmlDeviceGetDriverModel", "nvmlDeviceGetComputeRunningProcesses", "nvmlDeviceGetMemoryInfo_v2"} {
			if !old.Has(name) {
				t.Errorf("%s lacks %s", sdk, name)
			}
		}
	}
}

// TestNVMLOfCUDA12DiffersAsDocumented wants nothing to have changed since 12.9 but what docs/nvml.md lists.
func TestNVMLOfCUDA12DiffersAsDocumented(t *testing.T) {
	extract := func(folder string) *model.Snapshot {
		options := driver.Options{Headers: []string{filepath.Join(clib.SDK(t, folder), "nvml.h")}}
		project, diagnostics := driver.Open(filepath.Join(clib.Root(t), "tables", "nvml"), options)
		if diagnostics.Failed() {
			t.Fatal(diagnostics.String())
		}
		snapshot, diagnostics := project.Extract()
		if diagnostics.Failed() {
			t.Fatal(diagnostics.String())
		}
		return snapshot
	}
	var changed []string
	for _, c := range model.Diff(extract(clib.NVML12Headers), extract(clib.NVMLHeaders), nil) {
		if c.Breaking && !model.Matches(c.Name, "NVML_FI_PWR_SMOOTHING_*", "NVML_FI_DEV_POWER_SYNC_*", "NVML_FI_DEV_CLOCKS_EVENT_REASON_*") {
			changed = append(changed, c.Name)
		}
	}
	slices.Sort(changed)
	want := []string{
		"NVML_DEVICE_ARCH_T23X", "NVML_FI_MAX", "NVML_POWER_SMOOTHING_NUM_PROFILE_PARAMS",
		"nvmlDeviceGetGpuFabricInfoV", "nvmlGpmMetricsGet_t", "nvmlGpuFabricInfoV_t",
	}
	if diff := cmp.Diff(want, slices.Compact(changed)); diff != "" {
		t.Errorf("the breaking changes (-want +got):\n%s", diff)
	}
}
