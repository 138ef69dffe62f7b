package device

import (
	"bytes"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"testing"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/cuda"
	"github.com/symgen/symgen/generated/cudart"
	"github.com/symgen/symgen/internal/tests/support/expect"
	"github.com/symgen/symgen/internal/tests/support/scenario"
)

func TestDriversReasonsReachTheLogger(t *testing.T) {
	cu, _ := useGPU(t)
	var log bytes.Buffer
	stop, err := cu.LogTo(slog.New(slog.NewTextHandler(&log, nil)))
	if errors.Is(err, ffi.ErrMissingSymbol) {
		t.Skip(err)
	}
	expect.NoError(t, err)
	kernel, args := expect.Value(scenario.LoadAdd(cu)), new(ffi.Args).Ptr(0).Ptr(0).Ptr(0).Uint32(0)
	tooWide := func() error { return cu.LaunchKernel(kernel, 1, 1, 1, 2048, 1, 1, 0, 0, args) }
	expect.Error(t, tooWide(), cuda.ErrorInvalidValue)
	expect.NoError(t, errors.Join(stop(), stop()))
	logged := log.String()
	if t.Log(logged); !strings.Contains(logged, "level=ERROR") || !strings.Contains(logged, "2048") {
		t.Error("the log does not tell why")
	}
	expect.Error(t, tooWide(), cuda.ErrorInvalidValue)
	expect.Equal(t, log.String(), logged)
}

func TestBadPTXFailsWithTheCompilersLog(t *testing.T) {
	cu, _ := useGPU(t)
	expect.Value(cu.ModuleGetFunction(expect.Value(cu.ModuleLoadDataWithLog(scenario.AddPTX)), "add"))
	_, err := cu.ModuleLoadDataWithLog(bytes.Replace(scenario.AddPTX, []byte("ret;"), []byte("retire;"), 1))
	t.Log(err)
	expect.Error(t, err, cuda.ErrorInvalidPtx, "line ", "retire")
}

func TestArgumentTooFewIsTheDriversError(t *testing.T) {
	cu, _ := useGPU(t)
	kernel, args := expect.Value(scenario.LoadAdd(cu)), new(ffi.Args)
	expect.NoError(t, cu.LaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, 0, args.Ptr(0).Ptr(0).Ptr(0).Uint32(0)))
	expect.Error(t, cu.LaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, 0, args.Reset().Ptr(0).Ptr(0).Ptr(0)), cuda.ErrorInvalidValue)
}

func TestEnumerationsGiveOnlyRealHandles(t *testing.T) {
	cu, _ := useGPU(t)
	if !cu.Has("cuModuleEnumerateFunctions") {
		t.Skip("it needs driver 12.4")
	}
	module, library := expect.Value(cu.ModuleLoadData(scenario.AddPTX)), expect.Value(cu.LibraryLoadData(scenario.AddPTX, nil, nil))
	kernel := expect.Value(cu.LibraryGetKernel(library, "add"))
	expect.Equal(t, slices.Equal(expect.Value(cu.ModuleEnumerateFunctions(4, module)), []cuda.Function{expect.Value(cu.ModuleGetFunction(module, "add"))}), true)
	expect.Equal(t, slices.Equal(expect.Value(cu.LibraryEnumerateKernels(4, library)), []cuda.Kernel{kernel}), true)
	rt := optional(t, cudart.Default)
	kernels := expect.Value(rt.With(rt.Current(0)).LibraryEnumerateKernels(4, cudart.Library(library)))
	expect.Equal(t, slices.Equal(kernels, []cudart.Kernel{cudart.Kernel(kernel)}), true)
}

func TestTimeThatIsNotKnownYetIsAFailure(t *testing.T) {
	cu, _ := useGPU(t)
	stream, release := expect.Value(cu.StreamCreate(cuda.StreamNonBlocking)), make(chan struct{})
	start, end := expect.Value(cu.EventCreate(0)), expect.Value(cu.EventCreate(0))
	expect.NoError(t, errors.Join(
		cu.EventRecord(start, stream), cu.StreamAddCallback(stream, func(cuda.Stream, cuda.Result) { <-release }, 0), cu.EventRecord(end, stream)))
	_, elapsed := cu.EventElapsedTime(start, end)
	query := cu.EventQuery(end)
	close(release)
	expect.Error(t, elapsed, cuda.ErrorNotReady, "cuEventElapsedTime")
	expect.Equal(t, [2]bool{ffi.Failed(elapsed), ffi.Failed(query)}, [2]bool{true, false})
	expect.NoError(t, cu.StreamSynchronize(stream))
}

func TestCaptureWithEdgeDataCanBeQueried(t *testing.T) {
	cu, _ := useGPU(t)
	if !cu.Has("cuStreamGetCaptureInfo_v3") {
		t.Skip("edge data needs driver 12.3")
	}
	kernel, stream := expect.Value(scenario.LoadAdd(cu)), expect.Value(cu.StreamCreate(0))
	graph := expect.Value(cu.Capture(stream, cuda.StreamCaptureModeThreadLocal, func() error {
		expect.NoError(t, cu.LaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, stream, new(ffi.Args).Ptr(0).Ptr(0).Ptr(0).Uint32(0)))
		_, _, _, nodes, err := cu.StreamGetCaptureInfo(stream)
		edge := cuda.GraphEdgeData{FromPort: cuda.GraphKernelNodePortProgrammatic, Type: byte(cuda.GraphDependencyTypeProgrammatic)}
		expect.NoError(t, errors.Join(err, cu.StreamUpdateCaptureDependenciesV2(stream, nodes, []cuda.GraphEdgeData{edge}, cuda.StreamSetCaptureDependencies)))

		_, _, _, _, err = cu.StreamGetCaptureInfo(stream)
		expect.Error(t, err, cuda.ErrorLossyQuery)
		expect.Equal(t, expect.Value(cu.StreamIsCapturing(stream)), cuda.StreamCaptureStatusActive)
		status, _, _, _, edges, err := cu.StreamGetCaptureInfoV3(stream)
		expect.Equal(t, status == cuda.StreamCaptureStatusActive && slices.Equal(edges, []cuda.GraphEdgeData{edge}), true)
		return err
	}))
	expect.NoError(t, cu.GraphDestroy(graph))
}
