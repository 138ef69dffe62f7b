/* Buffers. A GPU's address of one is the host's too, so a twin can use a kernel's pointers as they are. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/queue.h>

#include "driver.h"

/* topology.go has the same size. */
static const uint64_t VRAM_SIZE = 4ull << 30;

struct buffer {
    uint64_t address, size, offset;
    int owner;
    bool is_vram, is_user_memory;
};

/* A range of device memory that one GPU can use. */
struct mapping {
    int gpu;
    uint64_t address, size;
    LIST_ENTRY(mapping) link;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, mapping) mappings;
static _Atomic uint64_t vram_used[GPUS], next_offset = FIRST_BUFFER;

void map_range(int gpu, uint64_t address, uint64_t size, uint64_t offset) {
    if (mmap((void *)address, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, device_file(), offset) == MAP_FAILED)
        fail("cannot map device memory at %#lx: %m", address);
    struct mapping *mapping = malloc(sizeof *mapping);
    *mapping = (struct mapping){gpu, address, size};
    pthread_mutex_lock(&lock);
    LIST_INSERT_HEAD(&mappings, mapping, link);
    pthread_mutex_unlock(&lock);
}

void unmap_range(int gpu, uint64_t address) {
    pthread_mutex_lock(&lock);
    for (struct mapping *mapping = LIST_FIRST(&mappings), *next; mapping; mapping = next) {
        next = LIST_NEXT(mapping, link);
        if (mapping->gpu == gpu && mapping->address == address) {
            LIST_REMOVE(mapping, link);
            free(mapping);
        }
    }
    pthread_mutex_unlock(&lock);
}

void *reach(int gpu, uint64_t address) {
    bool mapped_here = false, mapped_elsewhere = false;
    struct mapping *mapping;
    pthread_mutex_lock(&lock);
    LIST_FOREACH(mapping, &mappings, link) {
        if (address - mapping->address < mapping->size) *(mapping->gpu == gpu ? &mapped_here : &mapped_elsewhere) = true;
    }
    pthread_mutex_unlock(&lock);
    if (mapped_elsewhere && !mapped_here) fail("page fault: GPU %d used %#lx, which is memory of another GPU", gpu, address);
    return (void *)address;
}

uint64_t available_memory(int gpu) { return VRAM_SIZE - vram_used[gpu]; }
uint64_t offset_of(uint64_t handle) { return ((struct buffer *)handle)->offset; }

int allocate_buffer(struct kfd_ioctl_alloc_memory_of_gpu_args *args) {
    struct buffer buffer = {
        .address = args->va_addr, .size = args->size, .owner = args->gpu_id - FIRST_GPU_ID,
        .is_vram = args->flags & KFD_IOC_ALLOC_MEM_FLAGS_VRAM, .is_user_memory = args->flags & KFD_IOC_ALLOC_MEM_FLAGS_USERPTR,
    };
    if (buffer.is_vram && buffer.size > available_memory(buffer.owner)) {
        errno = ENOMEM;
        return -1;
    }
    if (buffer.is_vram) vram_used[buffer.owner] += buffer.size;
    if (buffer.is_user_memory && args->mmap_offset != buffer.address) fail("it cannot give host memory a second address");
    if (!buffer.is_user_memory) args->mmap_offset = buffer.offset = atomic_fetch_add(&next_offset, (buffer.size + PAGE - 1) / PAGE * PAGE);
    args->handle = (uint64_t)memcpy(malloc(sizeof buffer), &buffer, sizeof buffer);
    return 0;
}

/* Only device memory needs work: ROCr maps all other memory for the host, and so for the twins. */
void map_buffer(struct kfd_ioctl_map_memory_to_gpu_args *args) {
    const struct buffer *buffer = (struct buffer *)args->handle;
    const uint32_t *ids = (uint32_t *)args->device_ids_array_ptr;
    for (uint32_t i = 0; buffer->is_vram && i < args->n_devices; i++)
        map_range(ids[i] - FIRST_GPU_ID, buffer->address, buffer->size, buffer->offset);
    args->n_success = args->n_devices;
}

void unmap_buffer(struct kfd_ioctl_unmap_memory_from_gpu_args *args) {
    const struct buffer *buffer = (struct buffer *)args->handle;
    const uint32_t *ids = (uint32_t *)args->device_ids_array_ptr;
    for (uint32_t i = 0; buffer->is_vram && i < args->n_devices; i++) unmap_range(ids[i] - FIRST_GPU_ID, buffer->address);
    args->n_success = args->n_devices;
}

void free_buffer(struct kfd_ioctl_free_memory_of_gpu_args *args) {
    struct buffer *buffer = (struct buffer *)args->handle;
    if (!buffer->is_user_memory) fallocate(device_file(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, buffer->offset, buffer->size);
    if (buffer->is_vram) vram_used[buffer->owner] -= buffer->size;
    free(buffer);
}
