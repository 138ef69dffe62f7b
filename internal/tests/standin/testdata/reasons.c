// More of the stand-in driver: what it keeps for each device, and what it tells beside its statuses.
#include <errno.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static int active[4];
void standin_set_active(int device, int value) { active[device] = value; }
int cuDevicePrimaryCtxGetState(int device, unsigned *flags, int *state) { *state = active[device]; return 0; }

int cuCtxGetCurrent(uintptr_t *);

int cuCtxGetFlags(unsigned *flags) {
	enum { CONTEXT_IS_DESTROYED = 709 };
	uintptr_t ctx;
	cuCtxGetCurrent(&ctx);
	return active[ctx - 1] ? 0 : CONTEXT_IS_DESTROYED;
}

enum { NOT_READY = 600 };
int cuEventQuery(void) { return NOT_READY; }
int cuEventElapsedTime_v2(void) { return NOT_READY; }
int cuCheckpointProcessLock(void) { return NOT_READY; }

// Both have one kernel.
int cuModuleEnumerateFunctions(uintptr_t *functions, unsigned most) { if (most) functions[0] = 7; return 0; }
int cuLibraryEnumerateKernels(uintptr_t *kernels, unsigned most) { if (most) kernels[0] = 7; return 0; }

static void (*logger)(void *, int, const char *, size_t);
static void *logger_data;
int cuLogsRegisterCallback(void *fn, void *data, uintptr_t *handle) { logger = fn; logger_data = data; *handle = 9; return 0; }
int cuLogsUnregisterCallback(uintptr_t handle) { return handle == 9 && logger ? (logger = 0, 0) : 1; }

// It logs at the level that the limit gives. The length leaves out the end of the text.
int cuCtxSetLimit(int limit) {
	if (logger) logger(logger_data, limit, "too large\nunrelated", 10);
	return 1;
}

int cuModuleLoadDataEx(uintptr_t *module, const char *image, unsigned count, int *options, uintptr_t *values) {
	enum { ERROR_LOG = 5, ERROR_LOG_SIZE = 6, INVALID_PTX = 218 };
	if (strstr(image, ".entry")) return *module = 3, 0;
	if (count == 2 && options[0] == ERROR_LOG && options[1] == ERROR_LOG_SIZE) snprintf((char *)values[0], values[1], "line 1: %s?\n", image);
	return INVALID_PTX;
}

int cuDevicePrimaryCtxReset_v2(void) { printf("said by C\n"); return 0; }
int cuCtxResetPersistingL2Cache(void) { errno = EBUSY; return 0; }

// This handler passes a fault on to Go's, but does not ask for the signal stack.
static struct sigaction before;
static void on_fault(int signal, siginfo_t *info, void *context) { before.sa_sigaction(signal, info, context); }

#ifdef HANDLER_AT_LOAD
__attribute__((constructor))
#endif
int cuCtxSynchronize(void) { return sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO}, &before); }
