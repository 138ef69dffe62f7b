/* Memory, streams, events, modules and graphs of a test double of CUDA. Its device memory is the host's. Work is
   done at once, but for a stream's host function, which gets a thread and keeps the whole device busy. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "double.h"

enum { MAX_NODES = 8, BLOCK = 4096 };

/* launch holds what the one kernel writes: its grid, block, shared bytes and second argument. */
struct launch { uint32_t values[8]; void *out; };
struct work {
    CUgraphNodeType type;
    union { struct launch launch; CUDA_MEMCPY3D copy; CUDA_MEMSET_NODE_PARAMS fill; CUDA_HOST_NODE_PARAMS host; };
    /* after has a bit for each node that must run first. */
    unsigned index, after;
};
struct graph { struct work nodes[MAX_NODES]; unsigned count; };
struct stream { unsigned flags; int priority; struct graph *capture; };

static char *address(CUmemorytype type, const void *host, CUdeviceptr device) {
    return type == CU_MEMORYTYPE_HOST ? (char *)host : type == CU_MEMORYTYPE_DEVICE || type == CU_MEMORYTYPE_UNIFIED ? (char *)device : NULL;
}

static CUresult copy_box(const CUDA_MEMCPY3D *c) {
    char *to = address(c->dstMemoryType, c->dstHost, c->dstDevice), *from = address(c->srcMemoryType, c->srcHost, c->srcDevice);
    REQUIRE(to && from, CUDA_ERROR_INVALID_VALUE);
    for (size_t z = 0; z < c->Depth; z++)
        for (size_t y = 0; y < c->Height; y++)
            memcpy(to + ((c->dstZ + z) * c->dstHeight + c->dstY + y) * c->dstPitch + c->dstXInBytes,
                   from + ((c->srcZ + z) * c->srcHeight + c->srcY + y) * c->srcPitch + c->srcXInBytes, c->WidthInBytes);
    return CUDA_SUCCESS;
}

static CUresult run(const struct work *w) {
    if (w->type == CU_GRAPH_NODE_TYPE_KERNEL) memcpy(w->launch.out, w->launch.values, sizeof w->launch.values);
    if (w->type == CU_GRAPH_NODE_TYPE_HOST) w->host.fn(w->host.userData);
    for (size_t y = 0; w->type == CU_GRAPH_NODE_TYPE_MEMSET && y < w->fill.height; y++)
        for (size_t x = 0; x < w->fill.width; x++)
            memcpy((char *)w->fill.dst + y * w->fill.pitch + x * w->fill.elementSize, &w->fill.value, w->fill.elementSize);
    return w->type == CU_GRAPH_NODE_TYPE_MEMCPY ? copy_box(&w->copy) : CUDA_SUCCESS;
}

static atomic_int busy;
static pthread_t host_thread;
static int joinable;

static CUresult drain(void) {
    if (joinable) pthread_join(host_thread, NULL);
    joinable = 0;
    return CUDA_SUCCESS;
}

static CUresult add(CUgraphNode *node, CUgraph handle, const CUgraphNode *after, size_t count, struct work w) {
    struct graph *graph = (struct graph *)handle;
    REQUIRE(graph->count < MAX_NODES, CUDA_ERROR_OUT_OF_MEMORY);
    for (size_t i = 0; i < count; i++) w.after |= 1u << ((struct work *)after[i])->index;
    w.index = graph->count++;
    graph->nodes[w.index] = w;
    if (node) *node = (CUgraphNode)&graph->nodes[w.index];
    return CUDA_SUCCESS;
}

static struct graph *capture_of(CUstream stream) {
    return !stream || stream == CU_STREAM_LEGACY || stream == CU_STREAM_PER_THREAD
        ? NULL : ((struct stream *)stream)->capture;
}

static CUresult submit(CUstream stream, struct work w) {
    REQUIRE_CONTEXT();
    struct graph *graph = capture_of(stream);
    if (graph) {
        w.after = (1u << graph->count) - 1;
        return add(NULL, (CUgraph)graph, NULL, 0, w);
    }
    drain();
    return run(&w);
}

/* Memory. */

static CUresult allocate(void *out, size_t size) {
    REQUIRE_CONTEXT();
    REQUIRE(size <= MEMORY, CUDA_ERROR_OUT_OF_MEMORY);
    *(void **)out = malloc(size);
    return CUDA_SUCCESS;
}
static CUresult release(void *p) { drain(); free(p); return CUDA_SUCCESS; }
static CUresult copy(void *to, const void *from, size_t size, CUstream stream) {
    CUDA_MEMCPY3D c = {.dstMemoryType = CU_MEMORYTYPE_HOST, .dstHost = to, .srcMemoryType = CU_MEMORYTYPE_HOST, .srcHost = from, .WidthInBytes = size, .Height = 1, .Depth = 1};
    return submit(stream, (struct work){CU_GRAPH_NODE_TYPE_MEMCPY, .copy = c});
}
static CUresult fill(CUdeviceptr to, unsigned value, unsigned size, size_t count, CUstream stream) {
    return submit(stream, (struct work){CU_GRAPH_NODE_TYPE_MEMSET, .fill = {.dst = to, .value = value, .elementSize = size, .width = count, .height = 1}});
}

CUresult cuMemGetInfo(size_t *unused, size_t *total) { *unused = MEMORY / 2; *total = MEMORY; return CUDA_SUCCESS; }
CUresult cuMemAlloc(CUdeviceptr *p, size_t size) { return allocate(p, size); }
CUresult cuMemAllocAsync(CUdeviceptr *p, size_t size, CUstream stream) { return allocate(p, size); }
CUresult cuMemAllocManaged(CUdeviceptr *p, size_t size, unsigned flags) {
    return flags == CU_MEM_ATTACH_GLOBAL ? allocate(p, size) : CUDA_ERROR_INVALID_VALUE;
}
CUresult cuMemFree(CUdeviceptr p) { return release((void *)p); }
CUresult cuMemFreeAsync(CUdeviceptr p, CUstream stream) { return release((void *)p); }
CUresult cuMemPrefetchAsync(CUdeviceptr p, size_t size, int device, CUstream stream) {
    return device == CU_DEVICE_CPU ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}
CUresult cuMemAllocHost(void **p, size_t size) { return allocate(p, size); }
CUresult cuMemHostAlloc(void **p, size_t size, unsigned flags) {
    return !flags || flags == CU_MEMHOSTALLOC_DEVICEMAP ? allocate(p, size) : CUDA_ERROR_INVALID_VALUE;
}
CUresult cuMemFreeHost(void *p) { return release(p); }

static void *registered;
CUresult cuMemHostRegister(void *p, size_t size, unsigned flags) {
    REQUIRE(size == BLOCK && flags == CU_MEMHOSTREGISTER_PORTABLE, CUDA_ERROR_INVALID_VALUE);
    registered = p;
    return CUDA_SUCCESS;
}
CUresult cuMemHostUnregister(void *p) {
    REQUIRE(p == registered, CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED);
    registered = NULL;
    return CUDA_SUCCESS;
}
CUresult cuMemHostGetDevicePointer(CUdeviceptr *p, void *host, unsigned flags) { *p = (CUdeviceptr)host; return CUDA_SUCCESS; }

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t size) { return copy((void *)to, (void *)from, size, 0); }
CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream s) { return copy((void *)to, (void *)from, size, s); }
CUresult cuMemcpyHtoD(CUdeviceptr to, const void *from, size_t size) { return copy((void *)to, from, size, 0); }
CUresult cuMemcpyDtoH(void *to, CUdeviceptr from, size_t size) { return copy(to, (void *)from, size, 0); }
CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t size) { return copy((void *)to, (void *)from, size, 0); }
CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t size, CUstream s) { return copy((void *)to, from, size, s); }
CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t size, CUstream s) { return copy(to, (void *)from, size, s); }
CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream s) { return copy((void *)to, (void *)from, size, s); }
CUresult cuMemcpy3D(const CUDA_MEMCPY3D *c) { return c ? submit(0, (struct work){CU_GRAPH_NODE_TYPE_MEMCPY, .copy = *c}) : CUDA_ERROR_INVALID_VALUE; }
CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D *c, CUstream s) { return submit(s, (struct work){CU_GRAPH_NODE_TYPE_MEMCPY, .copy = *c}); }
CUresult cuMemsetD8(CUdeviceptr p, unsigned char v, size_t n) { return fill(p, v, 1, n, 0); }
CUresult cuMemsetD16(CUdeviceptr p, unsigned short v, size_t n) { return fill(p, v, 2, n, 0); }
CUresult cuMemsetD32(CUdeviceptr p, unsigned v, size_t n) { return fill(p, v, 4, n, 0); }
CUresult cuMemsetD8Async(CUdeviceptr p, unsigned char v, size_t n, CUstream s) { return fill(p, v, 1, n, s); }
CUresult cuMemsetD16Async(CUdeviceptr p, unsigned short v, size_t n, CUstream s) { return fill(p, v, 2, n, s); }
CUresult cuMemsetD32Async(CUdeviceptr p, unsigned v, size_t n, CUstream s) { return fill(p, v, 4, n, s); }

/* Streams and events. */

static CUresult new_stream(CUstream *out, unsigned flags, int priority) {
    REQUIRE_CONTEXT();
    struct stream *stream = malloc(sizeof *stream);
    *stream = (struct stream){flags, priority};
    *out = (CUstream)stream;
    return CUDA_SUCCESS;
}
CUresult cuStreamCreate(CUstream *s, unsigned flags) { return new_stream(s, flags, 0); }
CUresult cuStreamCreateWithPriority(CUstream *s, unsigned flags, int priority) { return new_stream(s, flags, priority); }
CUresult cuStreamDestroy(CUstream s) { return release(s); }
/* The default stream has a flag that no header knows. */
CUresult cuStreamGetFlags(CUstream s, unsigned *flags) { *flags = s ? ((struct stream *)s)->flags : 64; return CUDA_SUCCESS; }
CUresult cuStreamGetPriority(CUstream s, int *priority) { *priority = ((struct stream *)s)->priority; return CUDA_SUCCESS; }
CUresult cuStreamQuery(CUstream s) { return busy ? CUDA_ERROR_NOT_READY : CUDA_SUCCESS; }
CUresult cuStreamSynchronize(CUstream s) { return drain(); }
CUresult cuCtxSynchronize(void) { return drain(); }
CUresult cuStreamWaitEvent(CUstream s, CUevent e, unsigned flags) { return e && !flags ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE; }

CUresult cuStreamBeginCapture(CUstream s, CUstreamCaptureMode mode) {
    REQUIRE(mode == CU_STREAM_CAPTURE_MODE_THREAD_LOCAL, CUDA_ERROR_INVALID_VALUE);
    ((struct stream *)s)->capture = calloc(1, sizeof(struct graph));
    return CUDA_SUCCESS;
}
CUresult cuStreamEndCapture(CUstream s, CUgraph *graph) {
    *graph = (CUgraph)capture_of(s);
    ((struct stream *)s)->capture = NULL;
    return CUDA_SUCCESS;
}
CUresult cuStreamIsCapturing(CUstream s, CUstreamCaptureStatus *status) {
    *status = capture_of(s) ? CU_STREAM_CAPTURE_STATUS_ACTIVE
                            : CU_STREAM_CAPTURE_STATUS_NONE;
    return CUDA_SUCCESS;
}

struct event { unsigned flags, time; };
CUresult cuEventCreate(CUevent *out, unsigned flags) {
    struct event *event = malloc(sizeof *event);
    *event = (struct event){flags};
    *out = (CUevent)event;
    return CUDA_SUCCESS;
}
CUresult cuEventDestroy(CUevent e) { return release(e); }
CUresult cuEventRecord(CUevent e, CUstream s) { static unsigned clock; ((struct event *)e)->time = ++clock; return CUDA_SUCCESS; }
CUresult cuEventQuery(CUevent e) { return busy ? CUDA_ERROR_NOT_READY : CUDA_SUCCESS; }
CUresult cuEventSynchronize(CUevent e) { return drain(); }
CUresult cuEventElapsedTime(float *ms, CUevent first, CUevent second) {
    struct event *start = (struct event *)first, *end = (struct event *)second;
    REQUIRE(!((start->flags | end->flags) & CU_EVENT_DISABLE_TIMING), CUDA_ERROR_INVALID_HANDLE);
    *ms = (float)end->time - (float)start->time;
    return CUDA_SUCCESS;
}

static void *call_host(void *call) {
    ((CUDA_HOST_NODE_PARAMS *)call)->fn(((CUDA_HOST_NODE_PARAMS *)call)->userData);
    busy = 0;
    return NULL;
}
CUresult cuLaunchHostFunc(CUstream s, CUhostFn fn, void *data) {
    static CUDA_HOST_NODE_PARAMS call;
    drain();
    call = (CUDA_HOST_NODE_PARAMS){.fn = fn, .userData = data};
    busy = joinable = 1;
    return pthread_create(&host_thread, NULL, call_host, &call) ? CUDA_ERROR_OUT_OF_MEMORY : CUDA_SUCCESS;
}

/* There is one module, with the kernel shape and the variable of kernels.ptx. */

static struct { uint32_t answer; int shared; } module = {42};

static CUresult load(CUmodule *out, const char *image) {
    REQUIRE(strstr(image, ".entry shape"), CUDA_ERROR_INVALID_PTX);
    *out = (CUmodule)&module;
    return CUDA_SUCCESS;
}
CUresult cuModuleLoadData(CUmodule *m, const void *image) { return load(m, image); }
CUresult cuModuleLoadDataEx(CUmodule *m, const void *image, unsigned count, CUjit_option *options, void **values) {
    for (unsigned i = 0; i < count; i++) {
        if (options[i] == CU_JIT_MAX_THREADS_PER_BLOCK) values[i] = (void *)256;
        else REQUIRE(options[i] == CU_JIT_OPTIMIZATION_LEVEL, CUDA_ERROR_INVALID_VALUE);
    }
    return load(m, image);
}
CUresult cuModuleLoad(CUmodule *m, const char *path) {
    char image[BLOCK];
    FILE *file = fopen(path, "r");
    REQUIRE(file, CUDA_ERROR_FILE_NOT_FOUND);
    image[fread(image, 1, sizeof image - 1, file)] = 0;
    fclose(file);
    return load(m, image);
}
CUresult cuModuleUnload(CUmodule m) { return m == (CUmodule)&module ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE; }
CUresult cuModuleGetFunction(CUfunction *f, CUmodule m, const char *name) {
    REQUIRE(!strcmp(name, "shape"), CUDA_ERROR_NOT_FOUND);
    *f = (CUfunction)&module.shared;
    return CUDA_SUCCESS;
}
CUresult cuModuleGetGlobal(CUdeviceptr *p, size_t *size, CUmodule m, const char *name) {
    REQUIRE(!strcmp(name, "answer"), CUDA_ERROR_NOT_FOUND);
    *p = (CUdeviceptr)&module.answer;
    *size = sizeof module.answer;
    return CUDA_SUCCESS;
}
CUresult cuFuncSetAttribute(CUfunction f, CUfunction_attribute attribute, int value) {
    REQUIRE(attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, CUDA_ERROR_INVALID_VALUE);
    *(int *)f = value;
    return CUDA_SUCCESS;
}
CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction f) {
    REQUIRE(attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, CUDA_ERROR_INVALID_VALUE);
    *value = *(int *)f;
    return CUDA_SUCCESS;
}
CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction f, int threads, size_t shared) {
    *blocks = 2048 / threads;
    return CUDA_SUCCESS;
}

#define DIMENSIONS unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz, unsigned shared
static struct work kernel(const void *f, DIMENSIONS, void **args) {
    struct launch launch = {{gx, gy, gz, bx, by, bz, shared, *(uint32_t *)args[1]}, *(void **)args[0]};
    return (struct work){f == &module.shared ? CU_GRAPH_NODE_TYPE_KERNEL : CU_GRAPH_NODE_TYPE_EMPTY, .launch = launch};
}
CUresult cuLaunchKernel(CUfunction f, DIMENSIONS, CUstream s, void **args, void **extra) {
    REQUIRE(gx && !extra, CUDA_ERROR_INVALID_CLUSTER_SIZE);
    return submit(s, kernel(f, gx, gy, gz, bx, by, bz, shared, args));
}
CUresult cuLaunchCooperativeKernel(CUfunction f, DIMENSIONS, CUstream s, void **args) {
    return submit(s, kernel(f, gx, gy, gz, bx, by, bz, shared, args));
}

/* Graphs. */

static struct work kernel_node(const CUDA_KERNEL_NODE_PARAMS *p) {
    return kernel(p->func, p->gridDimX, p->gridDimY, p->gridDimZ,
                  p->blockDimX, p->blockDimY, p->blockDimZ, p->sharedMemBytes, p->kernelParams);
}
#define PLACE CUgraphNode *node, CUgraph graph, const CUgraphNode *after, size_t count
#define ADD(...) add(node, graph, after, count, __VA_ARGS__)
CUresult cuGraphCreate(CUgraph *graph, unsigned flags) { *graph = calloc(1, sizeof(struct graph)); return CUDA_SUCCESS; }
CUresult cuGraphDestroy(CUgraph graph) { return release(graph); }
CUresult cuGraphAddEmptyNode(PLACE) { return ADD((struct work){CU_GRAPH_NODE_TYPE_EMPTY}); }
CUresult cuGraphAddHostNode(PLACE, const CUDA_HOST_NODE_PARAMS *p) { return ADD((struct work){CU_GRAPH_NODE_TYPE_HOST, .host = *p}); }
CUresult cuGraphAddKernelNode(PLACE, const CUDA_KERNEL_NODE_PARAMS *p) { return ADD(kernel_node(p)); }
CUresult cuGraphAddMemcpyNode(PLACE, const CUDA_MEMCPY3D *p, CUcontext c) {
    return c ? ADD((struct work){CU_GRAPH_NODE_TYPE_MEMCPY, .copy = *p}) : CUDA_ERROR_INVALID_CONTEXT;
}
CUresult cuGraphAddMemsetNode(PLACE, const CUDA_MEMSET_NODE_PARAMS *p, CUcontext c) {
    return c ? ADD((struct work){CU_GRAPH_NODE_TYPE_MEMSET, .fill = *p}) : CUDA_ERROR_INVALID_CONTEXT;
}
CUresult cuGraphAddDependencies(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to, size_t count) {
    for (size_t i = 0; i < count; i++) ((struct work *)to[i])->after |= 1u << ((struct work *)from[i])->index;
    return CUDA_SUCCESS;
}
CUresult cuGraphGetNodes(CUgraph handle, CUgraphNode *nodes, size_t *count) {
    struct graph *graph = (struct graph *)handle;
    for (unsigned i = 0; nodes && i < *count; i++) nodes[i] = (CUgraphNode)&graph->nodes[i];
    *count = graph->count;
    return CUDA_SUCCESS;
}
/* CUgraphNode 1 is of a type that the vendors number differently, and node 2 of one that only HIP has. */
CUresult cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType *type) {
    *type = node == (CUgraphNode)2 ? (CUgraphNodeType)1000 : ((struct work *)node)->type;
    return CUDA_SUCCESS;
}

static CUresult instantiate(CUgraphExec *exec, CUgraph graph) {
    *exec = memcpy(malloc(sizeof(struct graph)), graph, sizeof(struct graph));
    return CUDA_SUCCESS;
}
CUresult cuGraphInstantiate_v2(CUgraphExec *exec, CUgraph graph, CUgraphNode *failed, char *log, size_t size) {
    if (graph) return instantiate(exec, graph);
    *failed = (CUgraphNode)7;
    snprintf(log, size, "no graph");
    return CUDA_ERROR_INVALID_VALUE;
}
CUresult cuGraphInstantiateWithFlags(CUgraphExec *exec, CUgraph graph, unsigned long long flags) {
    REQUIRE(flags == CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH, CUDA_ERROR_INVALID_VALUE);
    return instantiate(exec, graph);
}
CUresult cuGraphExecKernelNodeSetParams(CUgraphExec exec, CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS *p) {
    ((struct graph *)exec)->nodes[((struct work *)node)->index].launch = kernel_node(p).launch;
    return CUDA_SUCCESS;
}
CUresult cuGraphExecDestroy(CUgraphExec exec) { return release(exec); }

/* The newest node that can run goes first, so that a lost dependency shows. */
CUresult cuGraphLaunch(CUgraphExec exec, CUstream s) {
    struct graph *graph = (struct graph *)exec;
    unsigned done = 0;
    for (int i = (int)graph->count - 1; i >= 0; i--) {
        if (done >> i & 1 || graph->nodes[i].after & ~done) continue;
        CUresult status = submit(s, graph->nodes[i]);
        REQUIRE(status == CUDA_SUCCESS, status);
        done |= 1u << i;
        i = (int)graph->count;
    }
    return CUDA_SUCCESS;
}
