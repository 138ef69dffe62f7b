/* What a test needs to write the twin of a kernel: a C function that runs in place of its machine code. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include <hsa/hsa.h>

struct dispatch {
    /* The GPU whose queue has the packet, from 0. */
    int gpu;
    const hsa_kernel_dispatch_packet_t *packet;
    /* The argument block, as the runtime wrote it. */
    const void *args;
    struct queue *queue;
};

/* TWIN(add) { ... } runs once for each dispatch of the kernel add, and does the work of the whole grid. */
#define TWIN(kernel) void twin_##kernel(const struct dispatch *dispatch)

/* What follows a kernel's own arguments, on 8 bytes, if it reads gridDim or blockDim (code object versions 5 and 6). */
struct __attribute__((aligned(8))) hidden_args {
    uint32_t blocks[3];
    uint16_t threads[3], remainder[3];
    uint64_t reserved[2], global_offset[3];
    uint16_t dimensions;
};

/* Returns address. It ends the process, as a page fault would, if that is device memory which gpu has no mapping of. */
void *reach(int gpu, uint64_t address);

/* Does what a kernel's trap does: stops the queue, and tells the runtime. */
void trap(const struct dispatch *dispatch);

/* Prints why the stand-in cannot go on, and ends the process. */
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
