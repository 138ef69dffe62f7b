/* The twins of portable.cu and of examples/saxpy, for the stand-in driver. */
#include "kfd.h"

TWIN(plot) {
    const struct { float slope; _Alignas(16) float offsets[4]; uint64_t y; } *args = dispatch->args;
    float *y = reach(dispatch->gpu, args->y);
    for (uint32_t x = 0; x < dispatch->packet->grid_size_x; x++) y[x] = args->slope * x + args->offsets[3];
}

TWIN(mix) {
    const struct { _Bool twice; int8_t s; _Float16 h; double d; size_t n; uint64_t in, out; } *args = dispatch->args;
    double sum = (double)args->h + args->d + args->n + *(uint32_t *)reach(dispatch->gpu, args->in);
    *(double *)reach(dispatch->gpu, args->out) = (args->twice ? 2 : 1) * args->s * sum;
}

TWIN(count) {
    const struct { uint64_t counter; uint32_t step; } *args = dispatch->args;
    __atomic_add_fetch((uint32_t *)reach(dispatch->gpu, args->counter), args->step * dispatch->packet->grid_size_x, __ATOMIC_SEQ_CST);
}

TWIN(saxpy) {
    const struct { int n; float a; uint64_t x, y; } *args = dispatch->args;
    float *x = reach(dispatch->gpu, args->x), *y = reach(dispatch->gpu, args->y);
    for (int i = 0; i < args->n && i < dispatch->packet->grid_size_x; i++) y[i] += args->a * x[i];
}
