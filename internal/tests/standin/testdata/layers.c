// A runtime and an NCCL on top of the stand-in driver. Like the real ones, they keep the thread's device in its current
// context, and set a device by replacing that.
#include <stdint.h>

int cuCtxGetCurrent(uintptr_t *), cuCtxPushCurrent_v2(uintptr_t), cuCtxPopCurrent_v2(uintptr_t *);
void standin_set_active(int device, int active);

static int set_device(int device) {
	if (device > 3) return 101;
	standin_set_active(device, 1);
	cuCtxPopCurrent_v2(0);
	return cuCtxPushCurrent_v2(1 + device);
}

int cudaRuntimeGetVersion(int *version) { *version = 13020; return 0; }
const char *cudaGetErrorString(int status) { return "no such device"; }
int cudaSetDevice(int device) { return set_device(device); }
int cudaDeviceReset(void) { standin_set_active(2, 0); return 0; }

// A context that is not a primary one is device 0's.
int cudaGetDevice(int *device) {
	uintptr_t ctx;
	cuCtxGetCurrent(&ctx);
	*device = ctx >= 1 && ctx <= 4 ? ctx - 1 : 0;
	return 0;
}

int ncclGetVersion(int *version) { *version = 23203; return 0; }
int ncclCommSplit(void) { return set_device(0); }
int ncclAllReduce(void) { return set_device(0); }
