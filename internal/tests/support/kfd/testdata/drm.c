/* The functions of libdrm through which ROCr names a GPU and manages virtual memory. Preloading puts these in their place. */
#include <amdgpu.h>
#include <amdgpu_drm.h>
#include <stdlib.h>
#include <unistd.h>

#include "driver.h"

struct amdgpu_device { int gpu, file; };
/* A buffer, as one GPU has imported it. */
struct amdgpu_bo { int gpu; uint64_t offset; };

int drmOpenRender(int node) { return open_device(node - FIRST_RENDER_NODE); }
int drmClose(int file) { return close(file); }

int amdgpu_device_initialize(int file, uint32_t *major, uint32_t *minor, amdgpu_device_handle *device) {
    *major = 3;
    *minor = 57;
    *device = malloc(sizeof **device);
    **device = (struct amdgpu_device){tag_of(file), open_device(tag_of(file))};
    return 0;
}

int amdgpu_device_deinitialize(amdgpu_device_handle device) {
    close(device->file);
    free(device);
    return 0;
}

int amdgpu_device_get_fd(amdgpu_device_handle device) { return device->file; }
const char *amdgpu_get_marketing_name(amdgpu_device_handle device) { return "Stand-in gfx1100"; }

int amdgpu_query_gpu_info(amdgpu_device_handle device, struct amdgpu_gpu_info *info) {
    enum { FAMILY_GFX11 = 145, CLOCK_KHZ = 100000 };
    *info = (struct amdgpu_gpu_info){.family_id = FAMILY_GFX11, .gpu_counter_freq = CLOCK_KHZ};
    return 0;
}

int amdgpu_bo_import(amdgpu_device_handle device, enum amdgpu_bo_handle_type type, uint32_t file, struct amdgpu_bo_import_result *result) {
    if (type != amdgpu_bo_handle_type_dma_buf_fd) fail("unknown type of shared buffer %d", type);
    result->buf_handle = malloc(sizeof *result->buf_handle);
    *result->buf_handle = (struct amdgpu_bo){device->gpu, tag_of(file)};
    return 0;
}

int amdgpu_bo_free(amdgpu_bo_handle buffer) {
    free(buffer);
    return 0;
}

int amdgpu_bo_va_op(amdgpu_bo_handle buffer, uint64_t offset, uint64_t size, uint64_t address, uint64_t flags, uint32_t operation) {
    if (operation == AMDGPU_VA_OP_MAP) map_range(buffer->gpu, address, size, buffer->offset + offset);
    else if (operation == AMDGPU_VA_OP_UNMAP) unmap_range(buffer->gpu, address);
    else fail("unknown operation on addresses %u", operation);
    return 0;
}

/* These two tell where the host can map a buffer. Its handle is its first page in the device's file. */
int amdgpu_bo_export(amdgpu_bo_handle buffer, enum amdgpu_bo_handle_type type, uint32_t *handle) {
    if (type != amdgpu_bo_handle_type_kms) fail("unknown type of shared buffer %d", type);
    *handle = buffer->offset / PAGE;
    return 0;
}

int drmCommandWriteRead(int file, unsigned long command, void *data, unsigned long size) {
    if (command != DRM_AMDGPU_GEM_MMAP) fail("unknown DRM command %#lx", command);
    union drm_amdgpu_gem_mmap *args = data;
    args->out.addr_ptr = (uint64_t)args->in.handle * PAGE;
    return 0;
}
