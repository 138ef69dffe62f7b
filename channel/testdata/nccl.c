// A stand-in for NCCL whose ranks are threads of one process. It keeps the rules that matter to opening a communicator:
// a non-blocking call ends only when all ranks have made it, a split takes the parent's mode and stores its result
// late, and an unfinished call must be aborted from the thread that made it.
#include <pthread.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

enum { SUCCESS = 0, INVALID_ARGUMENT = 4, INVALID_USAGE = 5, IN_PROGRESS = 7 };

typedef struct { unsigned char bytes[128]; } unique_id;
typedef struct { size_t size; unsigned magic, version; int blocking; } config;
typedef struct { int joined, split; } meeting;
typedef struct comm {
  meeting *meeting;
  int rank, count, blocking, busy, failure;
  pthread_t caller;
  struct comm *child, **child_result;
} comm;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static meeting meetings[256];
static int ids, live;

int standin_live(void) { return __atomic_load_n(&live, __ATOMIC_SEQ_CST); }
void standin_fail(comm *c, int result) { __atomic_store_n(&c->failure, result, __ATOMIC_SEQ_CST); }

static comm *make(meeting *m, int rank, int count, int blocking) {
  comm *c = calloc(1, sizeof *c);
  *c = (comm){.meeting = m, .rank = rank, .count = count, .blocking = blocking, .caller = pthread_self()};
  __atomic_add_fetch(&live, 1, __ATOMIC_SEQ_CST);
  return c;
}

static int release(comm *c) {
  free(c);
  __atomic_sub_fetch(&live, 1, __ATOMIC_SEQ_CST);
  return SUCCESS;
}

int ncclGetVersion(int *version) { *version = 21801; return SUCCESS; }
const char *ncclGetErrorString(int result) { return "stand-in's text"; }
const char *ncclGetLastError(comm *c) { return "stand-in's warning"; }
int ncclGroupStart(void) { return SUCCESS; }
int ncclGroupEnd(void) { return SUCCESS; }
int ncclCommCount(comm *c, int *count) { *count = c->count; return SUCCESS; }
int ncclCommUserRank(comm *c, int *rank) { *rank = c->rank; return SUCCESS; }

int ncclGetUniqueId(unique_id *id) {
  memset(id, 0xff, sizeof *id);
  // Ranks meet by this byte. As before NCCL 2.22, it is new each time, even under NCCL_COMM_ID.
  id->bytes[0] = __atomic_add_fetch(&ids, 1, __ATOMIC_SEQ_CST);
  return SUCCESS;
}

int ncclCommInitRankConfig(comm **result, int count, unique_id id, int rank, config *config) {
  if (id.bytes[127] != 0xff || config->magic != 0xcafebeef) return INVALID_ARGUMENT;
  // Nothing could end this wait.
  if (config->blocking && count > 1) return INVALID_USAGE;
  *result = make(&meetings[id.bytes[0]], rank, count, config->blocking);
  (*result)->busy = !config->blocking;
  pthread_mutex_lock(&lock);
  (*result)->meeting->joined++;
  pthread_mutex_unlock(&lock);
  return config->blocking ? SUCCESS : IN_PROGRESS;
}

int ncclCommSplit(comm *c, int color, int key, comm **result, config *config) {
  if (c->busy || c->blocking) return INVALID_USAGE;
  c->child = make(c->meeting, key, c->count, config ? config->blocking : c->blocking);
  c->child_result = result;
  *result = NULL;
  c->busy = 1;
  pthread_mutex_lock(&lock);
  c->meeting->split++;
  pthread_mutex_unlock(&lock);
  return SUCCESS;
}

static void finish(comm *c) {
  if (c->child) *c->child_result = c->child;
  c->child = NULL;
  c->busy = 0;
}

int ncclCommGetAsyncError(comm *c, int *state) {
  pthread_mutex_lock(&lock);
  if (c->busy && (c->child ? c->meeting->split : c->meeting->joined) == c->count) finish(c);
  pthread_mutex_unlock(&lock);
  int failure = __atomic_load_n(&c->failure, __ATOMIC_SEQ_CST);
  *state = failure ? failure : c->busy ? IN_PROGRESS : SUCCESS;
  return SUCCESS;
}

int ncclCommDestroy(comm *c) { return c->busy ? INVALID_ARGUMENT : release(c); }

int ncclCommAbort(comm *c) {
  if (c->busy && !pthread_equal(c->caller, pthread_self())) return INVALID_USAGE;
  finish(c);
  return release(c);
}

int ncclAllReduce(void *in, void *out, size_t count, int type, int op, comm *c, void *stream) {
  return c->blocking ? SUCCESS : IN_PROGRESS;
}

#define UNUSED(name) int name(void) { return INVALID_USAGE; }
UNUSED(ncclCommInitRank) UNUSED(ncclCommInitAll) UNUSED(ncclCommFinalize) UNUSED(ncclCommCuDevice)
UNUSED(ncclRedOpCreatePreMulSum) UNUSED(ncclRedOpDestroy) UNUSED(ncclReduce) UNUSED(ncclBcast) UNUSED(ncclBroadcast)
UNUSED(ncclReduceScatter) UNUSED(ncclAllGather) UNUSED(ncclSend) UNUSED(ncclRecv)
