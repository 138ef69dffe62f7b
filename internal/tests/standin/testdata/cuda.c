// A CUDA driver in host memory. Like the real one, it keeps the current context and a capture for each thread, and it
// refuses what is done in the wrong context. Work runs at once, or when its graph is launched.
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef VERSION
#define VERSION 13020
#endif

enum { INVALID_VALUE = 1, OUT_OF_MEMORY = 2, STUB = 34, INVALID_CONTEXT = 201, NOT_FOUND = 500, NOT_READY = 600, WRONG_THREAD = 908 };

// Contexts are small numbers, which Go's collector would refuse as pointers.
static __thread uintptr_t contexts[16];
static __thread int depth;
static uintptr_t current(void) { return depth ? contexts[depth - 1] : 0; }

int cuDriverGetVersion(int *version) { *version = VERSION; return VERSION ? 0 : STUB; }
int cuInit(unsigned flags) { return flags ? INVALID_VALUE : 0; }
int cuDeviceGet(int *device, int ordinal) { *device = ordinal; return 0; }
int cuDeviceGetName(char *name, int len, int device) { snprintf(name, len, "Stand-in %d", device); return 0; }
int cuDevicePrimaryCtxRetain(uintptr_t *ctx, int device) { *ctx = 1 + device; return 0; }
int cuDevicePrimaryCtxRelease_v2(int device) { return 0; }
int cuCtxGetCurrent(uintptr_t *ctx) { *ctx = current(); return 0; }

int cuGetErrorString(int status, const char **text) {
	*text = status == OUT_OF_MEMORY ? "out of memory" : status == STUB ? "this is a stub" : NULL;
	return *text ? 0 : INVALID_VALUE;
}

int cuCtxPushCurrent_v2(uintptr_t ctx) {
	if (!ctx || depth == 16) return INVALID_CONTEXT;
	contexts[depth++] = ctx;
	return 0;
}

int cuCtxPopCurrent_v2(uintptr_t *ctx) {
#ifdef POP_FAILS
	return INVALID_CONTEXT;
#endif
	if (!depth) return INVALID_CONTEXT;
	if (ctx) *ctx = current();
	depth--;
	return 0;
}

// An allocation is a block of BLOCK bytes at a multiple of that, whose first word is its context.
enum { BLOCK = 1 << 16, HEAD = 16 };
static uintptr_t owner(uintptr_t address) { return *(uintptr_t *)(address & ~(uintptr_t)(BLOCK - 1)); }

int cuMemAlloc_v2(uintptr_t *address, size_t size) {
	if (!current()) return INVALID_CONTEXT;
	if (size > BLOCK - HEAD) return OUT_OF_MEMORY;
	uintptr_t *block = aligned_alloc(BLOCK, BLOCK);
	*block = current();
	*address = (uintptr_t)block + HEAD;
	return 0;
}

int cuMemFree_v2(uintptr_t address) {
	if (owner(address) != current()) return INVALID_CONTEXT;
	free((void *)(address - HEAD));
	return 0;
}

int cuMemGetInfo_v2(size_t *available, size_t *total) { *available = 1; *total = SIZE_MAX; return 0; }
int cuMemHostAlloc(void **p, size_t size, unsigned flags) { *p = malloc(size); return 0; }
int cuMemFreeHost(void *p) { free(p); return 0; }
int cuPointerGetAttribute(uintptr_t *data, int attribute, uintptr_t address) { *data = owner(address); return attribute == 1 ? 0 : INVALID_VALUE; }

struct work { enum { COPY, ADD, CALL } kind; void *a, *b, *c; size_t n; };
struct graph { int count; struct work work[8]; };
struct stream { uintptr_t ctx; struct graph *capture; int busy; };
static __thread struct stream *capturing;

static void run(struct work w) {
	if (w.kind == COPY) memcpy(w.a, w.b, w.n);
	if (w.kind == CALL) ((void (*)(void *))w.a)(w.b);
	for (size_t i = 0; w.kind == ADD && i < w.n; i++) ((float *)w.c)[i] = ((float *)w.a)[i] + ((float *)w.b)[i];
}

static int submit(struct stream *s, uintptr_t ctx, struct work w) {
	if (ctx != current() || (s && s->ctx != ctx)) return INVALID_CONTEXT;
	if (s && s->capture) {
		if (capturing != s) return WRONG_THREAD;
		s->capture->work[s->capture->count++] = w;
	} else {
		run(w);
	}
	return 0;
}

int cuMemcpyHtoDAsync_v2(uintptr_t dst, void *src, size_t n, struct stream *s) { return submit(s, owner(dst), (struct work){COPY, (void *)dst, src, 0, n}); }
int cuMemcpyDtoHAsync_v2(void *dst, uintptr_t src, size_t n, struct stream *s) { return submit(s, owner(src), (struct work){COPY, dst, (void *)src, 0, n}); }
int cuMemcpyHtoD_v2(uintptr_t dst, void *src, size_t n) { return cuMemcpyHtoDAsync_v2(dst, src, n, 0); }
int cuMemcpyDtoH_v2(void *dst, uintptr_t src, size_t n) { return cuMemcpyDtoHAsync_v2(dst, src, n, 0); }
int cuLaunchHostFunc(struct stream *s, void *fn, void *data) { return submit(s, current(), (struct work){CALL, fn, data}); }

int cuStreamCreate(struct stream **s, unsigned flags) {
	*s = calloc(1, sizeof **s);
	return ((*s)->ctx = current()) ? 0 : INVALID_CONTEXT;
}

int cuStreamDestroy_v2(struct stream *s) { free(s); return 0; }
int cuStreamSynchronize(struct stream *s) { return current() ? 0 : INVALID_CONTEXT; }
// The default stream is never ready, and any other is after two queries.
int cuStreamQuery(struct stream *s) { return !s || s->busy-- > 0 ? NOT_READY : 0; }

// A module and its kernel are their context.
int cuModuleLoadData(uintptr_t *module, const char *image) { *module = current(); return strstr(image, ".entry add") ? 0 : INVALID_VALUE; }
int cuModuleGetFunction(uintptr_t *f, uintptr_t module, const char *name) { *f = module; return strcmp(name, "add") ? NOT_FOUND : 0; }

// The kernel RECORD writes the launch's own arguments to where its first argument points.
enum { RECORD = 0x7ec0 };

int cuLaunchKernel(uintptr_t f, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz, unsigned shared,
                   struct stream *s, void **params, void **extra) {
	if (f == RECORD) {
		uint64_t seen[] = {f, gx, gy, gz, bx, by, bz, shared, (uintptr_t)s, (uintptr_t)params, (uintptr_t)extra};
		memcpy(*(void **)params[0], seen, sizeof seen);
		return 0;
	}
	return submit(s, f, (struct work){ADD, *(void **)params[0], *(void **)params[1], *(void **)params[2], *(unsigned *)params[3]});
}

static _Atomic int graphs;

int cuStreamBeginCapture_v2(struct stream *s, int mode) {
	if (capturing) return WRONG_THREAD;
	s->capture = calloc(1, sizeof *s->capture);
	capturing = s;
	graphs++;
	return 0;
}

int cuStreamEndCapture(struct stream *s, struct graph **graph) {
	if (capturing != s) return WRONG_THREAD;
	*graph = s->capture;
	s->capture = 0;
	capturing = 0;
	return 0;
}

int cuGraphDestroy(struct graph *graph) { free(graph); graphs--; return 0; }
int cuGraphExecDestroy(struct graph *graph) { free(graph); return 0; }
int cuGraphInstantiateWithFlags(struct graph **exec, struct graph *graph, uint64_t flags) { *exec = memcpy(malloc(sizeof *graph), graph, sizeof *graph); return 0; }
// The count of devices is that of the graphs alive, for a test of leaks.
int cuDeviceGetCount(int *count) { *count = graphs; return 0; }

int cuGraphLaunch(struct graph *graph, struct stream *s) {
	for (int i = 0; i < graph->count; i++) run(graph->work[i]);
	s->busy = 2;
	return s->ctx == current() ? 0 : INVALID_CONTEXT;
}

int cuGraphGetNodes(struct graph *graph, uintptr_t *nodes, size_t *count) {
	for (size_t i = 0; nodes && i < *count; i++) nodes[i] = 100 + graph->work[i].kind;
	*count = graph->count;
	return 0;
}

// This calls back first and writes its results after, as a call must survive.
int cuOccupancyMaxPotentialBlockSize(int *grid, int *block, uintptr_t f, size_t (*memory)(int), size_t fixed, int limit) {
	size_t bytes = memory ? memory(limit) : fixed;
	*grid = bytes;
	*block = limit;
	return f;
}

struct late { void (*fn)(uintptr_t, int, void *); uintptr_t stream; void *data; };
static void *call_late(void *p) { struct late *l = p; l->fn(l->stream, NOT_FOUND, l->data); return 0; }

// With flags of 1 the callback comes from a thread of C's own. With 2 the call fails.
int cuStreamAddCallback(uintptr_t stream, void *fn, void *data, unsigned flags) {
	struct late late = {fn, stream, data};
	pthread_t thread;
	if (flags == 2) return INVALID_VALUE;
	if (flags == 0) return call_late(&late), 0;
	pthread_create(&thread, 0, call_late, &late);
	return pthread_join(thread, 0);
}
