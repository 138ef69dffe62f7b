/* Devices, contexts and errors of a stand-in for CUDA or HIP. STANDIN_CUDA_DEVICES or STANDIN_HIP_DEVICES can replace
   its two devices by "0", or by "none", which fails to initialize. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "vendor.h"

static const char *setting(void) {
    const char *text = getenv(PICK("STANDIN_CUDA_DEVICES", "STANDIN_HIP_DEVICES"));
    return text ? text : "2";
}
static int exists(int device) { return device >= 0 && device < atoi(setting()); }

Result PICK(cuDriverGetVersion, hipRuntimeGetVersion)(int *version) { *version = PICK(CUDA_VERSION, HIP_VERSION); return OK; }
Result PICK(cuInit, hipInit)(unsigned flags) {
    return strcmp(setting(), "none") ? OK : PICK(CUDA_ERROR_NO_DEVICE, hipErrorNoDevice);
}

static const char *describe(Result status) { return status == OUT_OF_MEMORY ? "out of memory" : "the stand-in's text"; }
Result PICK(cuGetErrorString, hipDrvGetErrorString)(Result status, const char **text) { *text = describe(status); return OK; }
Result PICK(cuGetErrorName, hipDrvGetErrorName)(Result status, const char **name) {
    *name = status == OUT_OF_MEMORY ? PICK("CUDA_ERROR_OUT_OF_MEMORY", "hipErrorOutOfMemory") : "another";
    return OK;
}

Result PICK(cuDeviceGetCount, hipGetDeviceCount)(int *count) { *count = atoi(setting()); return OK; }
Result PICK(cuDeviceGet, hipDeviceGet)(int *device, int ordinal) { REQUIRE(exists(ordinal), INVALID_DEVICE); *device = ordinal; return OK; }
Result PICK(cuDeviceGetName, hipDeviceGetName)(char *name, int size, int device) { snprintf(name, size, "stand-in %d", device); return OK; }
Result PICK(cuDeviceGetPCIBusId, hipDeviceGetPCIBusId)(char *id, int size, int device) { snprintf(id, size, "0000:%02d:00.0", device); return OK; }
Result PICK(cuDeviceTotalMem, hipDeviceTotalMem)(size_t *bytes, int device) { *bytes = MEMORY; return OK; }
Result PICK(cuDeviceCanAccessPeer, hipDeviceCanAccessPeer)(int *can, int device, int peer) { *can = device < peer; return OK; }
Result PICK(cuDeviceGetUuid, hipDeviceGetUuid)(PICK(CUuuid, hipUUID) *uuid, int device) {
    for (int i = 0; i < 16; i++) uuid->bytes[i] = 16 * device + i;
    return OK;
}

Result PICK(cuDeviceGetAttribute, hipDeviceGetAttribute)(int *value, PICK(CUdevice_attribute, hipDeviceAttribute_t) attribute, int device) {
#define ATTRIBUTE(cuda, hip, answer) case PICK(CU_DEVICE_ATTRIBUTE_##cuda, hipDeviceAttribute##hip): *value = answer; return OK
    switch (attribute) {
    ATTRIBUTE(MAX_THREADS_PER_BLOCK, MaxThreadsPerBlock, 1024);
    ATTRIBUTE(MAX_BLOCK_DIM_Z, MaxBlockDimZ, 64);
    ATTRIBUTE(WARP_SIZE, WarpSize, 32);
    ATTRIBUTE(MULTIPROCESSOR_COUNT, MultiprocessorCount, 100 + device);
    ATTRIBUTE(GLOBAL_MEMORY_BUS_WIDTH, MemoryBusWidth, 512);
    ATTRIBUTE(MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, SharedMemPerBlockOptin, 65536);
    default: *value = -1; return OK;
    }
}

/* A context is its device's number plus one. The top of a thread's stack is current; HIP's threads start on device 0. */
static _Thread_local struct { uintptr_t contexts[8]; int top; } stack = {{PICK(0, 1)}, 0};
static Context context_of(int device) { return (Context)(uintptr_t)(device + 1); }
int current_device(void) { return (int)stack.contexts[stack.top] - 1; }

#ifdef __HIP_PLATFORM_AMD__
const char *hipGetErrorString(Result status) { return describe(status); }
Result hipSetDevice(int device) { REQUIRE(exists(device), INVALID_DEVICE); stack.contexts[stack.top] = device + 1; return OK; }
#endif
Result PICK(cuCtxGetDevice, hipGetDevice)(int *device) { REQUIRE_CONTEXT(); *device = current_device(); return OK; }
Result PICK(cuCtxGetStreamPriorityRange, hipDeviceGetStreamPriorityRange)(int *least, int *greatest) { *least = 1; *greatest = -2; return OK; }

static size_t stack_size;
Result PICK(cuCtxSetLimit, hipDeviceSetLimit)(PICK(CUlimit, enum hipLimit_t) limit, size_t value) {
    REQUIRE(limit == PICK(CU_LIMIT_STACK_SIZE, hipLimitStackSize), INVALID_VALUE);
    stack_size = value;
    return OK;
}
Result PICK(cuCtxGetLimit, hipDeviceGetLimit)(size_t *value, PICK(CUlimit, enum hipLimit_t) limit) {
    *value = limit == PICK(CU_LIMIT_STACK_SIZE, hipLimitStackSize) ? stack_size : 0;
    return OK;
}

#ifndef WITHOUT_CONTEXTS
static Result push(Context context) {
    REQUIRE(exists((int)(uintptr_t)context - 1), INVALID_CONTEXT);
    stack.contexts[++stack.top] = (uintptr_t)context;
    return OK;
}
Result PICK(cuCtxPushCurrent, hipCtxPushCurrent)(Context context) { return push(context); }
Result PICK(cuCtxPopCurrent, hipCtxPopCurrent)(Context *context) {
    REQUIRE(stack.top > 0, INVALID_CONTEXT);
    if (context) *context = context_of(current_device());
    stack.top--;
    return OK;
}
Result PICK(cuCtxSetCurrent, hipCtxSetCurrent)(Context context) { stack.contexts[stack.top] = (uintptr_t)context; return OK; }
Result PICK(cuCtxGetCurrent, hipCtxGetCurrent)(Context *context) { *context = context_of(current_device()); return OK; }
Result PICK(cuCtxCreate_v2, hipCtxCreate)(Context *context, unsigned flags, int device) {
    REQUIRE(flags == (PICK(CU_CTX_SCHED_BLOCKING_SYNC | CU_CTX_MAP_HOST, hipDeviceScheduleBlockingSync | hipDeviceMapHost)), INVALID_VALUE);
    return push(*context = context_of(device));
}
Result PICK(cuCtxDestroy, hipCtxDestroy)(Context context) {
    if (context == context_of(current_device())) stack.contexts[stack.top] = PICK(0, 1);
    return OK;
}
Result PICK(cuDevicePrimaryCtxRetain, hipDevicePrimaryCtxRetain)(Context *context, int device) { *context = context_of(device); return OK; }
Result PICK(cuDevicePrimaryCtxRelease, hipDevicePrimaryCtxRelease)(int device) { return exists(device) ? OK : INVALID_DEVICE; }
#endif
