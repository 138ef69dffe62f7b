package standin

import (
	"debug/elf"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/cuda"
	"github.com/symgen/symgen/generated/cudart"
	"github.com/symgen/symgen/generated/hip"
	"github.com/symgen/symgen/generated/hsa"
	"github.com/symgen/symgen/generated/nccl"
	"github.com/symgen/symgen/internal/tests/support/clib"
	"github.com/symgen/symgen/internal/tests/support/expect"
)

func TestMissingLibraryListsEachPath(t *testing.T) {
	empty, notLibrary := t.TempDir(), filepath.Join(t.TempDir(), "notes.txt")
	expect.NoError(t, os.WriteFile(notLibrary, []byte(strings.Repeat("text ", 100)), 0o600))
	_, err := nccl.Load(ffi.WithPath(empty, notLibrary))
	expect.Error(t, err, ffi.ErrNotFound, empty+"/libnccl.so.2: cannot open", empty+"/librccl.so.1", notLibrary+": invalid ELF", "SYMGEN_NCCL_PATH")
}

func TestMissingRequiredSymbolsAreAllNamed(t *testing.T) {
	_, err := cuda.Load(ffi.WithPath(without(cudaDouble, "cuInit", "cuMemAlloc_v2").Build(t)))
	expect.Error(t, err, ffi.ErrMissingSymbol, "cuInit", "cuMemAlloc (cuMemAlloc_v2)")
}

func TestMissingOptionalSymbolFailsOnlyItsCall(t *testing.T) {
	cu := load(t, cuda.Load, without(cudaDouble, "cuCtxCreate_v4", "cuEventElapsedTime_v2"))
	expect.NoError(t, cu.Init(0))
	_, err := cu.CtxCreateV4(nil, 0, 0)
	expect.Error(t, err, ffi.ErrMissingSymbol, "cuCtxCreate_v4")
	expect.Equal(t, strings.Join(cu.Missing(), " "), "cuCtxCreate_v4")
	for name, want := range map[string]bool{
		"cuCtxCreate_v4": false, "cuCtxCreate": true, "cuCtxCreate_v2": true, "cuCtxCreate_v3": true,
		"cuEventElapsedTime": true, "cuEventElapsedTime_v2": false, "malloc": false, "": false,
	} {
		if cu.Has(name) != want {
			t.Errorf("Has(%q) is not %v", name, want)
		}
	}
}

func TestFunctionWithoutStatusPanicsWithTheSameErrors(t *testing.T) {
	h := load(t, hsa.Load, without(hsaDouble, "hsa_signal_load_scacquire"))
	expect.Equal(t, h.SignalLoadRelaxed(hsa.Signal{Handle: 1 << 40}), -1<<40)
	err, _ := panicOf(func() { h.SignalLoadScacquire(hsa.Signal{}) }).(error)
	expect.Error(t, err, ffi.ErrMissingSymbol, "hsa_signal_load_scacquire")
	expect.NoError(t, h.Close())
	err, _ = panicOf(func() { h.SignalLoadRelaxed(hsa.Signal{}) }).(error)
	expect.Error(t, err, ffi.ErrClosed)
}

func TestVersionIsCheckedBeforeSymbols(t *testing.T) {
	for code, found := range map[string]string{"2708": "is 2.7.8,", "21701": "is 2.17.1,", "30000": "is 3.0,"} {
		_, err := nccl.Load(ffi.WithPath(without(withFlags(ncclDouble, "-DVERSION="+code), "ncclCommSplit").Build(t)))
		expect.Error(t, err, ffi.ErrVersion, found, "2.18 to 2.x is needed")
	}
	expect.Equal(t, load(t, nccl.Load, withFlags(ncclDouble, "-DVERSION=21800")).Info().Version, ffi.Version{Major: 2, Minor: 18})
}

func TestOtherMajorVersionsAreRefused(t *testing.T) {
	_, err := cuda.Load(ffi.WithPath(withFlags(cudaDouble, "-DVERSION=11080").Build(t)))
	expect.Error(t, err, ffi.ErrVersion, "is 11.8, and 12.0 or newer is needed")
	_, err = cudart.Load(ffi.WithPath(runtimeDouble("cudart", "cuda", "11080").Build(t)))
	expect.Error(t, err, ffi.ErrVersion, "is 11.8, and 12.0 to 13.x is needed")
	_, err = hip.Load(ffi.WithPath(runtimeDouble("hip", "hip", "80051831").Build(t)))
	expect.Error(t, err, ffi.ErrVersion, "is 8.0.51831, and 6.0 to 7.x is needed")
}

func TestSearchGoesOnPastAnUnfitLibrary(t *testing.T) {
	stub, old, good := withFlags(cudaDouble, "-DVERSION=0").Build(t), withFlags(cudaDouble, "-DVERSION=11080").Build(t), cudaDouble.Build(t)
	_, err := cuda.Load(ffi.WithPath(stub))
	expect.Error(t, err, ffi.ErrNotFound, "CUDA_ERROR_STUB_LIBRARY (34): this is a stub")
	expect.Equal(t, expect.Value(cuda.Load(ffi.WithPath(stub, old, good))).Info().Path, good)
}

func TestPathVariableTurnsTheSearchOff(t *testing.T) {
	path := ncclDouble.Build(t)
	t.Setenv("NCCL_HOME", installAt(t, path, "lib/libnccl.so.2"))
	t.Setenv("SYMGEN_NCCL_PATH", t.TempDir())
	_, err := nccl.Load()
	expect.Error(t, err, ffi.ErrNotFound)
	expect.Equal(t, expect.Value(nccl.Load(ffi.WithPath(path))).Info().Path, path)
	// The folder has only the versioned name.
	t.Setenv("SYMGEN_NCCL_PATH", t.TempDir()+"::"+filepath.Dir(path))
	expect.Equal(t, expect.Value(nccl.Load()).Info().Path, path)
	expect.Equal(t, expect.Value(nccl.Load(ffi.WithPath(""))).Info().Path, path)
}

// installAt copies a library to a place under a new root, and returns the root.
func installAt(t *testing.T, library, place string) string {
	root := filepath.Join(t.TempDir(), "odd [name] é")
	expect.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(root, place)), 0o700))
	expect.NoError(t, os.WriteFile(filepath.Join(root, place), expect.Value(os.ReadFile(library)), 0o600))
	return root
}

func TestUsualFoldersAreSearched(t *testing.T) {
	variables := []string{"NCCL_HOME", "CUDA_HOME", "CUDA_PATH", "VIRTUAL_ENV", "CONDA_PREFIX", "ROCM_PATH", "HIP_PATH", "SYMGEN_NCCL_PATH"}
	for _, variable := range variables {
		t.Setenv(variable, "")
	}
	if lib, err := nccl.Load(); err == nil {
		t.Skipf("%s would be found first", lib.Info().Path)
	}
	library := ncclDouble.Build(t)
	for _, c := range []struct{ variable, place string }{
		{"CUDA_HOME", "lib64/libnccl.so.2"},
		{"CUDA_PATH", "lib64/libnccl.so.2"},
		{"CONDA_PREFIX", "lib/libnccl.so.2"},
		{"CONDA_PREFIX", "lib/python3.13/site-packages/nvidia/nccl/lib/libnccl.so.2"},
		{"VIRTUAL_ENV", "lib/python3.12/site-packages/nvidia/nccl/lib/libnccl.so.2"},
		{"ROCM_PATH", "lib/librccl.so.1"},
		{"HIP_PATH", "lib/librccl.so.1"},
	} {
		root := installAt(t, library, c.place)
		t.Setenv(c.variable, root)
		expect.Equal(t, expect.Value(nccl.Load()).Info().Path, filepath.Join(root, c.place))
		t.Setenv(c.variable, "")
	}

	t.Chdir(installAt(t, library, "lib/libnccl.so.2"))
	t.Setenv("CONDA_PREFIX", ".")
	for _, dir := range []string{".", "lib"} {
		t.Chdir(dir)
		_, err := nccl.Load()
		expect.Error(t, err, ffi.ErrNotFound)
	}
}

func TestCloseReachesEveryValueOfThatLoadAndNoOther(t *testing.T) {
	path := cudaDouble.Build(t)
	cu, other := expect.Value(cuda.Load(ffi.WithPath(path))), expect.Value(cuda.Load(ffi.WithPath(path)))
	hooked, raw := cu.With(cu.Current(1)), cu.Raw()
	_, failure := hooked.MemAlloc(1 << 30)
	expect.NoError(t, hooked.Close())
	expect.NoError(t, cu.Close())
	for _, err := range []error{cu.Init(0), hooked.Init(0), raw.Init(0)} {
		expect.Error(t, err, ffi.ErrClosed, "cuInit")
	}
	expect.Equal(t, cu.Has("cuInit"), false)
	expect.Equal(t, failure.Error(), "cuMemAlloc: CUDA_ERROR_OUT_OF_MEMORY (2): out of memory")
	expect.NoError(t, other.Init(0))
}

func TestDefaultLoadsOnceAndCannotBeClosed(t *testing.T) {
	t.Setenv("SYMGEN_HSA_PATH", hsaDouble.Build(t))
	h := expect.Value(hsa.Default())
	expect.NoError(t, h.Close())
	expect.Equal(t, expect.Value(hsa.Default()), h)
	expect.Equal(t, h.SignalLoadRelaxed(hsa.Signal{Handle: 3}), -3)
}

func TestStatusPrintsWithNoLibrary(t *testing.T) {
	expect.Equal(t, fmt.Sprint(cuda.ErrorOutOfMemory, nccl.InProgress, hip.Error(12345)), "CUDA_ERROR_OUT_OF_MEMORY ncclInProgress hipError_t(12345)")
}

func TestProgramLinkedWithZNowStartsWithoutTheLibrary(t *testing.T) {
	program := filepath.Join(t.TempDir(), "graph")
	build := exec.CommandContext(t.Context(), "go", "build", "-o", program, "-ldflags=-bindnow", "./examples/graph")
	build.Dir = clib.Root(t)
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	file := expect.Value(elf.Open(program))
	defer func() { expect.NoError(t, file.Close()) }()
	if flags := expect.Value(file.DynValue(elf.DT_FLAGS)); len(flags) == 0 || elf.DynFlag(flags[0])&elf.DF_BIND_NOW == 0 {
		t.Fatal("the program was not linked with -z now")
	}
	run := exec.CommandContext(t.Context(), program)
	run.Env = append(os.Environ(), "SYMGEN_CUDA_PATH="+t.TempDir())
	out, _ := run.CombinedOutput()
	if run.ProcessState.ExitCode() != 1 || !strings.HasPrefix(string(out), "graph: no NVIDIA GPU: ") || strings.Count(string(out), "\n") != 1 {
		t.Errorf("exit %d:\n%s", run.ProcessState.ExitCode(), out)
	}
}

func TestImportingDoesNoWork(t *testing.T) {
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^$")
	child.Env = append(os.Environ(), "GODEBUG=inittrace=1")
	trace := string(expect.Value(child.CombinedOutput()))
	if !strings.Contains(trace, "init runtime ") || strings.Contains(trace, "symgen/generated/") || strings.Contains(trace, "symgen/ffi") {
		t.Errorf("these packages did work at init:\n%s", trace)
	}
}

func TestPackagesCompileWhereNoLibraryExists(t *testing.T) {
	for _, target := range []string{"darwin/arm64", "linux/386"} {
		goos, goarch, _ := strings.Cut(target, "/")
		build := exec.CommandContext(t.Context(), "go", "build", "./generated/...")
		build.Dir, build.Env = clib.Root(t), append(os.Environ(), "CGO_ENABLED=0", "GOOS="+goos, "GOARCH="+goarch)
		if out, err := build.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", target, err, out)
		}
	}
}

func TestGeneratedPackagesLinkNoGenerator(t *testing.T) {
	list := exec.CommandContext(t.Context(), "go", "list", "-deps", "./generated/...", "./channel")
	list.Dir = clib.Root(t)
	deps := strings.Fields(string(expect.Value(list.Output())))
	if !slices.Contains(deps, "github.com/ebitengine/purego") {
		t.Fatalf("these are not the dependencies: %v", deps)
	}
	for _, dep := range deps {
		if strings.Contains(dep, "modernc.org") || strings.Contains(dep, "jennifer") || strings.HasSuffix(dep, "symgen/model") {
			t.Errorf("%s is linked", dep)
		}
	}
}
