__device__ unsigned answer = 42;

extern "C" __global__ void store(unsigned *out, unsigned value) { *out = value; }

// append adds value to a list whose first word is its length. It is right only if kernels run one at a time.
extern "C" __global__ void append(unsigned *list, unsigned value) { list[++list[0]] = value; }

struct alignas(16) wide { unsigned first, middle[2], last; };

// mixed writes its arguments, whose sizes and alignments all differ, and then how it was launched.
extern "C" __global__ void mixed(unsigned char a, unsigned *out, unsigned short b, wide c, float d, double e) {
    extern __shared__ unsigned dynamic[];
    __shared__ unsigned fixed[4];
    if (threadIdx.x + threadIdx.y + threadIdx.z != 0) return;
    *(volatile unsigned *)dynamic = *(volatile unsigned *)fixed = 0;
    // The eighth word of the dispatch's packet is its shared bytes.
    unsigned shared = ((const unsigned *)__builtin_amdgcn_dispatch_ptr())[7];
    unsigned values[] = {a, b, c.first, c.last, unsigned(d), unsigned(e), gridDim.x, gridDim.y, gridDim.z, blockDim.x, blockDim.y, blockDim.z, shared};
    for (int i = 0; i < 13; i++) out[i] = values[i];
}

extern "C" __global__ void __launch_bounds__(64) nothing() {}
extern "C" __global__ void traps() { __builtin_trap(); }
extern "C" __global__ void prints() { printf("hello\n"); }

__device__ __noinline__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
extern "C" __global__ void recurses(int *n) { *n = fibonacci(*n); }
