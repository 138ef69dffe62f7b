package device

import (
	"errors"
	"testing"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/cuda"
	"github.com/symgen/symgen/generated/cudart"
	"github.com/symgen/symgen/internal/tests/support/expect"
)

// properties are members of cudaDeviceProp. All but the name have other offsets in CUDA 12 than in 13.
type properties struct {
	name                          string
	multiprocessors, bus, l2Cache int32
}

// TestRuntimeInItsOwnVersion uses what differs between CUDA 12 and 13, in whichever of them is loaded.
func TestRuntimeInItsOwnVersion(t *testing.T) {
	cu, _ := openGPU(t)
	rt := optional(t, cudart.Default)
	t.Logf("%s is %s", rt.Info().Path, rt.Info().Version)
	rt = rt.With(rt.Current(0))
	memory, graph := expect.Value(rt.Malloc(size)), expect.Value(rt.GraphCreate(0))
	from, to := []cudart.GraphNode{expect.Value(rt.GraphAddEmptyNode(graph, nil))}, []cudart.GraphNode{expect.Value(rt.GraphAddEmptyNode(graph, nil))}

	var got properties
	if rt.Has("cudaGetDevicePropertiesV12") {
		p := expect.Value(rt.GetDevicePropertiesV12(0))
		got = properties{ffi.Text(p.Name[:]), p.MultiProcessorCount, p.PciBusID, p.L2CacheSize}
		expect.Equal(t, expect.Value(rt.PointerGetAttributesV12(memory)).DevicePointer, memory)
		expect.NoError(t, rt.GraphAddDependenciesV12(graph, from, to))
		expect.Equal(t, expect.Value(rt.GraphNodeGetDependenciesV12(to[0]))[0], from[0])
		expect.Error(t, expect.ErrorOf(rt.GetDeviceProperties(0)), ffi.ErrVersion)
	} else {
		p := expect.Value(rt.GetDeviceProperties(0))
		got = properties{ffi.Text(p.Name[:]), p.MultiProcessorCount, p.PciBusID, p.L2CacheSize}
		expect.Equal(t, expect.Value(rt.PointerGetAttributes(memory)).DevicePointer, memory)
		expect.NoError(t, rt.GraphAddDependencies(graph, from, to, nil))
		expect.Error(t, expect.ErrorOf(rt.GetDevicePropertiesV12(0)), ffi.ErrVersion)
	}
	attribute := func(a cuda.DeviceAttribute) int32 { return int32(expect.Value(cu.DeviceGetAttribute(a, 0))) }
	expect.Equal(t, got, properties{
		expect.Value(cu.DeviceGetName(0)), attribute(cuda.DeviceAttributeMultiprocessorCount),
		attribute(cuda.DeviceAttributePciBusId), attribute(cuda.DeviceAttributeL2CacheSize),
	})
	t.Logf("%+v", got)

	sent, back := make([]uint32, n), make([]uint32, n)
	for i := range sent {
		sent[i] = uint32(i) * 7
	}
	expect.NoError(t, errors.Join(
		rt.Memcpy(memory, ffi.SliceMemory(sent), size, cudart.MemcpyHostToDevice),
		rt.Memcpy(ffi.SliceMemory(back), memory, size, cudart.MemcpyDeviceToHost),
		rt.Free(memory), rt.GraphDestroy(graph)))
	expectAll(t, back, func(i int) uint32 { return sent[i] })
}
