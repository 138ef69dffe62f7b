/* Lists that can be too small, structs with a version word, and names by pattern. */
#include <stddef.h>

typedef enum { GR_OK, GR_FAILED, GR_TOO_SMALL } gr_status;
typedef struct { unsigned version; long long total; } grMemory_v2_t;
#define grMemory_v2 (unsigned)(sizeof(grMemory_v2_t) | 2 << 24)
typedef struct { char tag; short version; } grTiny_v1_t;
#define grTiny_v1 (-3)
typedef struct { double rate; size_t size; } gr_options;
typedef struct { _Alignas(64) int size; } gr_aligned;

const char *gr_text(gr_status status);
gr_status gr_pids(int key, unsigned *count, unsigned *pids, int *kind);
gr_status gr_pages(long long *pages, char *text, size_t *count);
gr_status gr_name(char *name, unsigned *size);
void gr_no_status(int *values, int *count);
gr_status gr_versioned(grMemory_v2_t *memory, grTiny_v1_t *tiny, gr_options *late, gr_aligned *aligned);
gr_status gr_listed(grMemory_v2_t *memory, short *values, int *count);
