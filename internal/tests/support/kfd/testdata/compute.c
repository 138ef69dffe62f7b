/* A compute queue, whose packets are AQL. Each is finished before the next is read. */
#include <hsa/amd_hsa_queue.h>
#include <hsa/amd_hsa_signal.h>
#include <hsa/hsa_ext_amd.h>

#include "driver.h"

union packet {
    hsa_kernel_dispatch_packet_t kernel;
    /* Every packet has its header and its completion signal where a barrier does. */
    hsa_barrier_and_packet_t barrier;
    hsa_amd_barrier_value_packet_t vendor;
};

/* The vendor's packet with which ROCr flushes caches. */
enum { PM4_COMMANDS = 1 };

static _Atomic int64_t *value_of(hsa_signal_t signal) { return (_Atomic int64_t *)&((amd_signal_t *)signal.handle)->value; }

void trap(const struct dispatch *dispatch) {
    const uint32_t TRAPPED = 1u << 31;
    amd_queue_t *shared = (amd_queue_t *)((char *)dispatch->queue->read - offsetof(amd_queue_t, read_dispatch_id));
    *value_of(shared->queue_inactive_signal) = TRAPPED;
    raise_interrupt();
    while (idle(dispatch->queue)) {}
}

static void wait_for_all(struct queue *queue, const hsa_barrier_and_packet_t *barrier) {
    for (int i = 0; i < 5; i++) {
        while (barrier->dep_signal[i].handle && *value_of(barrier->dep_signal[i]) != 0 && idle(queue)) {}
    }
}

static bool is_satisfied(const hsa_amd_barrier_value_packet_t *barrier) {
    if (!barrier->signal.handle) return true;
    int64_t value = *value_of(barrier->signal) & barrier->mask;
    switch (barrier->cond) {
    case HSA_SIGNAL_CONDITION_EQ: return value == barrier->value;
    case HSA_SIGNAL_CONDITION_NE: return value != barrier->value;
    case HSA_SIGNAL_CONDITION_LT: return value < barrier->value;
    case HSA_SIGNAL_CONDITION_GTE: return value >= barrier->value;
    default: fail("unknown condition %u in a barrier", barrier->cond);
    }
}

static void run(struct queue *queue, const union packet *packet) {
    uint8_t type = packet->barrier.header, format = packet->vendor.header.AmdFormat;
    if (type == HSA_PACKET_TYPE_KERNEL_DISPATCH) {
        run_kernel(&(struct dispatch){queue->gpu, &packet->kernel, packet->kernel.kernarg_address, queue});
    } else if (type == HSA_PACKET_TYPE_BARRIER_AND) {
        wait_for_all(queue, &packet->barrier);
    } else if (type == HSA_PACKET_TYPE_VENDOR_SPECIFIC && format == HSA_AMD_PACKET_TYPE_BARRIER_VALUE) {
        while (!is_satisfied(&packet->vendor) && idle(queue)) {}
    } else if (type != HSA_PACKET_TYPE_VENDOR_SPECIFIC || format != PM4_COMMANDS) {
        fail("unknown AQL packet of type %u and format %u", type, format);
    }
}

bool step_compute(struct queue *queue) {
    uint64_t index = *queue->read;
    union packet *slot = (union packet *)(queue->ring + index * sizeof *slot % queue->ring_size);
    _Atomic uint16_t *header = (_Atomic uint16_t *)slot;
    if (index >= queue->announced || (uint8_t)*header == HSA_PACKET_TYPE_INVALID) return false;

    /* Like a GPU, it gives the slot back before the work is done: the argument block must last longer than that. */
    union packet packet = *slot;
    *header = HSA_PACKET_TYPE_INVALID;
    *queue->read = index + 1;

    uint64_t start = gpu_clock();
    run(queue, &packet);
    amd_signal_t *completion = (amd_signal_t *)packet.barrier.completion_signal.handle;
    if (completion && queue->live) {
        completion->start_ts = start;
        completion->end_ts = gpu_clock();
        --*value_of(packet.barrier.completion_signal);
        raise_interrupt();
    }
    return true;
}
