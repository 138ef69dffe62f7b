/* A test double of the HIP that reads a batch of operations only when its stream gets there. */
#include <stdint.h>

struct operation { uint32_t kind; uint64_t address, value, unused[3]; };

static const struct operation *batch;
static void (*callback)(void *stream, int status, void *data);
static void *callback_data;

int hipRuntimeGetVersion(int *version) { *version = 60400000; return 0; }
const char *hipGetErrorString(int status) { return ""; }
int hipStreamBatchMemOp(void *stream, unsigned count, const struct operation *operations, unsigned flags) { batch = operations; return 0; }
int hipStreamAddCallback(void *stream, void *function, void *data, unsigned flags) { callback = function; callback_data = data; return 0; }

/* Its status is the first operation's value. */
int hipStreamSynchronize(void *stream) {
    int value = batch->value;
    if (callback) callback(stream, 0, callback_data);
    callback = 0;
    return value;
}
