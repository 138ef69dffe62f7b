#pragma once
#include "real.h"

namespace shapes {
// Its second field is aligned to 16 bytes.
struct line {
    REAL slope;
    float4 offsets;
    __device__ float at(int x) const { return slope * x + offsets.w; }
};
}
