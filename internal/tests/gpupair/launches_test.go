package gpupair

import (
	"errors"
	"slices"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/gpu"
	"github.com/symgen/symgen/internal/tests/support/expect"
)

func (r rig) launchShape(gridX, gridY, blockX, blockY, shared uint32) error {
	return r.LaunchKernel(r.kernel("shape"), gridX, gridY, 1, blockX, blockY, 1, shared, r.stream, r.shapeArgs())
}

var badLaunches = []edge{
	{"an empty grid", gpu.ErrorInvalidValue, func(r rig) error { return r.launchShape(0, 1, 1, 1, 0) }},
	{"an empty block", gpu.ErrorInvalidValue, func(r rig) error { return r.launchShape(1, 1, 1, 0, 0) }},
	{"too many threads", gpu.ErrorInvalidValue, func(r rig) error { return r.launchShape(1, 1, 64, 32, 0) }},
	{"threads that overflow", gpu.ErrorInvalidValue, func(r rig) error { return r.launchShape(1, 1, 1<<16, 1<<16, 0) }},
	{"too high a grid", gpu.ErrorInvalidValue, func(r rig) error { return r.launchShape(1, 1<<23+1, 1, 512, 0) }},
	{"too much shared memory", gpu.ErrorInvalidValue, func(r rig) error { return r.launchShape(1, 1, 1, 1, 1<<20) }},
	{"no arguments", gpu.ErrorInvalidValue, func(r rig) error { return r.LaunchKernel(r.kernel("shape"), 1, 1, 1, 1, 1, 1, 0, r.stream, nil) }},
	{"more threads than the kernel's bound", gpu.ErrorInvalidValue, func(r rig) error {
		return r.LaunchKernel(r.kernel("scale"), 1, 1, 1, 512, 1, 1, 0, r.stream, new(ffi.Args).Ptr(r.block).Ptr(r.block).Uint32(1))
	}},
	{"an empty cooperative grid", gpu.ErrorInvalidValue, func(r rig) error {
		return r.LaunchCooperativeKernel(r.kernel("shape"), 0, 1, 1, 1, 1, 1, 0, r.stream, r.shapeArgs())
	}},
	{"too large a cooperative grid", gpu.ErrorCooperativeLaunchTooLarge, func(r rig) error {
		return r.LaunchCooperativeKernel(r.kernel("shape"), 1<<16, 1, 1, 1024, 1, 1, 0, r.stream, r.shapeArgs())
	}},
	{"allowing too much shared memory", gpu.ErrorInvalidValue, func(r rig) error {
		return r.FuncSetAttribute(r.kernel("shape"), gpu.FuncAttributeMaxDynamicSharedSizeBytes, 1<<20)
	}},
	{"the occupancy of an empty block", gpu.ErrorInvalidValue, func(r rig) error {
		return expect.ErrorOf(r.OccupancyMaxActiveBlocksPerMultiprocessor(r.kernel("shape"), 0, 0))
	}},
	{"the occupancy of too many threads", nil, func(r rig) error {
		return yields(0)(r.OccupancyMaxActiveBlocksPerMultiprocessor(r.kernel("shape"), 2048, 0))
	}},
	{"the occupancy of too much shared memory", nil, func(r rig) error {
		return yields(0)(r.OccupancyMaxActiveBlocksPerMultiprocessor(r.kernel("shape"), 32, 1<<20))
	}},
}

// fill runs a graph of one memset.
func (r rig) fill(params gpu.MemsetNodeParams) error {
	graph := r.newGraph()
	if _, err := r.GraphAddMemsetNode(graph, nil, &params, r.context()); err != nil {
		return err
	}
	return r.GraphLaunch(r.instantiate(graph), r.stream)
}

var graphEdges = []edge{
	{"an empty graph", nil, func(r rig) error {
		graph := r.newGraph()
		nodes, err := r.GraphGetNodes(graph)
		return errors.Join(yields(0)(len(nodes), err), r.GraphAddDependencies(graph, nil, nil), r.GraphLaunch(r.instantiate(graph), r.stream))
	}},
	{"a cycle", gpu.ErrorInvalidValue, func(r rig) error {
		graph := r.newGraph()
		first := []gpu.GraphNode{expect.Value(r.GraphAddEmptyNode(graph, nil))}
		expect.NoError(r.t, r.GraphAddDependencies(graph, []gpu.GraphNode{expect.Value(r.GraphAddEmptyNode(graph, first))}, first))
		return expect.ErrorOf(r.GraphInstantiateWithFlags(graph, 0))
	}},
	{"a dependency twice", gpu.ErrorInvalidValue, func(r rig) error {
		graph := r.newGraph()
		first := expect.Value(r.GraphAddEmptyNode(graph, nil))
		return expect.ErrorOf(r.GraphAddEmptyNode(graph, []gpu.GraphNode{first, first}))
	}},
	{"two flags of instantiation", nil, func(r rig) error {
		return expect.ErrorOf(r.GraphInstantiateWithFlags(r.newGraph(), gpu.GraphInstantiateFlagAutoFreeOnLaunch|gpu.GraphInstantiateFlagUseNodePriority))
	}},
	{"a kernel's parameters for another node", gpu.ErrorInvalidValue, func(r rig) error {
		graph := r.newGraph()
		node := expect.Value(r.GraphAddEmptyNode(graph, nil))
		return r.GraphExecKernelNodeSetParams(r.instantiate(graph), node, r.shapeNode())
	}},
	{"a kernel node with an empty grid", gpu.ErrorInvalidValue, func(r rig) error {
		params := r.shapeNode()
		params.GridDimX = 0
		return expect.ErrorOf(r.GraphAddKernelNode(r.newGraph(), nil, params))
	}},
	{"an empty memset node", gpu.ErrorInvalidValue, func(r rig) error {
		return r.fill(gpu.MemsetNodeParams{Dst: r.block, ElementSize: 4, Height: 1})
	}},
	{"a memset node at an odd address", gpu.ErrorInvalidValue, func(r rig) error {
		return r.fill(gpu.MemsetNodeParams{Dst: r.block + 2, ElementSize: 4, Width: 1, Height: 1})
	}},
	{"a memset node of short rows with gaps", nil, func(r rig) error {
		err := r.fill(gpu.MemsetNodeParams{Dst: r.block, Pitch: 8, Value: 0x0505, ElementSize: 2, Width: 1, Height: 2})
		expectAt[uint16](r.t, r, r.block, 0x0505, 0, 0, 0, 0x0505, 0, 0, 0)
		return err
	}},
	{"a memset node of whole rows with gaps", nil, func(r rig) error {
		err := r.fill(gpu.MemsetNodeParams{Dst: r.block, Pitch: 68, Value: 5, ElementSize: 4, Width: 16, Height: 2})
		row := append(slices.Repeat([]uint32{5}, 16), 0)
		expectAt(r.t, r, r.block, slices.Concat(row, row, []uint32{0})...)
		return err
	}},
	{"an empty copy node", gpu.ErrorInvalidValue, func(r rig) error {
		box := r.upload(r.pinned())
		box.WidthInBytes = 0
		return expect.ErrorOf(r.GraphAddMemcpyNode(r.newGraph(), nil, box, r.context()))
	}},
	{"a launch after the graph is destroyed", nil, func(r rig) error {
		graph := expect.Value(r.GraphCreate(0))
		expect.Value(r.GraphAddKernelNode(graph, nil, r.shapeNode()))
		executable := r.instantiate(graph)
		return errors.Join(r.GraphDestroy(graph), r.GraphLaunch(executable, r.stream), yields[uint32](7)(r.firstWord()))
	}},
}
