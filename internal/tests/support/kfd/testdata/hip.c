/* Twins of the kernels with which HIP itself copies and fills. */
#include <string.h>

#include "kfd.h"

TWIN(__amd_rocclr_copyBuffer) {
    const struct { uint64_t from, to, size; } *args = dispatch->args;
    memmove(reach(dispatch->gpu, args->to), reach(dispatch->gpu, args->from), args->size);
}

/* All of these count elements. */
struct box { uint64_t row, slice, start, unused; };
struct copy_box_args {
    uint64_t from, to;
    _Alignas(32) struct box from_box;
    struct box to_box;
    uint64_t width, height, depth, element_size;
};

static void copy_box(int gpu, const struct copy_box_args *args, uint64_t element_size) {
    for (uint64_t z = 0; z < args->depth; z++) {
        for (uint64_t y = 0; y < args->height; y++) {
            uint64_t from = args->from_box.start + y * args->from_box.row + z * args->from_box.slice;
            uint64_t to = args->to_box.start + y * args->to_box.row + z * args->to_box.slice;
            memmove(reach(gpu, args->to + to * element_size), reach(gpu, args->from + from * element_size), args->width * element_size);
        }
    }
}

TWIN(__amd_rocclr_copyBufferRect) { copy_box(dispatch->gpu, dispatch->args, 1); }

TWIN(__amd_rocclr_copyBufferRectAligned) {
    const struct copy_box_args *args = dispatch->args;
    copy_box(dispatch->gpu, args, args->element_size);
}

TWIN(__amd_rocclr_fillBufferAligned) {
    const struct { uint64_t start; const void *pattern; uint32_t elements, element_size; uint64_t end; } *args = dispatch->args;
    size_t size = args->elements * args->element_size;
    for (char *at = reach(dispatch->gpu, args->start); at < (char *)args->end; at += size) memcpy(at, args->pattern, size);
}

TWIN(__amd_rocclr_fillBufferAligned2D) {
    /* One address is set: that for elements of 1, 2, 4 or 8 bytes. All sizes count those. */
    const struct { uint64_t address[4]; const char *pattern; uint32_t elements; uint64_t start, width, height, row; } *args = dispatch->args;
    int size_log2 = 0;
    while (!args->address[size_log2]) size_log2++;
    /* Each thread fills one element, so the grid bounds a row too. */
    uint64_t width = args->width < dispatch->packet->grid_size_x ? args->width : dispatch->packet->grid_size_x;
    for (uint64_t y = 0; y < args->height; y++) {
        char *row = reach(dispatch->gpu, args->address[size_log2] + ((args->start + y * args->row) << size_log2));
        for (uint64_t x = 0; x < width << size_log2; x++) row[x] = args->pattern[x % (args->elements << size_log2)];
    }
}

TWIN(__amd_rocclr_streamOpsWrite) {
    const struct { uint64_t narrow, wide, value; } *args = dispatch->args;
    if (args->narrow) *(_Atomic uint32_t *)reach(dispatch->gpu, args->narrow) = args->value;
    else *(_Atomic uint64_t *)reach(dispatch->gpu, args->wide) = args->value;
}

TWIN(__amd_rocclr_batchMemOp) {
    enum { WRITE_32 = 2, WRITE_64 = 5 };
    struct operation { uint32_t kind; uint64_t address, value, unused[3]; };
    const struct { const struct operation *operations; uint32_t count; } *args = dispatch->args;
    for (const struct operation *o = args->operations; o < args->operations + args->count; o++) {
        if (o->kind == WRITE_32) *(_Atomic uint32_t *)reach(dispatch->gpu, o->address) = o->value;
        else if (o->kind == WRITE_64) *(_Atomic uint64_t *)reach(dispatch->gpu, o->address) = o->value;
        else fail("unknown operation %u in a batch", o->kind);
    }
}

/* These prepare what only machine code uses: the heap of malloc in a kernel, and the barrier of a cooperative launch. */
TWIN(__amd_rocclr_initHeap) {}
TWIN(__amd_rocclr_gwsInit) {}
