// Gpuinfo reports each GPU library that it finds, with its version, missing symbols and devices, or why it finds none.
package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/cuda"
	"github.com/symgen/symgen/generated/cudart"
	"github.com/symgen/symgen/generated/hip"
	"github.com/symgen/symgen/generated/hiprtc"
	"github.com/symgen/symgen/generated/hsa"
	"github.com/symgen/symgen/generated/nccl"
	"github.com/symgen/symgen/generated/nvrtc"
)

func main() {
	report("cuda", cuda.Default, listDevices)
	report("nvrtc", nvrtc.Default, nil)
	report("nccl", nccl.Default, nil)
	report("hip", hip.Default, listDevices)
	report("hiprtc", hiprtc.Default, nil)
	report("hsa", hsa.Default, listAgents)
	// A process gets one libstdc++. This may take the system's, which can be too old for a library from conda.
	report("cudart", cudart.Default, nil)
}

type library interface {
	Info() ffi.Info
	Missing() []string
}

func report[Lib library](name string, load func() (Lib, error), details func(Lib) error) {
	lib, err := load()
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Printf("%s: %s\n", name, lib.Info().Path)
	if version := lib.Info().Version; version != (ffi.Version{}) {
		fmt.Println("  version", version)
	}
	if missing := lib.Missing(); len(missing) > 0 {
		fmt.Printf("  lacks %d symbols: %s\n", len(missing), strings.Join(missing, " "))
	}
	if details != nil {
		if err := details(lib); err != nil {
			fmt.Println("  no devices:", err)
		}
	}
}

// driver is what CUDA and HIP have alike.
type driver[Device any] interface {
	Init(flags uint32) error
	DeviceGet(ordinal int) (Device, error)
	DeviceGetName(Device) (string, error)
	DeviceTotalMem(Device) (int, error)
}

func listDevices[Lib driver[Device], Device any](lib Lib) error {
	if err := lib.Init(0); err != nil {
		return err
	}
	for ordinal := 0; ; ordinal++ {
		device, err := lib.DeviceGet(ordinal)
		if ordinal > 0 && (errors.Is(err, cuda.ErrorInvalidDevice) || errors.Is(err, hip.ErrorInvalidDevice)) {
			return nil
		}
		name, nameErr := lib.DeviceGetName(device)
		memory, memoryErr := lib.DeviceTotalMem(device)
		if err := errors.Join(err, nameErr, memoryErr); err != nil {
			return err
		}
		fmt.Printf("  device %d: %s, %d MiB\n", ordinal, name, memory>>20)
	}
}

func listAgents(h *hsa.Lib) error {
	if err := h.Init(); err != nil {
		return err
	}
	// The system must support it, and the runtime have the function. An old runtime does not know the attribute.
	supported, err := h.SystemGetInfoAmdDmabufSupported()
	fmt.Println("  DMA-BUF export:", err == nil && supported && h.Has("hsa_amd_portable_export_dmabuf"))
	err = h.IterateAgents(func(agent hsa.Agent) error {
		name, nameErr := h.AgentGetInfoName(agent)
		kind, kindErr := h.AgentGetInfoDevice(agent)
		fmt.Printf("  agent: %s, %s\n", name, kind)
		return errors.Join(nameErr, kindErr)
	})
	return errors.Join(err, h.ShutDown())
}
