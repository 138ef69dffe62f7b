// Kernels for either vendor. twins.c has their twins for the stand-in driver.
#include <cuda_fp16.h>
#include <stdint.h>

#include "shapes/line.h"

#ifdef BROKEN
#include "shapes/../shapes/real.h"
__device__ int broken = undeclared;
#endif

enum class sign : int8_t { minus = -1, plus = 1 };

extern "C" {

__global__ void __launch_bounds__(256) plot(shapes::line l, float *__restrict__ y) { y[threadIdx.x] = l.at(threadIdx.x); }

__global__ void mix(bool twice, sign s, half h, double d, size_t n, const void *in, double *out) {
    out[0] = (twice ? 2 : 1) * (int)s * (__half2float(h) + d + n + *(const uint32_t *)in);
}

__global__ void count(uint32_t *counter, uint32_t step) { atomicAdd(counter, step); }
}
