package majors_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/symgen/symgen/bind"
	"github.com/symgen/symgen/internal/driver"
	"github.com/symgen/symgen/internal/tests/support/clib"
	"github.com/symgen/symgen/internal/tests/support/expect"
)

func accepted(plan *bind.Plan) string {
	return fmt.Sprintf("%d.%d to %d", plan.Loader.Oldest[0], plan.Loader.Oldest[1], plan.Loader.NewestMajor)
}

func TestAManifestInheritsTheVersionsOfItsLibrary(t *testing.T) {
	const both = "MemAdvise[13:cudaMemAdvise] MemAdviseV12[12:cudaMemAdvise]"
	for settings, want := range map[string]string{
		"":                          both + ", 12.0 to 13",
		"version.newest_major = 12": both + ", 12.0 to 12",
		"version.newest_major = 0":  both + ", 12.0 to 0",
		"version.oldest = '13.0'":   "MemAdvise, 13.0 to 13",
	} {
		t.Chdir(t.TempDir())
		write(t, "table.h", "SYMGEN_REQUIRED_NAME(cudaMemAdvise)")
		write(t, "symgen.toml", "library = 'cudart'\npackage = 'z'\ntable = 'table.h'\n"+settings)
		plan, messages := planOf(driver.Open(".", driver.Options{}))
		if plan == nil {
			t.Fatal(messages)
		}
		expect.Equal(t, methods(plan)+", "+accepted(plan), want)
		expect.Equal(t, len(plan.RawOnly), 0)
	}
}

func TestAPackageLoadsTheVersionOfItsHeaders(t *testing.T) {
	const nvrtc = "int nvrtcVersion(int *, int *);"
	header := func(macro string, code int, function string) string {
		return fmt.Sprintf("#define %s %d\nint %s(int *);", macro, code, function)
	}
	cudart := func(code int) string { return header("CUDART_VERSION", code, "cudaRuntimeGetVersion") }
	for _, c := range []struct{ lib, header, soname, want, warning string }{
		{lib: "cudart", header: cudart(12090), want: "12.0 to 12"},
		{lib: "cudart", header: cudart(13000), want: "13.0 to 13"},
		{lib: "cudart", header: cudart(14010), want: "14.0 to 14", warning: "of version 14.1, whose file name cudart does not know"},
		{lib: "cudart", header: cudart(11080), soname: "libcudart.so.11.0", want: "11.0 to 11"},
		{lib: "hip", header: header("HIP_VERSION", 70253211, "hipRuntimeGetVersion"), want: "7.0 to 7"},
		{lib: "nccl", header: header("NCCL_VERSION_CODE", 22203, "ncclGetVersion"), want: "2.18 to 2"},
		{lib: "nccl", header: header("NCCL_VERSION_CODE", 21605, "ncclGetVersion"), want: "2.16 to 2"},
		// NVRTC's header has no version.
		{lib: "nvrtc", header: nvrtc, want: "12.0 to 13"},
		{lib: "nvrtc", header: nvrtc, soname: "libnvrtc.so.11.2", want: "0.0 to 0"},
	} {
		t.Chdir(t.TempDir())
		write(t, "z.h", c.header)
		write(t, "symgen.toml", "library = '"+c.lib+"'\npackage = 'z'\nheader.files = ['z.h']\nstatus.type = 'int'")
		plan, messages := planOf(driver.Open(".", driver.Options{Sonames: strings.Fields(c.soname)}))
		if plan == nil {
			t.Fatal(messages)
		}
		expect.Equal(t, accepted(plan), c.want)
		if strings.Contains(messages, "--soname") != (c.warning != "") || !strings.Contains(messages, c.warning) {
			t.Errorf("%s from %q gives %q", c.lib, c.header, messages)
		}
	}
}

// TestPairsWorkInEveryVersion wants gpu to call no method that is for one version, and a warning for a table that does.
func TestPairsWorkInEveryVersion(t *testing.T) {
	tables := filepath.Join(clib.Root(t), "tables")
	_, messages := planOf(driver.Open(filepath.Join(tables, "gpu"), driver.Options{}))
	expect.Equal(t, messages, "")

	t.Chdir(t.TempDir())
	expect.NoError(t, os.CopyFS(".", os.DirFS(tables)))
	pairs := string(expect.Value(os.ReadFile("gpu/pairs.toml")))
	write(t, "gpu/pairs.toml", strings.Replace(pairs, "[functions]\n", "[functions]\nCtxGetApiVersion = 'CtxGetApiVersionV7'\n", 1))
	if _, messages := planOf(driver.Open("gpu", driver.Options{})); !strings.Contains(messages, "warning: CtxGetApiVersion fails with ffi.ErrVersion on some versions of HIP") {
		t.Errorf("the messages are %q", messages)
	}
}

func TestDiffTakesAVersionOfALibrary(t *testing.T) {
	changes, diagnostics := driver.Diff("nvrtc@12", "nvrtc@13", driver.Options{})
	expect.Equal(t, diagnostics.String(), "")
	expect.Equal(t, changes[0].Name+" "+string(changes[0].Kind), "nvrtcGetNVVM removed")
	for name, want := range map[string]string{"nvrtc@11": `no snapshot of version "11", but of [12 13]`, "nccl@2": "only one snapshot"} {
		if _, diagnostics := driver.Diff(name, "nvrtc", driver.Options{}); !strings.Contains(diagnostics.String(), want) {
			t.Errorf("%s gives %q", name, diagnostics)
		}
	}
}
