//go:build linux

package amd

import (
	"errors"
	"unsafe"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/hip"
	"github.com/symgen/symgen/internal/tests/support/expect"
)

const needsHipcc = "it takes only a kernel that hipcc has compiled into the program"

// notLent says why a method has no lender.
var notLent = map[string]string{
	"SignalExternalSemaphoresAsync":      "it needs a semaphore of Vulkan's",
	"WaitExternalSemaphoresAsync":        "it needs a semaphore of Vulkan's",
	"GraphicsMapResources":               "it needs a buffer of OpenGL's",
	"GraphicsUnmapResources":             "it needs a buffer of OpenGL's",
	"LaunchCooperativeKernel":            needsHipcc,
	"LaunchCooperativeKernelMultiDevice": needsHipcc,
	"ExtLaunchMultiKernelMultiDevice":    needsHipcc,
	"MemMapArrayAsync":                   "HIP does not implement it",
	"StreamSetAttribute":                 "it puts no work on the stream",
	"StreamBeginCaptureToGraph":          "it puts no work on the stream",
	"StreamUpdateCaptureDependencies":    "it puts no work on the stream",
}

// cannotLend says why a release of HIP cannot run a method's lender, or returns "".
func cannotLend(h *hip.Lib, method string) string {
	switch version := h.Info().Version; {
	case !h.Has("hip" + method):
		return "it lacks the function"
	case version.Major == 6 && (method == "LaunchKernel" || method == "ExtLaunchKernel"):
		return needsHipcc
	case version.Major == 7 && version.Minor == 2 && method == "StreamBatchMemOp":
		return "it refuses every batch"
	default:
		return ""
	}
}

var one = hip.Dim3{X: 1, Y: 1, Z: 1}

// storeArgs places the arguments of the kernel store. An ffi.Args cannot be moved there, so launches go through Raw.
func (r *hipRig) storeArgs() *ffi.Ptr {
	return &placeAll(r.page, addressOf(place(r.page, r.word)), addressOf(place(r.page, uint32(7))))[0]
}

func (r *hipRig) writeSeven() (operation hip.StreamBatchMemOpParams) {
	*operation.WriteValue() = hip.StreamMemOpWriteValueParams{Operation: hip.StreamMemOpWriteValue32, Address: r.word}
	*operation.WriteValue().Value() = 7
	return operation
}

// box has the kinds of memory for which HIP rewrites the struct.
func (r *hipRig) box() *hip.Memcpy3D {
	return place(r.page, hip.Memcpy3D{
		SrcMemoryType: hip.MemoryTypeHost, SrcHost: r.seven.Ptr(), SrcPitch: 4, SrcHeight: 1,
		DstMemoryType: hip.MemoryTypeUnified, DstDevice: r.word, DstPitch: 4, DstHeight: 1, WidthInBytes: 4, Height: 1, Depth: 1,
	})
}

func pitched(p ffi.Ptr) hip.PitchedPtr { return hip.PitchedPtr{Ptr: p, Pitch: 4, Xsize: 4, Ysize: 1} }

var oneWord = hip.Extent{Width: 4, Height: 1, Depth: 1}

func (r *hipRig) parms() *hip.Memcpy3DParms {
	return place(r.page, hip.Memcpy3DParms{SrcPtr: pitched(r.seven.Ptr()), DstPtr: pitched(ffi.Ptr(r.word)), Extent: oneWord, Kind: hip.MemcpyDefault})
}

// noWaiting keeps a launch on many devices from waiting for the stream.
const noWaiting = hip.CooperativeLaunchMultiDeviceNoPreSync | hip.CooperativeLaunchMultiDeviceNoPostSync

// lending is a lender for a call with one input.
func lending[T any](input func(*hipRig) T, call func(*hipRig, T) error) lender {
	return func(r *hipRig) func() error {
		placed := input(r)
		return func() error { return call(r, placed) }
	}
}

var lenders = map[string]lender{
	"ModuleLaunchKernel": lending((*hipRig).storeArgs, func(r *hipRig, args *ffi.Ptr) error {
		return r.Raw().ModuleLaunchKernel(r.store, 1, 1, 1, 1, 1, 1, 0, r.stream, args, nil)
	}),
	"ModuleLaunchCooperativeKernel": lending((*hipRig).storeArgs, func(r *hipRig, args *ffi.Ptr) error {
		return r.Raw().ModuleLaunchCooperativeKernel(r.store, 1, 1, 1, 1, 1, 1, 0, r.stream, args)
	}),
	"LaunchKernel": lending((*hipRig).storeArgs, func(r *hipRig, args *ffi.Ptr) error {
		return r.Raw().LaunchKernel(ffi.Ptr(r.store), one, one, args, 0, r.stream)
	}),
	"ExtLaunchKernel": lending((*hipRig).storeArgs, func(r *hipRig, args *ffi.Ptr) error {
		return r.Raw().ExtLaunchKernel(ffi.Ptr(r.store), one, one, args, 0, r.stream, 0, 0, 0)
	}),
	"LaunchKernelExC": func(r *hipRig) func() error {
		config, args := place(r.page, hip.LaunchConfig{GridDim: one, BlockDim: one, Stream: r.stream}), r.storeArgs()
		return func() error { return r.Raw().LaunchKernelExC(config, ffi.Ptr(r.store), args) }
	},
	"DrvLaunchKernelEx": func(r *hipRig) func() error {
		args := r.storeArgs()
		config := place(r.page, hip.DrvLaunchConfig{GridDimX: 1, GridDimY: 1, GridDimZ: 1, BlockDimX: 1, BlockDimY: 1, BlockDimZ: 1, HStream: r.stream})
		return func() error { return r.Raw().DrvLaunchKernelEx(config, r.store, args, nil) }
	},
	"ModuleLaunchCooperativeKernelMultiDevice": func(r *hipRig) func() error {
		list := placeAll(r.page, hip.FunctionLaunchParams{
			Function: r.store, GridDimX: 1, GridDimY: 1, GridDimZ: 1, BlockDimX: 1, BlockDimY: 1, BlockDimZ: 1, HStream: r.stream, KernelParams: r.storeArgs(),
		})
		return func() error { return r.ModuleLaunchCooperativeKernelMultiDevice(list, noWaiting) }
	},

	"StreamBatchMemOp": func(r *hipRig) func() error {
		operations := placeAll(r.page, r.writeSeven())
		return func() error { return r.StreamBatchMemOp(r.stream, operations, 0) }
	},
	"DrvMemcpy3D":      lending((*hipRig).box, (*hipRig).DrvMemcpy3D),
	"DrvMemcpy3DAsync": lending((*hipRig).box, func(r *hipRig, box *hip.Memcpy3D) error { return r.DrvMemcpy3DAsync(box, r.stream) }),
	"Memcpy3DAsync":    lending((*hipRig).parms, func(r *hipRig, p *hip.Memcpy3DParms) error { return r.Memcpy3DAsync(p, r.stream) }),
	"MemcpyParam2DAsync": func(r *hipRig) func() error {
		rows := place(r.page, hip.Memcpy2D{
			SrcMemoryType: hip.MemoryTypeHost, SrcHost: r.seven.Ptr(), SrcPitch: 4,
			DstMemoryType: hip.MemoryTypeUnified, DstDevice: r.word, DstPitch: 4, WidthInBytes: 4, Height: 1,
		})
		return func() error { return r.MemcpyParam2DAsync(rows, r.stream) }
	},
	"Memcpy3DPeerAsync": func(r *hipRig) func() error {
		p := place(r.page, hip.Memcpy3DPeerParms{SrcPtr: pitched(r.seven.Ptr()), DstPtr: pitched(ffi.Ptr(r.word)), Extent: oneWord})
		return func() error { return r.Memcpy3DPeerAsync(p, r.stream) }
	},
	"MemcpyBatchAsync": func(r *hipRig) func() error {
		to, from, sizes := placeAll(r.page, ffi.Ptr(r.word)), placeAll(r.page, r.seven.Ptr()), placeAll[uint64](r.page, 4)
		return func() error { return r.MemcpyBatchAsync(to, from, sizes, nil, nil, new(uint64), r.stream) }
	},
	"Memcpy3DBatchAsync": func(r *hipRig) func() error {
		operation := hip.Memcpy3DBatchOp{Extent: oneWord, SrcAccessOrder: hip.MemcpySrcAccessOrderStream}
		operation.Src.Type, operation.Src.Op.Ptr().Ptr = hip.MemcpyOperandTypePointer, r.seven.Ptr()
		operation.Dst.Type, operation.Dst.Op.Ptr().Ptr = hip.MemcpyOperandTypePointer, ffi.Ptr(r.word)
		list := placeAll(r.page, operation)
		return func() error { return r.Memcpy3DBatchAsync(list, new(uint64), 0, r.stream) }
	},

	"GraphAddKernelNode": func(r *hipRig) func() error {
		params := place(r.page, hip.KernelNodeParams{Func: ffi.Ptr(r.store), GridDim: one, BlockDim: one, KernelParams: addressOf(r.storeArgs())})
		return func() error { return expect.ErrorOf(r.GraphAddKernelNode(r.graph, nil, params)) }
	},
	"GraphAddMemsetNode": func(r *hipRig) func() error {
		params := place(r.page, hip.MemsetParams{Dst: r.word, ElementSize: 4, Width: 1, Height: 1, Value: 7})
		after := placeAll(r.page, expect.Value(r.GraphAddEmptyNode(r.graph, nil)))
		return func() error { return expect.ErrorOf(r.GraphAddMemsetNode(r.graph, after, params)) }
	},
	"GraphAddMemcpyNode": lending((*hipRig).parms, func(r *hipRig, p *hip.Memcpy3DParms) error {
		return expect.ErrorOf(r.GraphAddMemcpyNode(r.graph, nil, p))
	}),
	"DrvGraphAddMemcpyNode": lending((*hipRig).box, func(r *hipRig, box *hip.Memcpy3D) error {
		return expect.ErrorOf(r.DrvGraphAddMemcpyNode(r.graph, nil, box, r.context()))
	}),
	"DrvGraphMemcpyNodeSetParams": func(r *hipRig) func() error {
		box := r.box()
		node := r.copyNode(*box)
		return func() error { return r.DrvGraphMemcpyNodeSetParams(node, box) }
	},
	"DrvGraphExecMemcpyNodeSetParams": func(r *hipRig) func() error {
		box := r.box()
		node := r.copyNode(*box)
		executable := expect.Value(r.GraphInstantiateWithFlags(r.graph, 0))
		r.then = func() error {
			return errors.Join(r.MemsetD32Async(r.word, 0, 1, r.stream), r.GraphLaunch(executable, r.stream), r.StreamSynchronize(r.stream), r.GraphExecDestroy(executable))
		}
		return func() error {
			return r.DrvGraphExecMemcpyNodeSetParams(executable, node, box, r.context())
		}
	},
	"ModuleLoadData": func(r *hipRig) func() error {
		image := placeAll(r.page, r.image...)
		var module hip.Module
		r.then = func() error {
			store := expect.Value(r.ModuleGetFunction(module, "store"))
			return errors.Join(
				r.ModuleLaunchKernel(store, 1, 1, 1, 1, 1, 1, 0, r.stream, new(ffi.Args).Ptr(r.word).Uint32(7)), r.StreamSynchronize(r.stream), r.ModuleUnload(module))
		}
		return func() error { return r.Raw().ModuleLoadData(&module, unsafe.Pointer(&image[0])) }
	},
}

func (r *hipRig) copyNode(box hip.Memcpy3D) hip.GraphNode {
	return expect.Value(r.DrvGraphAddMemcpyNode(r.graph, nil, &box, r.context()))
}

func (r *hipRig) context() hip.Ctx {
	return expect.Value(r.CtxGetCurrent()) //nolint:staticcheck // the driver's forms of graph nodes need a context
}
