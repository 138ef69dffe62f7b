// This program calls the packages that symgen makes of table.h.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/symgen/symgen/ffi"

	"example.com/user/gpu/cuda"
	"example.com/user/gpu/nccl"
)

func main() {
	cu, err := cuda.Load(ffi.WithPath(os.Args[1]))
	if err != nil {
		fmt.Println(err)
		return
	}
	nc, err := nccl.Load(ffi.WithPath(os.Args[1]))
	if err != nil {
		fmt.Println(err)
		return
	}
	address, err := cu.MemAlloc(0x20)
	fmt.Printf("%s %#x %v %v %v\n", cu.Info().Backend, uint64(address), err, errors.Is(cu.Init(1), cuda.ErrorInvalidValue), nc.Info().Version)
}
