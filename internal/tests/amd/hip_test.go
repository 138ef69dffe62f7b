//go:build linux

package amd

import (
	"errors"
	"maps"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/hip"
	"github.com/symgen/symgen/internal/tests/support/expect"
)

func testHIP(t *testing.T) {
	t.Run("Hdp attributes", func(t *testing.T) {
		h := expect.Value(hip.Default())
		expect.Error(t, expect.ErrorOf(h.DeviceGetAttribute(hip.DeviceAttributeHdpMemFlushCntl, 0)), ffi.ErrArgument, "GetDeviceProperties")
		expect.Error(t, expect.ErrorOf(h.DeviceGetAttribute(hip.DeviceAttributeHdpRegFlushCntl, 0)), ffi.ErrArgument, "GetDeviceProperties")
		expect.Equal(t, expect.Value(h.DeviceGetAttribute(hip.DeviceAttributeMaxThreadsPerBlock, 0)), 1024)
	})
	t.Run("every asynchronous call is listed", everyCallIsListed)
	for _, name := range slices.Sorted(maps.Keys(lenders)) {
		t.Run(name, func(t *testing.T) {
			if h := expect.Value(hip.Default()); cannotLend(h, name) != "" {
				t.Skipf("HIP %v: %s", h.Info().Version, cannotLend(h, name))
			}
			checkLetsGo(t, lenders[name])
		})
	}
}

// hipRig has a stream, a kernel, a word of device memory, and pinned memory that starts with 7.
type hipRig struct {
	*hip.Lib
	page   *page
	stream hip.Stream
	image  []byte
	store  hip.Function
	word   hip.DevicePtr
	seven  ffi.HostMemory
	// graph is launched once the page is unreadable, and then runs after that, if it is set.
	graph hip.Graph
	then  func() error
}

// lender places a call's inputs in the rig's page, and returns the call. Its work must get 7 into the rig's word.
type lender func(r *hipRig) func() error

// checkLetsGo makes a call while its stream is held up, and lets the work go on only when the inputs are unreadable.
func checkLetsGo(t *testing.T, prepare lender) {
	h := expect.Value(hip.Default())
	properties := expect.Value(h.GetDeviceProperties(0))
	r := &hipRig{
		Lib: h, page: newPage(t), stream: expect.Value(h.StreamCreateWithFlags(hip.StreamNonBlocking)), image: compile(t, ffi.Text(properties.GcnArchName[:])),
		word: expect.Value(h.Malloc(4)), seven: expect.Value(h.HostMalloc(8, 0)), graph: expect.Value(h.GraphCreate(0)),
	}
	module := expect.Value(h.ModuleLoadData(r.image))
	r.store = expect.Value(h.ModuleGetFunction(module, "store"))
	copy(ffi.View[uint32](r.seven), []uint32{7, 0})
	expect.NoError(t, errors.Join(h.MemsetD32(r.word, 0, 1), h.DeviceSynchronize()))
	call := prepare(r)

	held, released := make(chan struct{}), make(chan struct{})
	expect.NoError(t, h.StreamAddCallback(r.stream, func(hip.Stream, hip.Error) {
		close(held)
		<-released
	}, 0))
	<-held
	err := r.page.lend(call)
	runtime.GC() // A copy that the method has made must last too.
	close(released)
	expect.NoError(t, err)

	executable := expect.Value(h.GraphInstantiateWithFlags(r.graph, 0))
	expect.NoError(t, h.GraphLaunch(executable, r.stream))
	if r.then != nil {
		expect.NoError(t, r.then())
	}
	// Without direct dispatch, HIP 7.2 can finish a copy to unpinned memory too late, and one between peers out of order.
	got := r.seven.Slice(4, 8)
	expect.NoError(t, errors.Join(h.DeviceSynchronize(), h.MemcpyDtoHAsync(got, r.word, r.stream), h.StreamSynchronize(r.stream)))
	expect.Equal(t, ffi.View[uint32](got)[0], 7)
	expect.NoError(t, errors.Join(
		h.GraphExecDestroy(executable), h.GraphDestroy(r.graph), h.ModuleUnload(module), h.Free(r.word), h.HostFree(r.seven), h.StreamDestroy(r.stream)))
}

// everyCallIsListed finds the Go-style methods that take both a stream, or a launch, and a pointer to Go's memory.
func everyCallIsListed(t *testing.T) {
	found := 0
	for method := range reflect.TypeFor[*hip.Lib]().Methods() {
		params := slices.Collect(method.Type.Ins())[1:]
		lends := slices.ContainsFunc(params, func(p reflect.Type) bool { return p.Kind() == reflect.Pointer || p.Kind() == reflect.Slice })
		if !lends || !slices.Contains(params, reflect.TypeFor[hip.Stream]()) && !strings.Contains(method.Name, "Launch") {
			continue
		}
		found++
		// The Spt form of a function only picks another default stream.
		if name := strings.TrimSuffix(method.Name, "Spt"); lenders[name] == nil && notLent[name] == "" {
			t.Errorf("no test shows that %s lets go of its inputs", name)
		}
	}
	if found < len(notLent) {
		t.Errorf("only %d methods were found", found)
	}
}
