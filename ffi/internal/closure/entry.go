package closure

import (
	"errors"
	"math"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/symgen/symgen/ffi/internal/dl"
)

// maxEntries stays under the 2,000 entry points that a process can have, leaving some to the rest of the program.
const maxEntries = 1800

var errNoEntries = errors.New("ffi: too many callbacks without user data: all entry points are taken, and a released one serves only its own signature")

// Shape is how C calls a callback.
type Shape struct {
	// Words counts the integer registers and stack words.
	Words int
	// Floats says that the floating-point registers are used.
	Floats bool
	// Data is the word with the user data, counted from 1, or 0 if there is none.
	Data int
}

// entry is an address that C can call. It finds its closure by the user data, or else by its owner.
type entry struct {
	address uintptr
	shape   Shape
	owner   atomic.Uintptr
}

var entries struct {
	sync.Mutex
	made int
	// idle holds, for each shape, the one shared entry if it has user data, and else those that have no owner.
	idle map[Shape][]*entry
}

func acquire(shape Shape, id uintptr) (*entry, error) {
	entries.Lock()
	defer entries.Unlock()
	idle := entries.idle[shape]
	if len(idle) == 0 {
		if shape.Data == 0 && entries.made >= maxEntries {
			return nil, errNoEntries
		}
		if entries.idle == nil {
			entries.idle = map[Shape][]*entry{}
		}
		entries.made++
		idle = []*entry{newEntry(shape)}
	}
	e := idle[0]
	if shape.Data == 0 {
		idle = idle[1:]
		e.owner.Store(id)
	}
	entries.idle[shape] = idle
	return e, nil
}

func (e *entry) release() {
	if e.shape.Data == 0 {
		entries.Lock()
		defer entries.Unlock()
		entries.idle[e.shape] = append(entries.idle[e.shape], e)
	}
}

func newEntry(shape Shape) *entry {
	word := []reflect.Type{reflect.TypeFor[uintptr]()}
	params := slices.Repeat(word, shape.Words)
	if shape.Floats {
		params = append(params, slices.Repeat([]reflect.Type{reflect.TypeFor[float64]()}, len(Call{}.Floats))...)
	}
	e := &entry{shape: shape}
	e.address = dl.NewCallback(reflect.MakeFunc(reflect.FuncOf(params, word, false), e.enter).Interface())
	return e
}

func (e *entry) enter(args []reflect.Value) []reflect.Value {
	call := &Call{Words: make([]uintptr, e.shape.Words)}
	for i := range call.Words {
		call.Words[i] = uintptr(args[i].Uint())
	}
	for i, arg := range args[e.shape.Words:] {
		call.Floats[i] = uintptr(math.Float64bits(arg.Float()))
	}
	id := e.owner.Load()
	if e.shape.Data != 0 {
		id = call.Words[e.shape.Data-1]
	}
	return []reflect.Value{reflect.ValueOf(run(id, call))}
}
