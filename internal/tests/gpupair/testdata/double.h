/* What the parts of the test double of CUDA share. Every type, layout and number comes from the real header. */
#include <cuda.h>

/* The header renames these to newer signatures than the ones that are bound. */
#undef cuMemPrefetchAsync
#undef cuGraphAddDependencies

#define REQUIRE(condition, status) do { if (!(condition)) return status; } while (0)

enum { MEMORY = 1 << 30 };

/* The calling thread's device, or -1 where it has no current context. */
int current_device(void);
#define REQUIRE_CONTEXT() REQUIRE(current_device() >= 0, CUDA_ERROR_INVALID_CONTEXT)
