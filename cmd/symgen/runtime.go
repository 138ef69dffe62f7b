//go:build symgen_never

package main

// No build has this file, but "go get -tool" follows imports under any tag. It thus records the modules that generated
// code needs too, and the first package that symgen writes builds at once.
import (
	_ "github.com/symgen/symgen/ffi/abi"
	_ "github.com/symgen/symgen/ffi/bridge"
)
