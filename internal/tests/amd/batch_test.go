//go:build linux

package amd

import (
	"runtime"
	"testing"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/hip"
	"github.com/symgen/symgen/internal/tests/support/double"
	"github.com/symgen/symgen/internal/tests/support/expect"
)

// TestBatchOutlivesItsCall needs a double, since HIP 6.3 has no batches and 7.2 refuses them.
func TestBatchOutlivesItsCall(t *testing.T) {
	h := expect.Value(hip.Load(ffi.WithPath(double.Double{Library: "hip", File: "libamdhip64.so.6", Source: "testdata/batch.c"}.Build(t))))
	batchOf := func(value hip.Error) []hip.StreamBatchMemOpParams {
		batch := make([]hip.StreamBatchMemOpParams, 1)
		*batch[0].WriteValue().Value() = uint32(value)
		return batch
	}
	batch := batchOf(hip.ErrorOutOfMemory)
	expect.NoError(t, h.StreamBatchMemOp(0, batch, 0))
	clear(batch)
	runtime.GC()
	// These would take the place of a copy that was freed.
	var others [][]hip.StreamBatchMemOpParams
	for range 100_000 {
		others = append(others, batchOf(hip.ErrorUnknown))
	}
	expect.Error(t, h.StreamSynchronize(0), hip.ErrorOutOfMemory)
	runtime.KeepAlive(others)
}
