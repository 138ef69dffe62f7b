/* Constants, initializers and members that Go has no plain way to write. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef float vl_real;
typedef char vl_letter;
typedef long vl_long;
typedef bool vl_flag;
typedef void (*vl_handler)(int signal);
typedef enum __attribute__((packed)) { VL_LOW = -1, VL_HIGH = 100 } vl_level;

#define VL_TENTH ((vl_real)0.1)
#define VL_WHOLE ((vl_real)3)
#define VL_LARGE 1e300
#define VL_CUT ((int)-2.9)
#define VL_HIGH_LETTER ((vl_letter)200)
#define VL_ALL_LONG ((vl_long)0xffffffffu)
#define VL_TRUE ((vl_flag)2)
#define VL_BOOL ((bool)1)
#define VL_IGNORE ((vl_handler)1)
#define VL_FAILED ((vl_handler)-1)
#define VL_NO_TEXT ((const char *)0)
#define VL_LAST ((uintptr_t)-1)
#define VL_CAST_LEVEL ((vl_level)255)
#define VL_LEAST (-9223372036854775807LL - 1)
#define VL_SHIFTED (1ul << 31 << 1)
#define VL_WIDE_CHAR L'w'
static const short VL_STATIC = -7;

typedef struct { short x; float y; } vl_pair;
typedef int vl_row[3];
typedef char *vl_names[2];

typedef struct __attribute__((packed)) { char tag; int number; double real; void *address; vl_level level : 8; bool on : 1; } vl_tight;
#define VL_TIGHT_INITIALIZER {'\x80', -2, 0.1, (void *)-1, VL_LOW, true}

typedef struct {
  vl_pair pairs[2];
  vl_row rows[2];
  vl_names names;
  union { vl_pair pair; vl_row row; };
  struct { unsigned low : 3; char high : 4; };
  vl_handler handler;
  vl_real real;
  vl_flag flag;
  char exact[4];
  unsigned long all;
} vl_nested;
#define VL_NESTED_INITIALIZER \
  {{{1, 2}, [1] = {.y = -0.5}}, {[1][2] = 9}, {NULL, "second"}, {.row = {4, 0, 6}}, {5, -3}, VL_FAILED, 16777217, 4, "four", -1}

typedef struct { _Alignas(64) int first; const char *text; vl_pair pair; } vl_aligned;
#define VL_ALIGNED_INITIALIZER {1, NULL, {2, 3}}

typedef struct { const int fixed; int reserved[2]; char after; uint8_t reserved2 : 3, bits : 5; } vl_reserved;
typedef struct { char reserved[16]; } vl_opaque;
typedef struct { struct {} nothing; int something; long none[0]; } vl_hollow;
typedef struct { int count; vl_pair grid[][2]; } vl_grid;
typedef struct { char tag; struct { char a; void *b; } inner[2][2]; union { vl_names names; vl_handler handler; } choice; } vl_deep;
typedef struct vl_node { struct vl_node *next; int (*compare)(const struct vl_node *, struct vl_node); } vl_node;

vl_reserved vl_pass_reserved(vl_reserved a, vl_opaque b, vl_hollow c, vl_deep d, vl_tight e, vl_nested f, vl_aligned g);
vl_level vl_pass_arrays(vl_row row, vl_row *rows, int grid[][4], vl_names names, void (*handlers[2])(int), vl_letter letter);
vl_handler vl_signal(int signal, vl_handler handler, vl_handler (*finder)(int));

extern const vl_pair vl_unit;
extern const char *const vl_version;
extern vl_row vl_rows[];
