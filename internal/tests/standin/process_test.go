package standin

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/ebitengine/purego"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/cuda"
	"github.com/symgen/symgen/generated/cudart"
	"github.com/symgen/symgen/generated/gpu"
	"github.com/symgen/symgen/generated/nccl"
	"github.com/symgen/symgen/internal/tests/support/double"
	"github.com/symgen/symgen/internal/tests/support/expect"
)

// alone runs body in a process of its own, where cuda.Load finds driver, and returns what that printed. There it returns false.
func alone(t *testing.T, driver double.Double, body func()) (out string, isParent bool) {
	if os.Getenv("ALONE") != "" {
		body()
		return "", false
	}
	path := driver.Build(t)
	out, err := inChild(t, "ALONE=1", "SYMGEN_CUDA_PATH="+path, "SYMGEN_GPU_PATH="+path)
	if err != nil {
		t.Errorf("%v:\n%s", err, out)
	}
	return out, true
}

func TestGoRecoversFromAFaultUnderALibrarysHandler(t *testing.T) {
	fault := func(t *testing.T) {
		var p *int
		expect.Equal(t, panicOf(func() { *p = 1 }) != nil, true)
	}
	t.Run("installed at load", func(t *testing.T) {
		alone(t, withFlags(cudaDouble, "testdata/reasons.c", "-DHANDLER_AT_LOAD"), func() {
			expect.Value(cuda.Load())
			fault(t)
		})
	})
	t.Run("installed by a call", func(t *testing.T) {
		alone(t, reasonsDouble, func() {
			expect.NoError(t, expect.Value(cuda.Load()).CtxSynchronize())
			ffi.RepairSignalHandlers()
			fault(t)
		})
	})
}

func TestWhatCPrintsToAPipeIsNotLost(t *testing.T) {
	out, isParent := alone(t, reasonsDouble, func() {
		cu := expect.Value(cuda.Default())
		// gpu wants a device, and the stand-in counts its graphs as those.
		hooked := cu.With(cu.Current(1))
		expect.Value(hooked.Capture(expect.Value(hooked.StreamCreate(0)), 0, func() error { return nil }))
		for _, flush := range []func() error{
			expect.Value(cuda.Load()).Close, cu.Close, expect.Value(gpu.Default()).Close, func() error { ffi.FlushOutput(); return nil },
		} {
			expect.NoError(t, cu.DevicePrimaryCtxReset(0))
			expect.NoError(t, flush())
			fmt.Println("said by Go")
		}
	})
	if isParent && !strings.Contains(out, strings.Repeat("said by C\nsaid by Go\n", 4)) {
		t.Errorf("the output is:\n%s", out)
	}
}

// This is the way that docs/process.md gives.
func TestErrnoCanBeRead(t *testing.T) {
	cu := load(t, cuda.Load, reasonsDouble)
	var errnoLocation func() *int32
	purego.RegisterLibFunc(&errnoLocation, purego.RTLD_DEFAULT, "__errno_location")
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	errno := errnoLocation()
	*errno = 0
	expect.NoError(t, cu.CtxResetPersistingL2Cache())
	runtime.GC()
	expect.Equal(t, syscall.Errno(*errno), syscall.EBUSY)
}

// The driver is found by its name, so it would stay in the way of other tests.
func TestLibrariesOnTopOfTheDriverLeaveItsContextAsItWas(t *testing.T) {
	alone(t, withFlags(cudaDouble, "testdata/reasons.c", "-Wl,-soname,libcuda.so.1"), func() {
		const green, primaryOfTwo = cuda.Context(77), cuda.Context(3)
		cu := expect.Value(cuda.Load())
		layer := func(library string) double.Double {
			return double.Double{Library: library, File: "liblayer.so", Source: "testdata/layers.c", Flags: []string{"-Wl,--no-as-needed", cu.Info().Path}}
		}
		rt, nc := load(t, cudart.Load, layer("cudart")), load(t, nccl.Load, layer("nccl"))
		onTwo, driverOnTwo := rt.With(rt.Current(2)), cu.With(rt.Current(2))
		calls := map[string]func(){
			"Current":             func() { expect.Equal(t, expect.Value(onTwo.GetDevice()), 2) },
			"Current, among more": func() { expect.Equal(t, expect.Value(onTwo.With(afterHook(func(error) {})).GetDevice()), 2) },
			"Current, on another": func() { expect.Equal(t, expect.Value(driverOnTwo.CtxGetCurrent()), primaryOfTwo) },
			"Current, failing":    func() { expect.Error(t, expect.ErrorOf(rt.With(rt.Current(9)).GetDevice()), cudart.ErrorInvalidDevice) },
			"Do":                  func() { expect.NoError(t, rt.Do(1, func() error { return rt.SetDevice(3) })) },
			"NCCL, through it":    func() { expect.Value(nc.With(rt.Current(0)).CommSplit(1, 0, 0, nil)) },
		}
		check := func(want cuda.Context) {
			for name, call := range calls {
				for range 2 { // The first call of a function or a hook takes another way.
					if call(); expect.Value(cu.CtxGetCurrent()) != want {
						t.Fatalf("%s left the context %d, not %d", name, expect.Value(cu.CtxGetCurrent()), want)
					}
				}
			}
		}
		stayOnThread(t)
		check(0)
		calls["NCCL"] = func() { expect.NoError(t, nc.AllReduce(0, 0, 0, nccl.Int32, nccl.Sum, 1, 0)) }
		expect.NoError(t, cu.Do(green, func() error { check(green); return nil }))
		expect.Equal(t, expect.Value(cu.CtxGetCurrent()), 0)

		before := runtime.NumCgoCall()
		expect.Value(onTwo.GetDevice())
		expect.Equal(t, runtime.NumCgoCall()-before, 1)

		for range 2 {
			expect.NoError(t, onTwo.DeviceReset())
			expect.Value(driverOnTwo.CtxGetFlags())
		}
		expect.NoError(t, rt.Close())
		expect.Error(t, driverOnTwo.Init(0), ffi.ErrClosed)
	})
}
