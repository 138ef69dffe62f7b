package gpupair

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/cuda"
	"github.com/symgen/symgen/generated/gpu"
	"github.com/symgen/symgen/internal/tests/support/expect"
)

// work prepares a call on a stream.
type work func(r rig, s gpu.Stream) func() error

// streamWork has each way to put work on a stream. Each gets 7 into the first word of the rig's block.
var streamWork = map[string]work{
	"MemsetD8Async": func(r rig, s gpu.Stream) func() error {
		return func() error { return r.MemsetD8Async(r.block, 7, 1, s) }
	},
	"MemsetD16Async": func(r rig, s gpu.Stream) func() error {
		return func() error { return r.MemsetD16Async(r.block, 7, 1, s) }
	},
	"MemsetD32Async": func(r rig, s gpu.Stream) func() error {
		return func() error { return r.MemsetD32Async(r.block, 7, 2, s) }
	},
	"MemcpyHtoDAsync": func(r rig, s gpu.Stream) func() error {
		host := r.pinned()
		return func() error { return r.MemcpyHtoDAsync(r.block, host, s) }
	},
	"MemcpyAsync": func(r rig, s gpu.Stream) func() error {
		host := r.pinned()
		return func() error { return r.MemcpyAsync(r.block, gpu.DevicePtr(host.Ptr()), 4, s) }
	},
	"Memcpy3DAsync": func(r rig, s gpu.Stream) func() error {
		box := r.upload(r.pinned())
		return func() error { return r.Memcpy3DAsync(box, s) }
	},
	"MemcpyDtoHAsync": func(r rig, s gpu.Stream) func() error {
		host := r.pinned()
		return func() error {
			return errors.Join(r.MemsetD32Async(r.block+8, 7, 1, s),
				r.MemcpyDtoHAsync(host.Slice(4, 8), r.block+8, s), r.MemcpyHtoDAsync(r.block, host.Slice(4, 8), s))
		}
	},
	"MemAllocAsync": func(r rig, s gpu.Stream) func() error {
		return func() error {
			temporary, err := r.MemAllocAsync(4, s)
			if err != nil {
				return err
			}
			return errors.Join(r.MemsetD32Async(temporary, 7, 1, s), r.MemcpyDtoDAsync(r.block, temporary, 4, s), r.MemFreeAsync(temporary, s))
		}
	},
	"LaunchKernel": func(r rig, s gpu.Stream) func() error {
		shape := r.kernel("shape")
		return func() error { return r.LaunchKernel(shape, 7, 1, 1, 1, 1, 1, 0, s, r.shapeArgs()) }
	},
	"LaunchCooperativeKernel": func(r rig, s gpu.Stream) func() error {
		shape := r.kernel("shape")
		return func() error { return r.LaunchCooperativeKernel(shape, 7, 1, 1, 1, 1, 1, 0, s, r.shapeArgs()) }
	},
	"LaunchHostFunc": func(r rig, s gpu.Stream) func() error {
		host := r.pinned().Slice(4, 8)
		return func() error {
			callback, err := r.LaunchHostFunc(s, func() { ffi.View[uint32](host)[0] = 7 })
			r.t.Cleanup(callback.Release)
			return errors.Join(err, r.MemcpyHtoDAsync(r.block, host, s))
		}
	},
	"GraphLaunch": func(r rig, s gpu.Stream) func() error {
		graph := r.newGraph()
		expect.Value(r.GraphAddKernelNode(graph, nil, r.shapeNode()))
		executable := r.instantiate(graph)
		return func() error { return r.GraphLaunch(executable, s) }
	},
	"MemPrefetchAsync": func(r rig, s gpu.Stream) func() error {
		managed := r.managed()
		return func() error {
			return cmp.Or(r.MemPrefetchAsync(managed, blockSize, 0, s), r.MemsetD32Async(r.block, 7, 1, s))
		}
	},
}

func specialStream(name string, s gpu.Stream) []edge {
	edges := []edge{
		{"StreamGetFlags", nil, func(r rig) error { return yields(gpu.StreamDefault)(r.StreamGetFlags(s)) }},
		{"StreamGetPriority", nil, func(r rig) error { return yields(0)(r.StreamGetPriority(s)) }},
		{"StreamQuery", nil, func(r rig) error { return r.StreamSynchronizeContext(r.t.Context(), s) }},
		{"StreamSynchronize", nil, func(r rig) error { return r.StreamSynchronize(s) }},
		{"StreamIsCapturing", nil, func(r rig) error { return yields(gpu.StreamCaptureStatusNone)(r.StreamIsCapturing(s)) }},
		{"StreamEndCapture", gpu.ErrorIllegalState, func(r rig) error { return expect.ErrorOf(r.StreamEndCapture(s)) }},
		{"StreamDestroy", gpu.ErrorInvalidHandle, func(r rig) error { return r.StreamDestroy(s) }},
		{"StreamWaitEvent", nil, func(r rig) error { return r.StreamWaitEvent(s, r.recorded(r.stream), 0) }},
		{"EventRecord", nil, func(r rig) error {
			event := r.recorded(s)
			return errors.Join(r.StreamWaitEvent(r.stream, event, 0), r.EventSynchronize(event), r.EventQuery(event))
		}},
		{"Capture", gpu.ErrorStreamCaptureUnsupported, func(r rig) error {
			graph, err := r.Capture(s, gpu.StreamCaptureModeThreadLocal, func() error { return nil })
			if err != nil {
				return err
			}
			return r.GraphDestroy(graph)
		}},
	}
	if s == cuda.StreamPerThread {
		edges[len(edges)-1].want = nil
	}
	for _, function := range slices.Sorted(maps.Keys(streamWork)) {
		edges = append(edges, edge{function, nil, func(r rig) error {
			return cmp.Or(streamWork[function](r, s)(), r.StreamSynchronize(s), yields[uint32](7)(r.firstWord()))
		}})
	}
	for i := range edges {
		edges[i].name += " on " + name
	}
	return edges
}

var eventEdges = []edge{
	{"an event that was never recorded", nil, func(r rig) error {
		event := r.event()
		return errors.Join(r.EventQuery(event), r.EventSynchronize(event), r.StreamWaitEvent(r.stream, event, 0))
	}},
	{"the time to an event that was never recorded", gpu.ErrorInvalidHandle, func(r rig) error { return expect.ErrorOf(r.EventElapsedTime(r.recorded(r.stream), r.event())) }},
	{"the time to an event that is to come", gpu.ErrorNotReady, func(r rig) error {
		start := r.recorded(r.stream)
		defer hold(r.t, r)()
		return expect.ErrorOf(r.EventElapsedTime(start, r.recorded(r.stream)))
	}},
	{"an event of a destroyed stream", nil, func(r rig) error {
		stream := expect.Value(r.StreamCreate(0))
		event := r.recorded(stream)
		return errors.Join(r.StreamDestroy(stream), r.StreamWaitEvent(r.stream, event, 0), r.EventSynchronize(event), r.EventQuery(event))
	}},
	{"a new stream has nothing of a destroyed one", nil, func(r rig) error {
		_, greatest, _ := r.CtxGetStreamPriorityRange()
		old := expect.Value(r.StreamCreateWithPriority(gpu.StreamDefault, greatest))
		expect.NoError(r.t, errors.Join(r.MemsetD8Async(r.block, 1, blockSize, old), r.StreamDestroy(old)))
		stream := r.newStream(gpu.StreamDefault)
		return errors.Join(yields(0)(r.StreamGetPriority(stream)), r.StreamSynchronizeContext(r.t.Context(), stream))
	}},
	{"a timed event for other processes", gpu.ErrorInvalidValue, func(r rig) error { return expect.ErrorOf(r.EventCreate(gpu.EventInterprocess)) }},
	{"an external wait outside a capture", gpu.ErrorIllegalState, func(r rig) error {
		return r.StreamWaitEvent(r.stream, r.recorded(r.newStream(0)), gpu.EventWaitExternal)
	}},
}
