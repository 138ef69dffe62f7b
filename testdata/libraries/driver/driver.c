// A stand-in for both libraries of table.h. The plain cuMemAlloc is the one that must not be called.
#include <stddef.h>

int cuInit(unsigned flags) { return flags ? 1 : 0; }
int cuDriverGetVersion(int *version) { *version = 12040; return 0; }
int cuMemAlloc(unsigned *address, unsigned size) { return 201; }
int cuMemAlloc_v2(unsigned long long *address, size_t size) { *address = 0x700000000000 + size; return 0; }
int ncclGetVersion(int *version) { *version = 22105; return 0; }
