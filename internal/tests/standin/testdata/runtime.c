// What the CUDA runtime and HIP share: a current device for each thread. NAME gives a function its library's prefix.
#include <string.h>

static __thread int device;

int NAME(RuntimeGetVersion)(int *version) { *version = VERSION; return 0; }
const char *NAME(GetErrorString)(int status) { return "no such device"; }
int NAME(GetDevice)(int *current) { *current = device; return 0; }
int NAME(SetDevice)(int wanted) { return wanted > 3 ? 101 : (device = wanted, 0); }
int NAME(Memcpy)(void *dst, void *src, size_t n, int kind) { memcpy(dst, src, n); return 0; }
