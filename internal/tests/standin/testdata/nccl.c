// An NCCL with no peers. Like the real one, it keeps a group for each thread.
#include <stdint.h>
#include <string.h>
#include <unistd.h>

#ifndef VERSION
#define VERSION 23203
#endif

enum { INVALID_ARGUMENT = 4, INVALID_USAGE = 5, IN_PROGRESS = 7 };
typedef struct { unsigned char bytes[128]; } id;
struct config { size_t size; unsigned magic, version; int blocking; };

static __thread const char *last_error = "";
static __thread char parameter[64];
static __thread int depth;
static __thread uintptr_t *pending;

int ncclGetVersion(int *version) { *version = VERSION; return 0; }
const char *ncclGetErrorString(int status) { return status == INVALID_ARGUMENT ? "invalid argument" : "other"; }
const char *ncclGetLastError(void *comm) { return last_error; }

int ncclGetUniqueId(id *out) {
	for (int i = 0; i < 128; i++) out->bytes[i] = 255 - i * 255 / 127;
	return 0;
}

// A communicator is count * 1000 + rank.
int ncclCommInitRank(uintptr_t *comm, int count, id given, int rank) {
	id made;
	ncclGetUniqueId(&made);
	if (memcmp(&made, &given, sizeof made)) return last_error = "that ID is not mine\n", INVALID_ARGUMENT;
	*comm = count * 1000 + rank;
	return 0;
}

int ncclCommInitRankConfig(uintptr_t *comm, int count, id given, int rank, struct config *config) {
	if (config->magic != 0xcafebeef) return INVALID_ARGUMENT;
	int status = ncclCommInitRank(comm, count, given, rank);
	return status ? status : config->blocking ? 0 : IN_PROGRESS;
}

// The sleeps let Go move the goroutine to another thread when the call returns.
int ncclCommCuDevice(uintptr_t comm, int *device) { usleep(100); return last_error = comm % 2 ? "odd" : "even", INVALID_ARGUMENT; }

int ncclParamGetParameter(const char *key, const char **value, int *length) {
	usleep(100);
	*value = strcpy(parameter, key);
	*length = strlen(key);
	return 0;
}

int ncclCommCount(uintptr_t comm, int *count) { *count = comm / 1000; return 0; }
int ncclCommSplit(uintptr_t comm, int color, int key, uintptr_t *child, void *config) { pending = child; return depth ? 0 : INVALID_USAGE; }
int ncclAllReduce(void *send, void *receive, size_t count, int type, int op, uintptr_t comm, void *stream) { return 0; }
// The operation is the first four bytes of its scalar.
int ncclRedOpCreatePreMulSum(int *op, int *scalar, int type, int on_host) { *op = *scalar; return on_host ? 0 : INVALID_ARGUMENT; }
int ncclGroupStart(void) { depth++; return 0; }

int ncclGroupEnd(void) {
	if (!depth) return INVALID_USAGE;
	if (!--depth && pending) *pending = 7001, pending = 0;
	return 0;
}
