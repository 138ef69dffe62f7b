package ffi

import (
	"runtime"

	"github.com/symgen/symgen/ffi/abi"
	"github.com/symgen/symgen/ffi/internal/dl"
)

// FlushOutput writes what C has printed to its standard output and still holds back, as it does for a pipe or a file. A Go
// program ends without C's exit, which would do that. Every Lib's Close calls it. It does nothing but on Linux.
func FlushOutput() {
	if runtime.GOOS != "linux" {
		return
	}
	// Flushing all of C's files would wait for any thread that is reading one.
	var process dl.Library
	if fflush, stdout := process.Symbol("fflush"), process.Symbol("stdout"); fflush != 0 && stdout != 0 {
		frame := abi.Frame[[8]uintptr]{Header: abi.Header{Fn: fflush, Count: 1}, Words: [8]uintptr{*At[uintptr](Ptr(stdout))}}
		abi.Call(&frame.Header)
	}
}
