// The kernels of kernels.ptx, for HIP.
__device__ unsigned answer = 42;

extern "C" __global__ void shape(unsigned *out, unsigned tag) {
    // The eighth word of the dispatch's packet is its shared bytes.
    unsigned shared = ((const unsigned *)__builtin_amdgcn_dispatch_ptr())[7];
    unsigned values[] = {gridDim.x, gridDim.y, gridDim.z, blockDim.x, blockDim.y, blockDim.z, shared, tag};
    for (int i = 0; i < 8; i++) out[i] = values[i];
}

extern "C" __global__ void __launch_bounds__(256) scale(unsigned *out, const unsigned *in, unsigned factor) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i] * factor;
}
