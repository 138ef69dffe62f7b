package kernel

import "strings"

// A run-time compiler has no standard library, and has built in much of what its vendor's headers declare. These files take
// the place of the headers that kernels usually include, so that a source for nvcc or hipcc compiles unchanged.

// integers has the types that hiprtc 6 and libcu++ give these names, since a typedef can be repeated only alike.
const integers = `#ifndef SYMGEN_INTEGERS
#define SYMGEN_INTEGERS
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long long int64_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef unsigned int uint32_t;
typedef unsigned long long uint64_t;
typedef int64_t intptr_t;
typedef uint64_t uintptr_t;
namespace std {
using ::int8_t; using ::int16_t; using ::int32_t; using ::int64_t; using ::intptr_t;
using ::uint8_t; using ::uint16_t; using ::uint32_t; using ::uint64_t; using ::uintptr_t;
}
#define INT32_MIN (-2147483647 - 1)
#define INT32_MAX 2147483647
#define UINT32_MAX 4294967295U
#define INT64_MIN (-9223372036854775807LL - 1)
#define INT64_MAX 9223372036854775807LL
#define UINT64_MAX 18446744073709551615ULL
#endif
`

const floats = `#ifndef FLT_MAX
#define FLT_EPSILON 1.1920928955078125e-7F
#define FLT_MIN 1.1754943508222875e-38F
#define FLT_MAX 3.4028234663852886e38F
#define DBL_EPSILON 2.220446049250313e-16
#define DBL_MIN 2.2250738585072014e-308
#define DBL_MAX 1.7976931348623157e308
#endif
`

const mathConstants = `#ifndef INFINITY
#define INFINITY __int_as_float(0x7f800000)
#endif
#ifndef NAN
#define NAN __int_as_float(0x7fc00000)
#endif
#ifndef M_PI
#define M_E 2.718281828459045
#define M_LOG2E 1.4426950408889634
#define M_LOG10E 0.4342944819032518
#define M_LN2 0.6931471805599453
#define M_LN10 2.302585092994046
#define M_PI 3.141592653589793
#define M_PI_2 1.5707963267948966
#define M_PI_4 0.7853981633974483
#define M_1_PI 0.3183098861837907
#define M_2_PI 0.6366197723675814
#define M_2_SQRTPI 1.1283791670955126
#define M_SQRT2 1.4142135623730951
#define M_SQRT1_2 0.7071067811865476
#endif
`

const sizes = "namespace std { using ::size_t; using ::ptrdiff_t; }\n"

// named returns a file with that text for each of the names.
func named(names, text string) (files []File) {
	for name := range strings.FieldsSeq(names) {
		files = append(files, File{name, text})
	}
	return files
}

func standardHeaders() []File {
	files := named("stddef.h stdlib.h cstdlib stdio.h cstdio assert.h cassert hip/hip_runtime.h", "\n")
	files = append(files, named("stdint.h cstdint", integers)...)
	files = append(files, named("float.h cfloat", floats)...)
	files = append(files, named("math.h cmath", mathConstants)...)
	return append(files, File{"cstddef", sizes})
}

func nvrtcHeaders(hasToolkit bool) []File {
	files := append(standardHeaders(), File{"hip/hip_fp16.h", "#include <cuda_fp16.h>\n"})
	if hasToolkit {
		return files
	}
	return append(files, named("cuda_runtime.h device_launch_parameters.h", "\n")...)
}

func hiprtcHeaders() []File {
	return append(standardHeaders(), named("cuda.h cuda_runtime.h device_launch_parameters.h cuda_fp16.h hip/hip_fp16.h", "\n")...)
}
