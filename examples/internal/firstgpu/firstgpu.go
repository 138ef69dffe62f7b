// Package firstgpu is the start that examples share.
package firstgpu

import (
	"log"

	"github.com/symgen/symgen/generated/cuda"
	"github.com/symgen/symgen/generated/gpu"
)

// Run calls example with the driver on the first NVIDIA GPU, and ends the program with one line if anything fails.
func Run(name string, example func(*cuda.Lib) error) {
	log.SetFlags(0)
	log.SetPrefix(name + ": ")
	g, err := gpu.Load()
	if err != nil || g.CUDA() == nil {
		log.Fatal("no NVIDIA GPU: examples/gpuinfo tells why")
	}
	onDevice, err := g.OnDevice(0)
	if err == nil {
		err = example(g.CUDA().With(onDevice))
	}
	if err != nil {
		log.Fatal(err)
	}
}
