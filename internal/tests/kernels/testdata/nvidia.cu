// Kernels that take what only CUDA has.
#include <cuda.h>
#include <cuda_bf16.h>

extern "C" __global__ void clusterSize(unsigned *blocks) {
#if __CUDA_ARCH__ >= 900
    *blocks = __clusterSizeInBlocks();
#endif
}

extern "C" __global__ void unpack(char tag, const __grid_constant__ CUtensorMap map, __nv_bfloat16 b, unsigned long long *out) {
    out[0] = tag;
    out[1] = map.opaque[15];
    out[2] = __bfloat162float(b);
}
