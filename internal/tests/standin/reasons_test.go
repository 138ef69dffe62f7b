package standin

import (
	"bytes"
	"errors"
	"log/slog"
	"regexp"
	"slices"
	"testing"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/cuda"
	"github.com/symgen/symgen/generated/nccl"
	"github.com/symgen/symgen/internal/tests/support/expect"
)

var reasonsDouble = withFlags(cudaDouble, "testdata/reasons.c")

func TestNotReadyIsAnAnswerOnlyFromAQuery(t *testing.T) {
	cu := load(t, cuda.Load, reasonsDouble)
	for _, cu := range []*cuda.Lib{cu, cu.With(cu.Current(1)), cu.With(ffi.Inject(func(ffi.Call) error { return cuda.ErrorNotReady }))} {
		expect.Equal[error](t, cu.StreamQuery(0), cuda.ErrorNotReady)
		expect.Equal[error](t, cu.EventQuery(1), cuda.ErrorNotReady)
		for function, err := range map[string]error{
			"cuEventElapsedTime":      expect.ErrorOf(cu.EventElapsedTime(1, 2)),
			"cuCheckpointProcessLock": cu.CheckpointProcessLock(1, nil),
		} {
			expect.Error(t, err, cuda.ErrorNotReady, function+": ")
			expect.Equal(t, ffi.Failed(err), true)
		}
	}
}

func TestEnumerationsGiveOnlyRealHandles(t *testing.T) {
	cu := load(t, cuda.Load, reasonsDouble)
	for _, most := range []uint32{1, 4} {
		expect.Equal(t, slices.Equal(expect.Value(cu.ModuleEnumerateFunctions(most, 1)), []cuda.Function{7}), true)
		expect.Equal(t, slices.Equal(expect.Value(cu.LibraryEnumerateKernels(most, 1)), []cuda.Kernel{7}), true)
	}
}

func TestDriversReasonsReachTheLoggerUntilStopped(t *testing.T) {
	cu := load(t, cuda.Load, reasonsDouble)
	observer := expect.Value(cuda.Load(ffi.WithPath(cu.Info().Path)))
	var log bytes.Buffer
	stop := expect.Value(cu.LogTo(slog.New(slog.NewTextHandler(&log, nil))))
	_, _ = cu.CtxSetLimit(0, 0), cu.CtxSetLimit(1, 0)
	expect.NoError(t, errors.Join(cu.Close(), stop(), stop()))
	_ = observer.CtxSetLimit(0, 0)
	expect.Equal(t, regexp.MustCompile(`time=\S+ `).ReplaceAllString(log.String(), ""),
		"level=ERROR msg=\"too large\" package=cuda\nlevel=WARN msg=\"too large\" package=cuda\n")

	old := load(t, cuda.Load, without(cudaDouble, "cuLogsRegisterCallback"))
	expect.Error(t, expect.ErrorOf(old.LogTo(slog.Default())), ffi.ErrMissingSymbol)
}

func TestModuleThatDoesNotCompileFailsWithTheLog(t *testing.T) {
	cu := load(t, cuda.Load, reasonsDouble)
	expect.Equal(t, expect.Value(cu.ModuleLoadDataWithLog([]byte(".entry"))), 3)
	expect.Error(t, expect.ErrorOf(cu.ModuleLoadDataWithLog([]byte("retire"))), cuda.ErrorInvalidPtx, "(218): line 1: retire?")
}

func TestPreMulSumTakesAScalarOfItsTypesSize(t *testing.T) {
	nc := loadNCCL(t)
	scale := float32(0.25)
	expect.Equal(t, expect.Value(nc.RedOpCreatePreMulSumHost(ffi.BytesOf(&scale), nccl.Float32, 1000)), 0x3e800000)
	expect.Error(t, expect.ErrorOf(nc.RedOpCreatePreMulSumHost(ffi.BytesOf(&scale), nccl.Float64, 1000)), ffi.ErrArgument, "it has 4 bytes, and ncclFloat64 has 8")
}
