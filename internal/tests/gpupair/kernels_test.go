package gpupair

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/gpu"
	"github.com/symgen/symgen/internal/tests/support/expect"
)

func modules(t *testing.T, r rig) {
	file := filepath.Join(t.TempDir(), "kernels")
	expect.Error(t, expect.ErrorOf(r.ModuleLoad(file)), gpu.ErrorFileNotFound)
	expect.NoError(t, os.WriteFile(file, r.image(), 0o600))
	for _, module := range []gpu.Module{
		expect.Value(r.ModuleLoad(file)),
		expect.Value(r.ModuleLoadDataEx(r.image(), nil, nil)),
		expect.Value(r.ModuleLoadDataEx(r.image(), []gpu.JitOption{gpu.JitOptimizationLevel}, []ffi.Ptr{2})),
	} {
		answer, size, err := r.ModuleGetGlobal(module, "answer")
		expect.NoError(t, err)
		expect.Equal(t, size, 4)
		expectAt[uint32](t, r, answer, 42)
		expect.Error(t, expect.ErrorOf(r.ModuleGetFunction(module, "absent")), gpu.ErrorNotFound)
		expect.NoError(t, r.ModuleUnload(module))
	}
}

func launches(t *testing.T, r rig) {
	shape := r.kernel("shape")
	expect.NoError(t, r.FuncSetAttribute(shape, gpu.FuncAttributeMaxDynamicSharedSizeBytes, 4096))
	shared := expect.Value(r.FuncGetAttribute(gpu.FuncAttributeMaxDynamicSharedSizeBytes, shape))
	holds(t, shared >= 4096, "the most shared memory", shared)
	blocks := expect.Value(r.OccupancyMaxActiveBlocksPerMultiprocessor(shape, 1024, 0))
	holds(t, blocks == 1 || blocks == 2, "the number of blocks", blocks)

	var args ffi.Args
	expect.NoError(t, r.LaunchKernel(shape, 2, 3, 4, 5, 6, 7, 1024, r.stream, args.Ptr(r.block).Uint32(8)))
	expectAt[uint32](t, r, r.block, 2, 3, 4, 5, 6, 7, 1024, 8)
	expect.NoError(t, r.LaunchCooperativeKernel(shape, 3, 2, 1, 6, 5, 4, 2048, r.stream, args.Reset().Ptr(r.block).Uint32(9)))
	expectAt[uint32](t, r, r.block, 3, 2, 1, 6, 5, 4, 2048, 9)
}

func capture(t *testing.T, r rig) {
	shape := r.kernel("shape")
	captured := expect.Value(r.Capture(r.stream, gpu.StreamCaptureModeThreadLocal, func() error {
		expect.Equal(t, expect.Value(r.StreamIsCapturing(r.stream)), gpu.StreamCaptureStatusActive)
		return errors.Join(
			r.LaunchKernel(shape, 2, 3, 4, 5, 6, 7, 0, r.stream, new(ffi.Args).Ptr(r.block).Uint32(8)), r.MemsetD32Async(r.block, 1, 1, r.stream))
	}))
	expectAt[uint32](t, r, r.block, 0, 0)
	executable := expect.Value(r.GraphInstantiateWithFlags(captured, gpu.GraphInstantiateFlagAutoFreeOnLaunch))
	expect.NoError(t, r.GraphLaunch(executable, r.stream))
	expectAt[uint32](t, r, r.block, 1, 3, 4, 5, 6, 7, 0, 8)
	expect.NoError(t, errors.Join(r.GraphExecDestroy(executable), r.GraphDestroy(captured)))

	own := errors.New("the caller's own")
	expect.Error(t, expect.ErrorOf(r.Capture(r.stream, gpu.StreamCaptureModeThreadLocal, func() error { return own })), own)
	expect.Equal(t, expect.Value(r.StreamIsCapturing(r.stream)), gpu.StreamCaptureStatusNone)

	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	expect.NoError(t, errors.Join(r.StreamBeginCapture(r.stream, gpu.StreamCaptureModeThreadLocal), r.MemsetD8Async(r.block, 1, 1, r.stream)))
	captured = expect.Value(r.StreamEndCapture(r.stream))
	expect.Equal(t, len(expect.Value(r.GraphGetNodes(captured))), 1)
	expect.NoError(t, r.GraphDestroy(captured))
}

func graph(t *testing.T, r rig) {
	const words = 12
	ctx, host := expect.Value(r.CtxGetCurrent()), expect.Value(r.MemAllocHost(4*words))
	seen := make(chan [words]uint32, 1)
	callback := ffi.NewHostFunc(func() { seen <- [words]uint32(ffi.View[uint32](host)) })
	defer callback.Release()

	built := expect.Value(r.GraphCreate(0))
	params := &gpu.KernelNodeParams{
		Func: r.kernel("shape"), GridDimX: 2, GridDimY: 3, GridDimZ: 4, BlockDimX: 5, BlockDimY: 6, BlockDimZ: 7, SharedMemBytes: 1024,
		KernelParams: new(ffi.Args).Ptr(r.block).Uint32(8).Pointers(),
	}
	kernel := expect.Value(r.GraphAddKernelNode(built, nil, params))
	fill := expect.Value(r.GraphAddMemsetNode(built, nil,
		&gpu.MemsetNodeParams{Dst: r.block + 32, Pitch: 8, Value: 99, ElementSize: 1, Width: 1, Height: 2}, ctx))
	both := expect.Value(r.GraphAddEmptyNode(built, []gpu.GraphNode{kernel, fill}))
	fetch := expect.Value(r.GraphAddMemcpyNode(built, []gpu.GraphNode{both}, &gpu.Memcpy3D{
		SrcMemoryType: gpu.MemorytypeDevice, SrcDevice: r.block, DstMemoryType: gpu.MemorytypeHost, DstHost: host.Ptr(),
		WidthInBytes: 4 * words, Height: 1, Depth: 1,
	}, ctx))
	report := expect.Value(r.GraphAddHostNode(built, nil, &gpu.HostNodeParams{Fn: gpu.HostFn(callback.Func()), UserData: callback.Data()}))
	expect.NoError(t, r.GraphAddDependencies(built, []gpu.GraphNode{fetch}, []gpu.GraphNode{report}))

	nodes := expect.Value(r.GraphGetNodes(built))
	expect.Equal(t, len(nodes), 5)
	for node, want := range map[gpu.GraphNode]gpu.GraphNodeType{
		kernel: gpu.GraphNodeTypeKernel, fill: gpu.GraphNodeTypeMemset, both: gpu.GraphNodeTypeEmpty,
		fetch: gpu.GraphNodeTypeMemcpy, report: gpu.GraphNodeTypeHost,
	} {
		holds(t, slices.Contains(nodes, node), "the list of nodes", nodes)
		expect.Equal(t, expect.Value(r.GraphNodeGetType(node)), want)
	}

	executable, _, log, err := r.GraphInstantiate(built)
	expect.NoError(t, err)
	expect.Equal(t, log, "")
	expect.NoError(t, errors.Join(r.GraphLaunch(executable, r.stream), r.StreamSynchronize(r.stream)))
	expect.Equal(t, <-seen, [words]uint32{2, 3, 4, 5, 6, 7, 1024, 8, 99, 0, 99, 0})

	params.GridDimX, params.KernelParams = 1, new(ffi.Args).Ptr(r.block).Uint32(9).Pointers()
	expect.NoError(t, errors.Join(
		r.GraphExecKernelNodeSetParams(executable, kernel, params), r.GraphLaunch(executable, r.stream), r.StreamSynchronize(r.stream)))
	expect.Equal(t, <-seen, [words]uint32{1, 3, 4, 5, 6, 7, 1024, 9, 99, 0, 99, 0})
	expect.NoError(t, errors.Join(r.GraphExecDestroy(executable), r.GraphDestroy(built), r.MemFreeHost(host)))
}
