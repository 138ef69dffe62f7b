/* What the parts of the stand-in driver share. */
#pragma once

#include <linux/kfd_ioctl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "kfd.h"

/* topology.go has the same numbers. A GPU's ID and the number of its render node count from these. */
enum { GPUS = 2, FIRST_GPU_ID = 1001, FIRST_RENDER_NODE = 128 };

enum { PAGE = 4096 };

/* One sparse file is /dev/kfd, each render node and all memory, so mmap needs no stand-in. These are offsets in it. */
enum { DOORBELL_PAGES = 0, EVENT_PAGE = 1 << 16, FIRST_BUFFER = 1 << 20 };
int device_file(void);
/* Returns a new descriptor of that file. Its tag is the GPU of a render node, or the offset of an exported buffer. */
int open_device(uint64_t tag);
uint64_t tag_of(int file);

/* ioctl.c */
int handle_ioctl(unsigned long request, void *args);
uint64_t gpu_clock(void);
void raise_interrupt(void);

/* memory.c */
int allocate_buffer(struct kfd_ioctl_alloc_memory_of_gpu_args *args);
void map_buffer(struct kfd_ioctl_map_memory_to_gpu_args *args);
void unmap_buffer(struct kfd_ioctl_unmap_memory_from_gpu_args *args);
void free_buffer(struct kfd_ioctl_free_memory_of_gpu_args *args);
uint64_t available_memory(int gpu);
uint64_t offset_of(uint64_t buffer);
void map_range(int gpu, uint64_t address, uint64_t size, uint64_t offset);
void unmap_range(int gpu, uint64_t address);

/* queue.c: a thread for each queue. */
struct queue {
    int gpu;
    char *ring;
    uint64_t ring_size;
    /* These count packets in a compute queue, and bytes in a copy queue. announced is what write was when the doorbell last rang. */
    _Atomic uint64_t *read, *write;
    uint64_t announced;
    _Atomic int64_t *doorbell;
    /* Runs the next packet, or returns false if there is none. */
    bool (*step)(struct queue *);
    atomic_bool live;
    pthread_t thread;
    int idle_rounds;
};
void create_queue(struct kfd_ioctl_create_queue_args *args);
void destroy_queue(struct kfd_ioctl_destroy_queue_args *args);
/* Lets time pass while a queue polls memory. It returns false once the queue is being destroyed. */
bool idle(struct queue *queue);

bool step_compute(struct queue *queue); /* compute.c */
bool step_copy(struct queue *queue);    /* copy.c */
void run_kernel(const struct dispatch *dispatch); /* kernels.c */
