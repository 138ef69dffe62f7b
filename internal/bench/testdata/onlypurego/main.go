// Onlypurego is the least that a program needs to call a library without cgo.
package main

import "github.com/ebitengine/purego"

func main() {
	library, err := purego.Dlopen("libcuda.so.1", purego.RTLD_LAZY)
	if err != nil {
		panic(err)
	}
	var initialize func(flags uint32) int32
	purego.RegisterLibFunc(&initialize, library, "cuInit")
	println(initialize(0))
}
