package main

import (
	"errors"
	"fmt"
	"math"
	"unsafe"

	"faults"

	"github.com/symgen/symgen/ffi"
)

// These compile only if the constants have their types.
var (
	_ = [1]faults.Handle{faults.Second}
	_ = [1]faults.Port{faults.Wrapped}
	_ = [1]ffi.Ptr{faults.End}
	_ = [1]int{}[faults.Undefined-math.MinInt32]
)

// faultsScenario uses the package as a person would.
func faultsScenario(lib *faults.Lib) error {
	return errors.Join(bitFieldBytes(), tableFromGo(lib), tableFromC(lib))
}

func bitFieldBytes() error {
	n := faults.Nibbles{C: 0x0403}
	n.SetA(1)
	n.SetB(2)
	if got, want := fmt.Sprintf("%x", *(*[4]byte)(unsafe.Pointer(&n))), "21000304"; got != want {
		return fmt.Errorf("the nibbles' bytes are %s, not %s", got, want)
	}
	return nil
}

func tableFromGo(lib *faults.Lib) error {
	const provider = faults.Provider(1)
	var destroyed []faults.Provider
	var outcome error
	destroy, first, err1 := faults.NewProviderTableDestroyFunc(func(p faults.Provider) { destroyed = append(destroyed, p) })
	place, second, err2 := faults.NewProviderTablePlaceFunc(func(_ faults.Provider, rank, count *int32) error {
		*rank, *count = 3, 8
		return nil
	})
	exchange, third, err3 := faults.NewProviderTableExchangeFunc(func(_ faults.Provider, id faults.Span) error {
		bytes := unsafe.Slice(id.Data, id.Length)
		bytes[0], bytes[len(bytes)-1] = 20, byte(len(bytes))
		return outcome
	})
	if err := errors.Join(err1, err2, err3); err != nil {
		return err
	}
	defer first.Release()
	defer second.Release()
	defer third.Release()
	table := faults.ProviderTable{Destroy: destroy, Place: place, Exchange: exchange}
	for _, outcome = range []error{nil, faults.Broken} {
		var sum int32
		if err := lib.Raw().UseProvider(&table, provider, &sum); !errors.Is(err, outcome) || sum != 3008+20+128 {
			return fmt.Errorf("a table that returns %v gave %d, %w", outcome, sum, err)
		}
	}
	if fmt.Sprint(destroyed) != "[1 1]" {
		return fmt.Errorf("destroy got %v", destroyed)
	}
	return nil
}

func tableFromC(lib *faults.Lib) error {
	var table faults.DirtyTable
	if err := table.Ok.Call(); !errors.Is(err, ffi.ErrArgument) {
		return fmt.Errorf("calling NULL gave %w", err)
	}
	lib.Raw().GetDirtyTable(&table)
	got := fmt.Sprint(table.No.Call(), table.Small.Call(), table.Negative.Call(), table.Ok.Call())
	if want := "false 7 -2 <nil>"; got != want {
		return fmt.Errorf("narrow results are %s, not %s", got, want)
	}
	if got, want := table.Sum.Call(-1, 200, -300, 60000, true), int32(-1+200-300+60000+1); got != want {
		return fmt.Errorf("narrow arguments add up to %d, not %d", got, want)
	}
	return nil
}
