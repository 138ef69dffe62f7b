/* A copy engine's queue, whose packets are SDMA: 32-bit words, with an operation in the first one's low 16 bits. */
#include <string.h>

#include "driver.h"

enum {
    NOP = 0, COPY_LINEAR = 0x001, COPY_BOX = 0x401, FENCE = 5, TRAP = 6, POLL = 8, ATOMIC = 10, FILL = 11,
    TIMESTAMP = 0x20d, FLUSH_CACHES = 0x111,
};

#define PACKED __attribute__((packed))

struct PACKED copy_linear { uint32_t header, last_byte : 30, : 2, swap; uint64_t from, to; };
struct PACKED box { uint64_t base; uint32_t x : 14, : 2, y : 14, : 2, z : 11, : 2, last_in_row : 19, last_in_slice : 28, : 4; };
struct PACKED copy_box { uint32_t : 29, element_log2 : 3; struct box from, to; uint32_t last_x : 14, : 2, last_y : 14, : 2, last_z : 11, : 21; };
struct PACKED fence { uint32_t header; uint64_t address; uint32_t value; };
struct PACKED poll { uint32_t : 28, comparison : 3, of_memory : 1; uint64_t address; uint32_t value, mask, retries; };
struct PACKED atomic { uint32_t : 25, operation : 7; uint64_t address, operand, compared; uint32_t interval; };
struct PACKED fill { uint32_t header; uint64_t address; uint32_t value, last_byte : 22, : 10; };
struct PACKED timestamp { uint32_t header; uint64_t address; };

/* Each of these runs a packet, and returns its size. */

static size_t copy_linear(int gpu, const struct copy_linear *p) {
    memmove(reach(gpu, p->to), reach(gpu, p->from), p->last_byte + 1);
    return sizeof *p;
}

static void *row(int gpu, const struct box *box, uint64_t y, uint64_t z, int element_log2) {
    uint64_t element = box->x + (box->y + y) * (box->last_in_row + 1) + (box->z + z) * (box->last_in_slice + 1);
    return reach(gpu, box->base + (element << element_log2));
}

static size_t copy_box(int gpu, const struct copy_box *p) {
    for (uint64_t z = 0; z <= p->last_z; z++) {
        for (uint64_t y = 0; y <= p->last_y; y++)
            memmove(row(gpu, &p->to, y, z, p->element_log2), row(gpu, &p->from, y, z, p->element_log2), (p->last_x + 1) << p->element_log2);
    }
    return sizeof *p;
}

static size_t fence(const struct fence *p) {
    *(_Atomic uint32_t *)p->address = p->value;
    return sizeof *p;
}

/* A poll of a register flushes a cache that does not exist here. */
static size_t poll(struct queue *queue, const struct poll *p) {
    enum { EQUAL = 3 };
    if (p->of_memory && p->comparison != EQUAL) fail("unknown SDMA comparison %u", p->comparison);
    while (p->of_memory && (*(_Atomic uint32_t *)p->address & p->mask) != p->value && idle(queue)) {}
    return sizeof *p;
}

static size_t atomic(const struct atomic *p) {
    enum { ADD_64 = 47 };
    if (p->operation != ADD_64) fail("unknown SDMA atomic operation %u", p->operation);
    *(_Atomic uint64_t *)p->address += p->operand;
    return sizeof *p;
}

static size_t fill(int gpu, const struct fill *p) {
    uint32_t *words = reach(gpu, p->address);
    for (size_t i = 0; i <= p->last_byte / sizeof *words; i++) words[i] = p->value;
    return sizeof *p;
}

static size_t timestamp(const struct timestamp *p) {
    *(_Atomic uint64_t *)p->address = gpu_clock();
    return sizeof *p;
}

static size_t run(struct queue *queue, const void *packet) {
    uint32_t header = *(const uint32_t *)packet;
    switch ((uint16_t)header) {
    case NOP: return sizeof header * (1 + (header >> 16 & 0x3fff));
    case COPY_LINEAR: return copy_linear(queue->gpu, packet);
    case COPY_BOX: return copy_box(queue->gpu, packet);
    case FENCE: return fence(packet);
    case TRAP: raise_interrupt(); return 2 * sizeof header;
    case POLL: return poll(queue, packet);
    case ATOMIC: return atomic(packet);
    case FILL: return fill(queue->gpu, packet);
    case TIMESTAMP: return timestamp(packet);
    case FLUSH_CACHES: return 5 * sizeof header;
    default: fail("unknown SDMA packet %#x", header);
    }
}

bool step_copy(struct queue *queue) {
    uint64_t position = *queue->read;
    if (position >= queue->announced) return false;
    *queue->read = position + run(queue, queue->ring + position % queue->ring_size);
    return true;
}
