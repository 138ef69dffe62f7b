package kernel

import (
	"errors"
	"fmt"

	"github.com/symgen/symgen/generated/cuda"
	"github.com/symgen/symgen/generated/gpu"
)

// GPU returns the driver that uses g and its vendor's compiler.
func GPU(g *gpu.Lib) Driver {
	if cu := g.CUDA(); cu != nil {
		return &gpuDriver{CUDA(cu), g}
	}
	return &gpuDriver{HIP(g.HIP()), g}
}

// gpuDriver leaves to the vendor's own driver only what package gpu lacks.
type gpuDriver struct {
	Driver
	g *gpu.Lib
}

func (d *gpuDriver) compile(p *Program, options []string) ([]byte, error) {
	image, err := d.Driver.compile(p, options)
	return image, withGPUStatus(err)
}

func (d *gpuDriver) load(image []byte) (uintptr, error) {
	if d.g.Vendor() == gpu.CUDA {
		module, err := d.Driver.load(image) // Its error has the log of the driver's compiler.
		return module, withGPUStatus(err)
	}
	module, err := d.g.ModuleLoadData(image)
	return uintptr(module), err
}

func (d *gpuDriver) unload(module uintptr) error { return d.g.ModuleUnload(gpu.Module(module)) }

func (d *gpuDriver) function(module uintptr, name string) (uintptr, error) {
	f, err := d.g.ModuleGetFunction(gpu.Module(module), name)
	return uintptr(f), err
}

func (d *gpuDriver) launch(a *Args) error {
	if a.hasCluster() {
		return withGPUStatus(d.Driver.launch(a))
	}
	f, grid, block := gpu.Function(a.function.handle), a.grid, a.block
	return d.g.LaunchKernel(f, grid.x, grid.y, grid.z, block.x, block.y, block.z, a.shared, a.stream, &a.packed)
}

// withGPUStatus lets errors.Is find package gpu's status, which has CUDA's number, in an error of CUDA's.
func withGPUStatus(err error) error {
	if status, ok := errors.AsType[cuda.Result](err); ok {
		return fmt.Errorf("%w%.0w", err, gpu.Result(status))
	}
	return err
}
