/* The twins of kernels.hip and of the example hsadispatch, for the stand-in driver. */
#include <string.h>

#include "kfd.h"

struct address_and_value { uint64_t address; uint32_t value; };

TWIN(store) {
    const struct address_and_value *args = dispatch->args;
    *(uint32_t *)reach(dispatch->gpu, args->address) = args->value;
}

TWIN(append) {
    const struct address_and_value *args = dispatch->args;
    uint32_t *list = reach(dispatch->gpu, args->address);
    list[++list[0]] = args->value;
}

TWIN(mixed) {
    const struct { uint8_t a; uint64_t out; uint16_t b; _Alignas(16) uint32_t c[4]; float d; double e; struct hidden_args hidden; } *args = dispatch->args;
    const uint32_t *blocks = args->hidden.blocks;
    const uint16_t *threads = args->hidden.threads;
    uint32_t values[] = {
        args->a, args->b, args->c[0], args->c[3], args->d, args->e,
        blocks[0], blocks[1], blocks[2], threads[0], threads[1], threads[2], dispatch->packet->group_segment_size,
    };
    if (dispatch->packet->grid_size_y != blocks[1] * threads[1] || dispatch->packet->workgroup_size_z != threads[2])
        fail("the packet and the hidden arguments disagree");
    memcpy(reach(dispatch->gpu, args->out), values, sizeof values);
}

TWIN(nothing) {}
TWIN(traps) { trap(dispatch); }

TWIN(plot) {
    const struct { float slope; uint64_t y; } *args = dispatch->args;
    float *y = reach(dispatch->gpu, args->y);
    for (uint32_t i = 0; i < dispatch->packet->grid_size_x; i++) y[i] = args->slope * i;
}
