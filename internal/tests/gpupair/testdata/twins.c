/* The twins of kernels.hip, for the stand-in driver. */
#include "kfd.h"

TWIN(shape) {
    const struct { uint64_t out; uint32_t tag; struct hidden_args hidden; } *args = dispatch->args;
    uint32_t *out = reach(dispatch->gpu, args->out);
    for (int i = 0; i < 3; i++) {
        out[i] = args->hidden.blocks[i];
        out[3 + i] = args->hidden.threads[i];
    }
    out[6] = dispatch->packet->group_segment_size;
    out[7] = args->tag;
}

TWIN(scale) {
    const struct { uint64_t out, in; uint32_t factor; } *args = dispatch->args;
    uint32_t *out = reach(dispatch->gpu, args->out), *in = reach(dispatch->gpu, args->in);
    for (uint32_t i = 0; i < dispatch->packet->grid_size_x; i++) out[i] = in[i] * args->factor;
}
