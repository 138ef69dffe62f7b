/* Devices, contexts and errors of a test double of CUDA. STANDIN_CUDA_DEVICES can replace
   its two devices by "0", or by "none", which fails to initialize. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "double.h"

static const char *setting(void) {
    const char *text = getenv("STANDIN_CUDA_DEVICES");
    return text ? text : "2";
}
static int exists(int device) { return device >= 0 && device < atoi(setting()); }

CUresult cuDriverGetVersion(int *version) { *version = CUDA_VERSION; return CUDA_SUCCESS; }
CUresult cuInit(unsigned flags) {
    return strcmp(setting(), "none") ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

static const char *describe(CUresult status) { return status == CUDA_ERROR_OUT_OF_MEMORY ? "out of memory" : "the stand-in's text"; }
CUresult cuGetErrorString(CUresult status, const char **text) { *text = describe(status); return CUDA_SUCCESS; }
CUresult cuGetErrorName(CUresult status, const char **name) {
    *name = status == CUDA_ERROR_OUT_OF_MEMORY ? "CUDA_ERROR_OUT_OF_MEMORY" : "another";
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count) { *count = atoi(setting()); return CUDA_SUCCESS; }
CUresult cuDeviceGet(int *device, int ordinal) { REQUIRE(exists(ordinal), CUDA_ERROR_INVALID_DEVICE); *device = ordinal; return CUDA_SUCCESS; }
CUresult cuDeviceGetName(char *name, int size, int device) { snprintf(name, size, "stand-in %d", device); return CUDA_SUCCESS; }
CUresult cuDeviceGetPCIBusId(char *id, int size, int device) { snprintf(id, size, "0000:%02d:00.0", device); return CUDA_SUCCESS; }
CUresult cuDeviceTotalMem(size_t *bytes, int device) { *bytes = MEMORY; return CUDA_SUCCESS; }
CUresult cuDeviceCanAccessPeer(int *can, int device, int peer) { *can = device < peer; return CUDA_SUCCESS; }
CUresult cuDeviceGetUuid(CUuuid *uuid, int device) {
    for (int i = 0; i < 16; i++) uuid->bytes[i] = 16 * device + i;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, int device) {
#define ATTRIBUTE(name, answer) case CU_DEVICE_ATTRIBUTE_##name: *value = answer; return CUDA_SUCCESS
    switch (attribute) {
    ATTRIBUTE(MAX_THREADS_PER_BLOCK, 1024);
    ATTRIBUTE(MAX_BLOCK_DIM_Z, 64);
    ATTRIBUTE(WARP_SIZE, 32);
    ATTRIBUTE(MULTIPROCESSOR_COUNT, 100 + device);
    ATTRIBUTE(GLOBAL_MEMORY_BUS_WIDTH, 512);
    ATTRIBUTE(MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 65536);
    default: *value = -1; return CUDA_SUCCESS;
    }
}

/* A context is its device's number plus one. The top of a thread's stack is current. */
static _Thread_local struct { uintptr_t contexts[8]; int top; } stack;
static CUcontext context_of(int device) { return (CUcontext)(uintptr_t)(device + 1); }
int current_device(void) { return (int)stack.contexts[stack.top] - 1; }

CUresult cuCtxGetDevice(int *device) { REQUIRE_CONTEXT(); *device = current_device(); return CUDA_SUCCESS; }
CUresult cuCtxGetStreamPriorityRange(int *least, int *greatest) { *least = 1; *greatest = -2; return CUDA_SUCCESS; }

static size_t stack_size;
CUresult cuCtxSetLimit(CUlimit limit, size_t value) {
    REQUIRE(limit == CU_LIMIT_STACK_SIZE, CUDA_ERROR_INVALID_VALUE);
    stack_size = value;
    return CUDA_SUCCESS;
}
CUresult cuCtxGetLimit(size_t *value, CUlimit limit) {
    *value = limit == CU_LIMIT_STACK_SIZE ? stack_size : 0;
    return CUDA_SUCCESS;
}

static CUresult push(CUcontext context) {
    REQUIRE(context, CUDA_ERROR_INVALID_VALUE);
    REQUIRE(exists((int)(uintptr_t)context - 1), CUDA_ERROR_INVALID_CONTEXT);
    stack.contexts[++stack.top] = (uintptr_t)context;
    return CUDA_SUCCESS;
}
CUresult cuCtxPushCurrent(CUcontext context) { return push(context); }
CUresult cuCtxPopCurrent(CUcontext *context) {
    REQUIRE(stack.top > 0, CUDA_ERROR_INVALID_CONTEXT);
    if (context) *context = context_of(current_device());
    stack.top--;
    return CUDA_SUCCESS;
}
CUresult cuCtxSetCurrent(CUcontext context) {
    if (stack.top > 0) stack.top--;
    return context ? push(context) : CUDA_SUCCESS;
}
CUresult cuCtxGetCurrent(CUcontext *context) { *context = context_of(current_device()); return CUDA_SUCCESS; }
CUresult cuCtxCreate_v2(CUcontext *context, unsigned flags, int device) {
    REQUIRE(flags == (CU_CTX_SCHED_BLOCKING_SYNC | CU_CTX_MAP_HOST), CUDA_ERROR_INVALID_VALUE);
    return push(*context = context_of(device));
}
CUresult cuCtxDestroy(CUcontext context) {
    if (context == context_of(current_device())) stack.top--;
    return CUDA_SUCCESS;
}
CUresult cuDevicePrimaryCtxRetain(CUcontext *context, int device) { *context = context_of(device); return CUDA_SUCCESS; }
CUresult cuDevicePrimaryCtxRelease(int device) { return exists(device) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE; }
