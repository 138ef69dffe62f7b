package kernel

import (
	"errors"

	"github.com/symgen/symgen/generated/cuda"
	"github.com/symgen/symgen/generated/nvrtc"
)

// CUDA returns the driver that uses cu and NVRTC.
func CUDA(cu *cuda.Lib) Driver { return cudaDriver{cu} }

type cudaDriver struct{ cu *cuda.Lib }

func (d cudaDriver) compile(p *Program, options []string) ([]byte, error) {
	device, err := d.cu.CtxGetDevice()
	if err != nil {
		return nil, err
	}
	major, majorErr := d.cu.DeviceGetAttribute(cuda.DeviceAttributeComputeCapabilityMajor, device)
	minor, minorErr := d.cu.DeviceGetAttribute(cuda.DeviceAttributeComputeCapabilityMinor, device)
	rtc, err := nvrtc.Default()
	if err := errors.Join(majorErr, minorErr, err); err != nil {
		return nil, err
	}
	return compileWithNVRTC(rtc, p, 10*major+minor, options)
}

func (d cudaDriver) load(image []byte) (uintptr, error) {
	module, err := d.cu.ModuleLoadDataWithLog(image)
	return uintptr(module), err
}

func (d cudaDriver) unload(module uintptr) error { return d.cu.ModuleUnload(cuda.Module(module)) }

func (d cudaDriver) function(module uintptr, name string) (uintptr, error) {
	f, err := d.cu.ModuleGetFunction(cuda.Module(module), name)
	return uintptr(f), err
}

func (d cudaDriver) paramSizes([]byte) sizer { return d.askSizes }

func (d cudaDriver) askSizes(f *function) (sizes []int, err error) {
	if !d.cu.Has("cuFuncGetParamInfo") {
		return nil, errors.ErrUnsupported
	}
	for {
		_, size, err := d.cu.FuncGetParamInfo(cuda.Function(f.handle), len(sizes))
		if errors.Is(err, cuda.ErrorInvalidValue) { // The index is past the last.
			return sizes, nil
		} else if err != nil {
			return nil, err
		}
		sizes = append(sizes, size)
	}
}

func (d cudaDriver) launch(a *Args) error {
	f, grid, block := cuda.Function(a.function.handle), a.grid, a.block
	if !a.hasCluster() {
		return d.cu.LaunchKernel(f, grid.x, grid.y, grid.z, block.x, block.y, block.z, a.shared, a.stream, &a.packed)
	}
	a.attribute.Id = cuda.LaunchAttributeClusterDimension
	*a.attribute.Value.ClusterDim() = cuda.LaunchAttributeValueClusterDim{X: a.cluster.x, Y: a.cluster.y, Z: a.cluster.z}
	a.config = cuda.LaunchConfig{
		GridDimX: grid.x, GridDimY: grid.y, GridDimZ: grid.z, BlockDimX: block.x, BlockDimY: block.y, BlockDimZ: block.z,
		SharedMemBytes: a.shared, HStream: a.stream, Attrs: &a.attribute, NumAttrs: 1,
	}
	return d.cu.LaunchKernelEx(&a.config, f, &a.packed)
}
