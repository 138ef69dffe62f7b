// Probe loads the libraries that its argument describes, one after the other, and prints what became of each.
package main

import (
	"encoding/json"
	"log"
	"os"
	"runtime"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/ffi/abi"
	"github.com/symgen/symgen/ffi/bridge"
)

type request struct {
	Names, Folders, Paths []string
	// Symbol is a function of a library that is not z.c.
	Symbol string
}

type outcome struct {
	Path, Error string
	Answer      int32
	// Report has a path and a reason for each file.
	Report [][2]string
	// Mapped is the process's memory map, and PATH that variable.
	Mapped, PATH string
}

func enter(fn, a0, a1, a2 uintptr) uintptr {
	frame := abi.Frame[[8]uintptr]{Header: abi.Header{Fn: fn, Count: 3}, Words: [8]uintptr{a0, a1, a2}}
	return uintptr(abi.Call(&frame.Header))
}

func load(r request) (o outcome) {
	spec := &bridge.Spec{
		Package: "z", Backend: "purego", Enter: enter, Targets: []string{runtime.GOOS + "/" + runtime.GOARCH},
		Linux: r.Names, Windows: r.Names, Folders: r.Folders,
		Symbols: []bridge.Symbol{{Name: r.Symbol, Required: true}},
	}
	if r.Symbol == "" {
		spec.Symbols[0].Name = "z_answer"
		spec.Version = bridge.VersionSpec{Function: "z_version", Oldest: ffi.Version{Major: 2}}
	}
	handle, err := bridge.Load(spec, []ffi.Option{ffi.WithPath(r.Paths...), ffi.WithReport(func(path string, err error) {
		reason := "taken"
		if err != nil {
			reason = err.Error()
		}
		o.Report = append(o.Report, [2]string{path, reason})
	})})
	if err != nil {
		o.Error = err.Error()
	} else if o.Path = handle.Info().Path; r.Symbol == "" {
		o.Answer = int32(enter(handle.Address(0), 0, 0, 0))
	}
	mapped, _ := os.ReadFile("/proc/self/maps")
	o.Mapped, o.PATH = string(mapped), os.Getenv("PATH")
	return o
}

func main() {
	var requests []request
	if err := json.Unmarshal([]byte(os.Args[1]), &requests); err != nil {
		log.Fatal(err)
	}
	var outcomes []outcome
	for _, r := range requests {
		outcomes = append(outcomes, load(r))
	}
	if err := json.NewEncoder(os.Stdout).Encode(outcomes); err != nil {
		log.Fatal(err)
	}
}
