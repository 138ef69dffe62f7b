package gpupair

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"testing"

	"github.com/symgen/symgen/generated/gpu"
	"github.com/symgen/symgen/internal/tests/support/expect"
)

// outcome is what comes of a call in a capture.
type outcome struct {
	// call is the call's error, and end that of ending the capture.
	call, end error
	// word is what a launch of the graph leaves at the start of the rig's block.
	word uint32
}

var (
	captured  = outcome{word: 7}
	harmless  = outcome{}
	forbidden = outcome{call: gpu.ErrorStreamCaptureUnsupported, end: gpu.ErrorStreamCaptureInvalidated}
	implicit  = outcome{call: gpu.ErrorStreamCaptureImplicit, end: gpu.ErrorStreamCaptureInvalidated}
)

// captureCase is a call that is made while the rig's stream captures.
type captureCase struct {
	name    string
	want    outcome
	prepare work
}

// runCaptures checks that a capture runs nothing, loses nothing, and leaves its stream fit for use however it ends.
func runCaptures(t *testing.T, g *gpu.Lib) {
	for _, c := range slices.Concat(capturedWork(g), callsInCapture, differencesInCapture(g)) {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t, g, 0)
			call := c.prepare(r, r.stream)
			var callErr error
			graph, err := r.Capture(r.stream, gpu.StreamCaptureModeThreadLocal, func() error {
				callErr = call()
				return nil
			})
			expect.Error(t, callErr, c.want.call)
			expect.Error(t, err, c.want.end)
			expectAt[uint32](t, r, r.block, 0)
			if err == nil {
				t.Cleanup(func() { expect.NoError(t, r.GraphDestroy(graph)) })
				expect.NoError(t, r.GraphLaunch(r.instantiate(graph), r.stream))
				expectAt(t, r, r.block, c.want.word)
			}
			expect.NoError(t, r.MemsetD32Async(r.block, 9, 1, r.stream))
			expectAt[uint32](t, r, r.block, 9)
			r.block += 64
			capture(t, r)
		})
	}
}

func capturedWork(g *gpu.Lib) (cases []captureCase) {
	exceptions := map[string]outcome{
		"GraphLaunch": forbidden, "MemPrefetchAsync": forbidden,
		"LaunchCooperativeKernel": byVendor(g, captured, outcome{call: errors.ErrUnsupported}, captured),
	}
	for _, name := range slices.Sorted(maps.Keys(streamWork)) {
		cases = append(cases, captureCase{name, cmp.Or(exceptions[name], captured), streamWork[name]})
	}
	return cases
}

// plainly is work that needs no preparing.
func plainly(call func(r rig) error) work {
	return func(r rig, _ gpu.Stream) func() error { return func() error { return call(r) } }
}

// elsewhere is work for another goroutine.
func elsewhere(call func(r rig) error) work {
	return plainly(func(r rig) error {
		result := make(chan error)
		go func() { result <- call(r) }()
		return <-result
	})
}

func allocate(r rig) error {
	p, err := r.MemAlloc(8)
	r.t.Cleanup(func() { expect.NoError(r.t, r.MemFree(p)) })
	return err
}

// fork puts work on another stream, after the rig's.
func fork(join bool) work {
	return func(r rig, s gpu.Stream) func() error {
		other := r.newStream(gpu.StreamNonBlocking)
		return func() error {
			err := errors.Join(r.StreamWaitEvent(other, r.recorded(s), 0), r.MemsetD8Async(r.block, 7, 1, other))
			if join {
				return errors.Join(err, r.StreamWaitEvent(s, r.recorded(other), 0))
			}
			r.t.Cleanup(func() { expect.NoError(r.t, yields(gpu.StreamCaptureStatusNone)(r.StreamIsCapturing(other))) })
			return err
		}
	}
}

var callsInCapture = []captureCase{
	{"nothing", harmless, plainly(func(rig) error { return nil })},
	{"empty copies", harmless, plainly(emptyCopies)},
	{"empty memsets", harmless, plainly(emptyMemsets)},
	{"a fork and a join", captured, fork(true)},
	{"a fork alone", outcome{end: gpu.ErrorStreamCaptureUnjoined}, fork(false)},
	{"a box between two memsets", captured, plainly(func(r rig) error {
		return errors.Join(r.MemsetD32Async(r.block+8, 0x0107, 1, r.stream), r.Memcpy3DAsync(&gpu.Memcpy3D{
			SrcMemoryType: gpu.MemorytypeDevice, SrcDevice: r.block, SrcXInBytes: 8, SrcPitch: 16, SrcHeight: 2,
			DstMemoryType: gpu.MemorytypeDevice, DstDevice: r.block, DstPitch: 32, DstHeight: 2, WidthInBytes: 4, Height: 2, Depth: 1,
		}, r.stream), r.MemsetD8Async(r.block+1, 0, 1, r.stream))
	})},
	{"a second beginning", outcome{call: gpu.ErrorIllegalState}, plainly(func(r rig) error {
		return r.StreamBeginCapture(r.stream, gpu.StreamCaptureModeThreadLocal)
	})},
	{"a null kernel", outcome{call: gpu.ErrorInvalidHandle}, plainly(func(r rig) error { return r.LaunchKernel(0, 1, 1, 1, 1, 1, 1, 0, r.stream, nil) })},
	{"StreamSynchronize", forbidden, plainly(func(r rig) error { return r.StreamSynchronize(r.stream) })},
	{"StreamQuery", forbidden, plainly(func(r rig) error { return r.StreamQuery(r.stream) })},
	{"CtxSynchronize", forbidden, plainly(rig.CtxSynchronize)},
	{"CtxSynchronize elsewhere", forbidden, elsewhere(rig.CtxSynchronize)},
	{"MemAlloc", forbidden, plainly(allocate)},
	{"MemAlloc elsewhere", harmless, elsewhere(allocate)},
	{"StreamDestroy of another", harmless, func(r rig, _ gpu.Stream) func() error {
		other := expect.Value(r.StreamCreate(gpu.StreamDefault))
		return func() error { return r.StreamDestroy(other) }
	}},
	{"work on stream 0", harmless, plainly(func(r rig) error { return r.MemsetD8Async(r.block+8, 1, 1, 0) })},
	{"EventQuery", outcome{call: gpu.ErrorCapturedEvent, end: gpu.ErrorStreamCaptureInvalidated}, plainly(func(r rig) error {
		return r.EventQuery(r.recorded(r.stream))
	})},
}

// differencesInCapture has the manual's list of how captures differ.
func differencesInCapture(g *gpu.Lib) []captureCase {
	copyAtOnce := func(r rig) error { return r.MemcpyHtoD(r.block+8, []byte{1}) }
	waitForEarlier := func(flags gpu.EventWaitFlags) work {
		return func(r rig, s gpu.Stream) func() error {
			event := r.recorded(r.newStream(gpu.StreamNonBlocking))
			return func() error { return r.StreamWaitEvent(s, event, flags) }
		}
	}
	isolation := outcome{call: gpu.ErrorStreamCaptureIsolation, end: gpu.ErrorStreamCaptureInvalidated}
	external := harmless
	if version := g.Info().Version; g.Vendor() == gpu.HIP && version.Major == 6 && version.Minor < 4 {
		external.call = errors.ErrUnsupported
	}
	return []captureCase{
		{"a synchronous copy", byVendor(g, harmless, implicit, implicit), plainly(copyAtOnce)},
		{"a synchronous copy elsewhere", byVendor(g, harmless, implicit, implicit), elsewhere(copyAtOnce)},
		{"an external wait", external, waitForEarlier(gpu.EventWaitExternal)},
		{"a wait for an event from before", byVendor(g, isolation, harmless, harmless), waitForEarlier(0)},
		{"StreamSynchronize of stream 0", byVendor(g, forbidden, harmless, harmless), plainly(func(r rig) error { return r.StreamSynchronize(0) })},
	}
}
