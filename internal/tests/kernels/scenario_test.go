// Package kernels tests packages that "symgen --kernels" wrote. The same scenario runs on a real GPU of either vendor and,
// with the tag sdk, under the real HIP on a stand-in for its driver.
package kernels

import (
	"errors"
	"sync"
	"testing"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/gpu"
	"github.com/symgen/symgen/internal/tests/kernels/portable"
	"github.com/symgen/symgen/internal/tests/support/expect"
)

var oneThread = ffi.Launch{Grid: ffi.Dim{X: 1}, Block: ffi.Dim{X: 1}}

// firstDevice skips the test if there is none.
func firstDevice(t *testing.T) *gpu.Lib {
	g, err := gpu.Default()
	if errors.Is(err, gpu.ErrNoDevice) {
		t.Skip(err)
	}
	expect.NoError(t, err)
	t.Logf("%s, %s %s, %s back end", expect.Value(g.DeviceGetName(0)), g.Vendor(), g.Info().Version, g.Info().Backend)
	return g.With(expect.Value(g.OnDevice(0)))
}

func upload[T any](t *testing.T, g *gpu.Lib, values ...T) ffi.DeviceSlice[T] {
	s := expect.Value(gpu.AllocSlice[T](g, len(values)))
	t.Cleanup(func() { expect.NoError(t, g.MemFree(s.Ptr())) })
	expect.NoError(t, gpu.CopyToDevice(g, s, values))
	return s
}

func download[T any](t *testing.T, g *gpu.Lib, s ffi.DeviceSlice[T]) []T {
	values := make([]T, s.Len())
	expect.NoError(t, errors.Join(g.CtxSynchronize(), gpu.CopyToHost(g, values, s)))
	return values
}

func TestScenarioOnRealDevice(t *testing.T) { scenario(t, firstDevice(t)) }

func scenario(t *testing.T, g *gpu.Lib) {
	ks := expect.Value(portable.Compile(g))
	for name, part := range map[string]func(*testing.T, *gpu.Lib, *portable.Kernels){
		"values": passesValues, "goroutines": launchesAtOnce, "capture": isCaptured, "allocations": allocatesNothing, "mistakes": refusesMistakes,
	} {
		t.Run(name, func(t *testing.T) { part(t, g, ks) })
	}
	expect.Value(g.ModuleGetFunction(ks.Module(), "count"))
	expect.NoError(t, errors.Join(ks.Close(), ks.Close()))
	expect.Error(t, ks.Count(oneThread, ffi.DeviceSlice[uint32]{}, 1), ffi.ErrClosed, "count")
}

func passesValues(t *testing.T, g *gpu.Lib, ks *portable.Kernels) {
	y := upload[float32](t, g, -1, -1, -1, -1, -1)
	line := portable.Line{Slope: 2, Offsets: portable.Float4{W: 0.5}}
	expect.NoError(t, ks.Plot(ffi.Launch{Grid: ffi.Dim{X: 1}, Block: ffi.Dim{X: 3}}, line, y.Slice(1, 4)))
	expect.Equal(t, [5]float32(download(t, g, y)), [5]float32{-1, 0.5, 2.5, 4.5, -1})

	in, out := upload[uint32](t, g, 7), upload[float64](t, g, 0)
	expect.NoError(t, ks.Mix(oneThread, true, portable.SignMinus, ffi.ToFloat16(0.5), 0.25, 1<<40, in.Ptr(), out))
	expect.Equal(t, download(t, g, out)[0], -2*(1<<40+7.75))
}

func launchesAtOnce(t *testing.T, g *gpu.Lib, ks *portable.Kernels) {
	const goroutines, launches = 16, 100
	counters := upload(t, g, make([]uint32, goroutines)...)
	var running sync.WaitGroup
	for i := range goroutines {
		running.Go(func() {
			for range launches {
				if err := ks.Count(ffi.Launch{Grid: ffi.Dim{X: 2}, Block: ffi.Dim{X: i + 1}}, counters.Slice(i, i+1), uint32(i)); err != nil {
					t.Error(err)
				}
			}
		})
	}
	running.Wait()
	for i, got := range download(t, g, counters) {
		expect.Equal(t, int(got), launches*2*(i+1)*i)
	}
}

func isCaptured(t *testing.T, g *gpu.Lib, ks *portable.Kernels) {
	counter, launch := upload[uint32](t, g, 0), oneThread
	launch.Stream = expect.Value(g.StreamCreate(0))
	graph := expect.Value(g.Capture(launch.Stream, gpu.StreamCaptureModeThreadLocal, func() error {
		return errors.Join(ks.Count(launch, counter, 1), ks.Count(launch, counter, 10))
	}))
	expect.NoError(t, ks.Count(launch, counter, 100)) // It reuses the memory of the captured arguments.
	exec := expect.Value(g.GraphInstantiateWithFlags(graph, 0))
	expect.NoError(t, errors.Join(g.GraphLaunch(exec, launch.Stream), g.GraphLaunch(exec, launch.Stream), g.StreamSynchronize(launch.Stream)))
	expect.Equal(t, download(t, g, counter)[0], 122)
	expect.NoError(t, errors.Join(g.GraphExecDestroy(exec), g.GraphDestroy(graph), g.StreamDestroy(launch.Stream)))
}

func allocatesNothing(t *testing.T, g *gpu.Lib, ks *portable.Kernels) {
	y := upload[float32](t, g, 0)
	expect.Equal(t, testing.AllocsPerRun(200, func() { expect.NoError(t, ks.Plot(oneThread, portable.Line{Offsets: portable.Float4{W: 3}}, y)) }), 0)
	expect.Equal(t, download(t, g, y)[0], 3)
}

func refusesMistakes(t *testing.T, g *gpu.Lib, ks *portable.Kernels) {
	counter := upload[uint32](t, g, 0)
	expect.Error(t, gpu.CopyToDevice(g, counter, []uint32{1, 2}), ffi.ErrArgument, "dst has 1 elements, but src has 2")
	expect.Error(t, gpu.CopyToHost(g, nil, counter), ffi.ErrArgument, "dst has 0 elements, but src has 1")
	expect.Error(t, ks.Count(ffi.Launch{}, counter, 1), gpu.ErrorInvalidValue)
	for _, grid := range []ffi.Dim{{X: 1<<32 + 1}, {X: 1, Y: -1}} {
		expect.Error(t, ks.Count(ffi.Launch{Grid: grid, Block: ffi.Dim{X: 1}}, counter, 1), ffi.ErrArgument, "out of range")
	}
	if g.Vendor() == gpu.HIP {
		clustered := oneThread
		clustered.Cluster.X = 1
		expect.Error(t, ks.Count(clustered, counter, 1), errors.ErrUnsupported)
	}
	expect.Equal(t, download(t, g, counter)[0], 0)
	if _, err := portable.Compile(g, "-DREAL=double"); err == nil {
		t.Error("another signature compiles")
	} else {
		expect.Error(t, err, err, "compiling portable.cu", "kernel plot, parameter 1 (l), field slope")
	}
}
