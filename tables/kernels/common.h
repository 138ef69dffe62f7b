/* What both compilers have built in, as C. A test has the real ones confirm each size and alignment. */
#define __cplusplus 201703L
#define bool _Bool
#define true 1
#define false 0
#define alignof _Alignof
#define alignas(n) __attribute__((aligned(n)))
#define __align__(n) __attribute__((aligned(n)))

#define __global__ __global__
#define __device__
#define __host__
#define __forceinline__ inline
#define __grid_constant__
#define __launch_bounds__(...)
#define __cluster_dims__(...)
#define __maxnreg__(...)

#define SYMGEN_VECTORS(name, T) \
    typedef struct { T x; } name##1; \
    typedef struct __align__(2 * sizeof(T)) { T x, y; } name##2; \
    typedef struct { T x, y, z; } name##3; \
    typedef struct __align__(4 * sizeof(T) < SYMGEN_WIDEST ? 4 * sizeof(T) : SYMGEN_WIDEST) { T x, y, z, w; } name##4;

SYMGEN_VECTORS(char, signed char)
SYMGEN_VECTORS(uchar, unsigned char)
SYMGEN_VECTORS(short, short)
SYMGEN_VECTORS(ushort, unsigned short)
SYMGEN_VECTORS(int, int)
SYMGEN_VECTORS(uint, unsigned int)
SYMGEN_VECTORS(long, long)
SYMGEN_VECTORS(ulong, unsigned long)
SYMGEN_VECTORS(longlong, long long)
SYMGEN_VECTORS(ulonglong, unsigned long long)
SYMGEN_VECTORS(float, float)
SYMGEN_VECTORS(double, double)
typedef struct { unsigned int x, y, z; } dim3;

typedef unsigned short __half;
typedef __half half;
typedef struct __align__(4) { __half x, y; } half2;
typedef half2 __half2;

typedef unsigned int uint;
typedef unsigned short ushort;
