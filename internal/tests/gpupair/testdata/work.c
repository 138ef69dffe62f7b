/* Memory, streams, events, modules and graphs of a stand-in for CUDA or HIP. Its device memory is the host's. Work is
   done at once, but for a stream's host function, which gets a thread and keeps the whole device busy. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "vendor.h"

enum { MAX_NODES = 8, BLOCK = 4096 };

/* launch holds what the one kernel writes: its grid, block, shared bytes and second argument. */
struct launch { uint32_t values[8]; void *out; };
struct work {
    NodeType type;
    union { struct launch launch; Copy copy; Fill fill; HostCall host; };
    /* after has a bit for each node that must run first. */
    unsigned index, after;
};
struct graph { struct work nodes[MAX_NODES]; unsigned count; };
struct stream { unsigned flags; int priority; struct graph *capture; };

static char *address(PICK(CUmemorytype, hipMemoryType) type, const void *host, DevicePtr device) {
    return type == ON_HOST ? (char *)host : type == ON_DEVICE || type == ANYWHERE ? (char *)device : NULL;
}

static Result copy_box(const Copy *c) {
    char *to = address(c->dstMemoryType, c->dstHost, c->dstDevice), *from = address(c->srcMemoryType, c->srcHost, c->srcDevice);
    REQUIRE(to && from, INVALID_VALUE);
    for (size_t z = 0; z < c->Depth; z++)
        for (size_t y = 0; y < c->Height; y++)
            memcpy(to + ((c->dstZ + z) * c->dstHeight + c->dstY + y) * c->dstPitch + c->dstXInBytes,
                   from + ((c->srcZ + z) * c->srcHeight + c->srcY + y) * c->srcPitch + c->srcXInBytes, c->WidthInBytes);
    return OK;
}

static Result run(const struct work *w) {
    if (w->type == KERNEL_NODE) memcpy(w->launch.out, w->launch.values, sizeof w->launch.values);
    if (w->type == HOST_NODE) w->host.fn(w->host.userData);
    for (size_t y = 0; w->type == FILL_NODE && y < w->fill.height; y++)
        for (size_t x = 0; x < w->fill.width; x++)
            memcpy((char *)w->fill.dst + y * w->fill.pitch + x * w->fill.elementSize, &w->fill.value, w->fill.elementSize);
    return w->type == COPY_NODE ? copy_box(&w->copy) : OK;
}

static atomic_int busy;
static pthread_t host_thread;
static int joinable;

static Result drain(void) {
    if (joinable) pthread_join(host_thread, NULL);
    joinable = 0;
    return OK;
}

static Result add(Node *node, Graph handle, const Node *after, size_t count, struct work w) {
    struct graph *graph = (struct graph *)handle;
    REQUIRE(graph->count < MAX_NODES, OUT_OF_MEMORY);
    for (size_t i = 0; i < count; i++) w.after |= 1u << ((struct work *)after[i])->index;
    w.index = graph->count++;
    graph->nodes[w.index] = w;
    if (node) *node = (Node)&graph->nodes[w.index];
    return OK;
}

static struct graph *capture_of(Stream stream) {
    return !stream || stream == PICK(CU_STREAM_LEGACY, hipStreamLegacy) || stream == PICK(CU_STREAM_PER_THREAD, hipStreamPerThread)
        ? NULL : ((struct stream *)stream)->capture;
}

static Result submit(Stream stream, struct work w) {
    REQUIRE_CONTEXT();
    struct graph *graph = capture_of(stream);
    if (graph) {
        w.after = (1u << graph->count) - 1;
        return add(NULL, (Graph)graph, NULL, 0, w);
    }
    drain();
    return run(&w);
}

/* Memory. */

static Result allocate(void *out, size_t size) {
    REQUIRE_CONTEXT();
    REQUIRE(size <= MEMORY, OUT_OF_MEMORY);
    *(void **)out = malloc(size);
    return OK;
}
static Result release(void *p) { drain(); free(p); return OK; }
static Result copy(void *to, const void *from, size_t size, Stream stream) {
    Copy c = {.dstMemoryType = ON_HOST, .dstHost = to, .srcMemoryType = ON_HOST, .srcHost = from, .WidthInBytes = size, .Height = 1, .Depth = 1};
    return submit(stream, (struct work){COPY_NODE, .copy = c});
}
static Result fill(DevicePtr to, unsigned value, unsigned size, size_t count, Stream stream) {
    return submit(stream, (struct work){FILL_NODE, .fill = {.dst = to, .value = value, .elementSize = size, .width = count, .height = 1}});
}

Result PICK(cuMemGetInfo, hipMemGetInfo)(size_t *unused, size_t *total) { *unused = MEMORY / 2; *total = MEMORY; return OK; }
Result PICK(cuMemAlloc, hipMalloc)(DevicePtr *p, size_t size) { return allocate(p, size); }
Result PICK(cuMemAllocAsync, hipMallocAsync)(DevicePtr *p, size_t size, Stream stream) { return allocate(p, size); }
Result PICK(cuMemAllocManaged, hipMallocManaged)(DevicePtr *p, size_t size, unsigned flags) {
    return flags == PICK(CU_MEM_ATTACH_GLOBAL, hipMemAttachGlobal) ? allocate(p, size) : INVALID_VALUE;
}
Result PICK(cuMemFree, hipFree)(DevicePtr p) { return release((void *)p); }
Result PICK(cuMemFreeAsync, hipFreeAsync)(DevicePtr p, Stream stream) { return release((void *)p); }
Result PICK(cuMemPrefetchAsync, hipMemPrefetchAsync)(PICK(DevicePtr, const void *) p, size_t size, int device, Stream stream) {
    return device == PICK(CU_DEVICE_CPU, hipCpuDeviceId) ? OK : INVALID_DEVICE;
}
#ifndef __HIP_PLATFORM_AMD__
Result cuMemAllocHost(void **p, size_t size) { return allocate(p, size); }
#endif
Result PICK(cuMemHostAlloc, hipHostMalloc)(void **p, size_t size, unsigned flags) {
    return !flags || flags == PICK(CU_MEMHOSTALLOC_DEVICEMAP, hipHostMallocMapped) ? allocate(p, size) : INVALID_VALUE;
}
Result PICK(cuMemFreeHost, hipHostFree)(void *p) { return release(p); }

static void *registered;
Result PICK(cuMemHostRegister, hipHostRegister)(void *p, size_t size, unsigned flags) {
    REQUIRE(size == BLOCK && flags == PICK(CU_MEMHOSTREGISTER_PORTABLE, hipHostRegisterPortable), INVALID_VALUE);
    registered = p;
    return OK;
}
Result PICK(cuMemHostUnregister, hipHostUnregister)(void *p) {
    REQUIRE(p == registered, PICK(CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED, hipErrorHostMemoryNotRegistered));
    registered = NULL;
    return OK;
}
Result PICK(cuMemHostGetDevicePointer, hipHostGetDevicePointer)(DevicePtr *p, void *host, unsigned flags) { *p = (DevicePtr)host; return OK; }

#define REQUIRE_DEFAULT_KIND() PICK(, REQUIRE(kind == hipMemcpyDefault, hipErrorInvalidMemcpyDirection))
typedef PICK(DevicePtr, const void *) Source;
typedef PICK(const void *, void *) HostSource;
Result PICK(cuMemcpy, hipMemcpy)(DevicePtr to, Source from, size_t size KIND) {
    REQUIRE_DEFAULT_KIND();
    return copy((void *)to, (void *)from, size, 0);
}
Result PICK(cuMemcpyAsync, hipMemcpyAsync)(DevicePtr to, Source from, size_t size KIND, Stream s) {
    REQUIRE_DEFAULT_KIND();
    return copy((void *)to, (void *)from, size, s);
}
Result PICK(cuMemcpyHtoD, hipMemcpyHtoD)(DevicePtr to, HostSource from, size_t size) { return copy((void *)to, from, size, 0); }
Result PICK(cuMemcpyDtoH, hipMemcpyDtoH)(void *to, DevicePtr from, size_t size) { return copy(to, (void *)from, size, 0); }
Result PICK(cuMemcpyDtoD, hipMemcpyDtoD)(DevicePtr to, DevicePtr from, size_t size) { return copy((void *)to, (void *)from, size, 0); }
Result PICK(cuMemcpyHtoDAsync, hipMemcpyHtoDAsync)(DevicePtr to, HostSource from, size_t size, Stream s) { return copy((void *)to, from, size, s); }
Result PICK(cuMemcpyDtoHAsync, hipMemcpyDtoHAsync)(void *to, DevicePtr from, size_t size, Stream s) { return copy(to, (void *)from, size, s); }
Result PICK(cuMemcpyDtoDAsync, hipMemcpyDtoDAsync)(DevicePtr to, DevicePtr from, size_t size, Stream s) { return copy((void *)to, (void *)from, size, s); }
Result PICK(cuMemcpy3D, hipDrvMemcpy3D)(const Copy *c) { return c ? submit(0, (struct work){COPY_NODE, .copy = *c}) : INVALID_VALUE; }
Result PICK(cuMemcpy3DAsync, hipDrvMemcpy3DAsync)(const Copy *c, Stream s) { return submit(s, (struct work){COPY_NODE, .copy = *c}); }
Result PICK(cuMemsetD8, hipMemsetD8)(DevicePtr p, unsigned char v, size_t n) { return fill(p, v, 1, n, 0); }
Result PICK(cuMemsetD16, hipMemsetD16)(DevicePtr p, unsigned short v, size_t n) { return fill(p, v, 2, n, 0); }
Result PICK(cuMemsetD32, hipMemsetD32)(DevicePtr p, PICK(unsigned, int) v, size_t n) { return fill(p, v, 4, n, 0); }
Result PICK(cuMemsetD8Async, hipMemsetD8Async)(DevicePtr p, unsigned char v, size_t n, Stream s) { return fill(p, v, 1, n, s); }
Result PICK(cuMemsetD16Async, hipMemsetD16Async)(DevicePtr p, unsigned short v, size_t n, Stream s) { return fill(p, v, 2, n, s); }
Result PICK(cuMemsetD32Async, hipMemsetD32Async)(DevicePtr p, PICK(unsigned, int) v, size_t n, Stream s) { return fill(p, v, 4, n, s); }

/* Streams and events. */

static Result new_stream(Stream *out, unsigned flags, int priority) {
    REQUIRE_CONTEXT();
    struct stream *stream = malloc(sizeof *stream);
    *stream = (struct stream){flags, priority};
    *out = (Stream)stream;
    return OK;
}
#ifdef __HIP_PLATFORM_AMD__
Result hipStreamCreate(Stream *s) { return new_stream(s, hipStreamDefault, 0); }
#endif
Result PICK(cuStreamCreate, hipStreamCreateWithFlags)(Stream *s, unsigned flags) { return new_stream(s, flags, 0); }
Result PICK(cuStreamCreateWithPriority, hipStreamCreateWithPriority)(Stream *s, unsigned flags, int priority) { return new_stream(s, flags, priority); }
Result PICK(cuStreamDestroy, hipStreamDestroy)(Stream s) { return release(s); }
/* The default stream has a flag that no header knows. */
Result PICK(cuStreamGetFlags, hipStreamGetFlags)(Stream s, unsigned *flags) { *flags = s ? ((struct stream *)s)->flags : 64; return OK; }
Result PICK(cuStreamGetPriority, hipStreamGetPriority)(Stream s, int *priority) { *priority = ((struct stream *)s)->priority; return OK; }
Result PICK(cuStreamQuery, hipStreamQuery)(Stream s) { return busy ? NOT_READY : OK; }
Result PICK(cuStreamSynchronize, hipStreamSynchronize)(Stream s) { return drain(); }
Result PICK(cuCtxSynchronize, hipDeviceSynchronize)(void) { return drain(); }
Result PICK(cuStreamWaitEvent, hipStreamWaitEvent)(Stream s, Event e, unsigned flags) { return e && !flags ? OK : INVALID_VALUE; }

Result PICK(cuStreamBeginCapture, hipStreamBeginCapture)(Stream s, PICK(CUstreamCaptureMode, hipStreamCaptureMode) mode) {
    REQUIRE(mode == PICK(CU_STREAM_CAPTURE_MODE_THREAD_LOCAL, hipStreamCaptureModeThreadLocal), INVALID_VALUE);
    ((struct stream *)s)->capture = calloc(1, sizeof(struct graph));
    return OK;
}
Result PICK(cuStreamEndCapture, hipStreamEndCapture)(Stream s, Graph *graph) {
    *graph = (Graph)capture_of(s);
    ((struct stream *)s)->capture = NULL;
    return OK;
}
Result PICK(cuStreamIsCapturing, hipStreamIsCapturing)(Stream s, PICK(CUstreamCaptureStatus, hipStreamCaptureStatus) *status) {
    *status = capture_of(s) ? PICK(CU_STREAM_CAPTURE_STATUS_ACTIVE, hipStreamCaptureStatusActive)
                            : PICK(CU_STREAM_CAPTURE_STATUS_NONE, hipStreamCaptureStatusNone);
    return OK;
}

struct event { unsigned flags, time; };
Result PICK(cuEventCreate, hipEventCreateWithFlags)(Event *out, unsigned flags) {
    struct event *event = malloc(sizeof *event);
    *event = (struct event){flags};
    *out = (Event)event;
    return OK;
}
Result PICK(cuEventDestroy, hipEventDestroy)(Event e) { return release(e); }
Result PICK(cuEventRecord, hipEventRecord)(Event e, Stream s) { static unsigned clock; ((struct event *)e)->time = ++clock; return OK; }
Result PICK(cuEventQuery, hipEventQuery)(Event e) { return busy ? NOT_READY : OK; }
Result PICK(cuEventSynchronize, hipEventSynchronize)(Event e) { return drain(); }
Result PICK(cuEventElapsedTime, hipEventElapsedTime)(float *ms, Event first, Event second) {
    struct event *start = (struct event *)first, *end = (struct event *)second;
    REQUIRE(!((start->flags | end->flags) & PICK(CU_EVENT_DISABLE_TIMING, hipEventDisableTiming)), INVALID_HANDLE);
    *ms = (float)end->time - (float)start->time;
    return OK;
}

static void *call_host(void *call) {
    ((HostCall *)call)->fn(((HostCall *)call)->userData);
    busy = 0;
    return NULL;
}
Result PICK(cuLaunchHostFunc, hipLaunchHostFunc)(Stream s, PICK(CUhostFn, hipHostFn_t) fn, void *data) {
    static HostCall call;
    drain();
    call = (HostCall){.fn = fn, .userData = data};
    busy = joinable = 1;
    return pthread_create(&host_thread, NULL, call_host, &call) ? OUT_OF_MEMORY : OK;
}

/* There is one module, with the kernel and the variable of shape.ptx. */

static struct { uint32_t answer; int shared; } module = {42};

static Result load(Module *out, const char *image) {
    REQUIRE(strstr(image, ".entry shape"), PICK(CUDA_ERROR_INVALID_PTX, hipErrorInvalidKernelFile));
    *out = (Module)&module;
    return OK;
}
Result PICK(cuModuleLoadData, hipModuleLoadData)(Module *m, const void *image) { return load(m, image); }
Result PICK(cuModuleLoadDataEx, hipModuleLoadDataEx)(Module *m, const void *image, unsigned count, PICK(CUjit_option, hipJitOption) *options, void **values) {
    for (unsigned i = 0; i < count; i++) {
        if (options[i] == PICK(CU_JIT_MAX_THREADS_PER_BLOCK, hipJitOptionMaxThreadsPerBlock)) values[i] = (void *)256;
        else REQUIRE(options[i] == PICK(CU_JIT_OPTIMIZATION_LEVEL, hipJitOptionOptimizationLevel), INVALID_VALUE);
    }
    return load(m, image);
}
Result PICK(cuModuleLoad, hipModuleLoad)(Module *m, const char *path) {
    char image[BLOCK];
    FILE *file = fopen(path, "r");
    REQUIRE(file, PICK(CUDA_ERROR_FILE_NOT_FOUND, hipErrorFileNotFound));
    image[fread(image, 1, sizeof image - 1, file)] = 0;
    fclose(file);
    return load(m, image);
}
Result PICK(cuModuleUnload, hipModuleUnload)(Module m) { return m == (Module)&module ? OK : INVALID_HANDLE; }
Result PICK(cuModuleGetFunction, hipModuleGetFunction)(Function *f, Module m, const char *name) {
    REQUIRE(!strcmp(name, "shape"), NOT_FOUND);
    *f = (Function)&module.shared;
    return OK;
}
Result PICK(cuModuleGetGlobal, hipModuleGetGlobal)(DevicePtr *p, size_t *size, Module m, const char *name) {
    REQUIRE(!strcmp(name, "answer"), NOT_FOUND);
    *p = (DevicePtr)&module.answer;
    *size = sizeof module.answer;
    return OK;
}
Result PICK(cuFuncSetAttribute, hipFuncSetAttribute)(PICK(Function, const void *) f, PICK(CUfunction_attribute, hipFuncAttribute) attribute, int value) {
    REQUIRE(attribute == PICK(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, hipFuncAttributeMaxDynamicSharedMemorySize), INVALID_VALUE);
    *(int *)f = value;
    return OK;
}
Result PICK(cuFuncGetAttribute, hipFuncGetAttribute)(int *value, PICK(CUfunction_attribute, hipFunction_attribute) attribute, Function f) {
    REQUIRE(attribute == PICK(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES), INVALID_VALUE);
    *value = *(int *)f;
    return OK;
}
Result PICK(cuOccupancyMaxActiveBlocksPerMultiprocessor, hipModuleOccupancyMaxActiveBlocksPerMultiprocessor)(int *blocks, Function f, int threads, size_t shared) {
    *blocks = 2048 / threads;
    return OK;
}

#define DIMENSIONS unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz, unsigned shared
static struct work kernel(const void *f, DIMENSIONS, void **args) {
    struct launch launch = {{gx, gy, gz, bx, by, bz, shared, *(uint32_t *)args[1]}, *(void **)args[0]};
    return (struct work){f == &module.shared ? KERNEL_NODE : EMPTY_NODE, .launch = launch};
}
Result PICK(cuLaunchKernel, hipModuleLaunchKernel)(Function f, DIMENSIONS, Stream s, void **args, void **extra) {
    REQUIRE(gx && !extra, PICK(CUDA_ERROR_INVALID_CLUSTER_SIZE, hipErrorInvalidTexture));
    return submit(s, kernel(f, gx, gy, gz, bx, by, bz, shared, args));
}
Result PICK(cuLaunchCooperativeKernel, hipModuleLaunchCooperativeKernel)(Function f, DIMENSIONS, Stream s, void **args) {
    return submit(s, kernel(f, gx, gy, gz, bx, by, bz, shared, args));
}

/* Graphs. */

static struct work kernel_node(const KernelParams *p) {
#define DIM(name, upper, lower) PICK(p->name##upper, p->name.lower)
    return kernel(p->func, DIM(gridDim, X, x), DIM(gridDim, Y, y), DIM(gridDim, Z, z),
                  DIM(blockDim, X, x), DIM(blockDim, Y, y), DIM(blockDim, Z, z), p->sharedMemBytes, p->kernelParams);
}
#define PLACE Node *node, Graph graph, const Node *after, size_t count
#define ADD(...) add(node, graph, after, count, __VA_ARGS__)
Result PICK(cuGraphCreate, hipGraphCreate)(Graph *graph, unsigned flags) { *graph = calloc(1, sizeof(struct graph)); return OK; }
Result PICK(cuGraphDestroy, hipGraphDestroy)(Graph graph) { return release(graph); }
Result PICK(cuGraphAddEmptyNode, hipGraphAddEmptyNode)(PLACE) { return ADD((struct work){EMPTY_NODE}); }
Result PICK(cuGraphAddHostNode, hipGraphAddHostNode)(PLACE, const HostCall *p) { return ADD((struct work){HOST_NODE, .host = *p}); }
Result PICK(cuGraphAddKernelNode, hipGraphAddKernelNode)(PLACE, const KernelParams *p) { return ADD(kernel_node(p)); }
Result PICK(cuGraphAddMemcpyNode, hipDrvGraphAddMemcpyNode)(PLACE, const Copy *p, Context c) {
    return c ? ADD((struct work){COPY_NODE, .copy = *p}) : INVALID_CONTEXT;
}
Result PICK(cuGraphAddMemsetNode, hipDrvGraphAddMemsetNode)(PLACE, const Fill *p, Context c) {
    return c ? ADD((struct work){FILL_NODE, .fill = *p}) : INVALID_CONTEXT;
}
Result PICK(cuGraphAddDependencies, hipGraphAddDependencies)(Graph graph, const Node *from, const Node *to, size_t count) {
    for (size_t i = 0; i < count; i++) ((struct work *)to[i])->after |= 1u << ((struct work *)from[i])->index;
    return OK;
}
Result PICK(cuGraphGetNodes, hipGraphGetNodes)(Graph handle, Node *nodes, size_t *count) {
    struct graph *graph = (struct graph *)handle;
    for (unsigned i = 0; nodes && i < *count; i++) nodes[i] = (Node)&graph->nodes[i];
    *count = graph->count;
    return OK;
}
/* Node 1 is of a type that the vendors number differently, and node 2 of one that only HIP has. */
Result PICK(cuGraphNodeGetType, hipGraphNodeGetType)(Node node, NodeType *type) {
    *type = node == (Node)1 ? PICK(CU_GRAPH_NODE_TYPE_BATCH_MEM_OP, hipGraphNodeTypeBatchMemOp)
          : node == (Node)2 ? PICK((NodeType)1000, hipGraphNodeTypeMemcpyFromSymbol) : ((struct work *)node)->type;
    return OK;
}

static Result instantiate(GraphExec *exec, Graph graph) {
    *exec = memcpy(malloc(sizeof(struct graph)), graph, sizeof(struct graph));
    return OK;
}
Result PICK(cuGraphInstantiate_v2, hipGraphInstantiate)(GraphExec *exec, Graph graph, Node *failed, char *log, size_t size) {
    if (graph) return instantiate(exec, graph);
    *failed = (Node)7;
    snprintf(log, size, "no graph");
    return INVALID_VALUE;
}
Result PICK(cuGraphInstantiateWithFlags, hipGraphInstantiateWithFlags)(GraphExec *exec, Graph graph, unsigned long long flags) {
    REQUIRE(flags == PICK(CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH, hipGraphInstantiateFlagAutoFreeOnLaunch), INVALID_VALUE);
    return instantiate(exec, graph);
}
Result PICK(cuGraphExecKernelNodeSetParams, hipGraphExecKernelNodeSetParams)(GraphExec exec, Node node, const KernelParams *p) {
    ((struct graph *)exec)->nodes[((struct work *)node)->index].launch = kernel_node(p).launch;
    return OK;
}
Result PICK(cuGraphExecDestroy, hipGraphExecDestroy)(GraphExec exec) { return release(exec); }

/* The newest node that can run goes first, so that a lost dependency shows. */
Result PICK(cuGraphLaunch, hipGraphLaunch)(GraphExec exec, Stream s) {
    struct graph *graph = (struct graph *)exec;
    unsigned done = 0;
    for (int i = (int)graph->count - 1; i >= 0; i--) {
        if (done >> i & 1 || graph->nodes[i].after & ~done) continue;
        Result status = submit(s, graph->nodes[i]);
        REQUIRE(status == OK, status);
        done |= 1u << i;
        i = (int)graph->count;
    }
    return OK;
}
