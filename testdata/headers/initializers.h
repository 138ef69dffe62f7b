#include <limits.h>
#include <stddef.h>

typedef struct { size_t size; unsigned magic; int blocking; const char *name; float ratio; } libConfig_t;
#define LIB_SIZED { sizeof(libConfig_t), 0xcafebeef, INT_MIN, NULL, 2 }

typedef struct { int grid[2][2]; union { unsigned char low:4; long l; }; int :3; char tag[4]; } libShape_t;
#define LIB_SHAPE_INITIALIZER { 1, 2, { 3 }, -1, "ab" }
#define LIB_DESIGNATED { .grid[1][1] = 8, .l = 7, .grid[1][1] = 9 }
#define LIB_LITERAL ((libConfig_t){ .name = "x" })
#define LIB_UNTYPED { 1, 2 }
