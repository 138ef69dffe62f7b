#ifndef CONSTANTS_H
#define CONSTANTS_H 1
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>

typedef struct stream *Handle;
typedef uint32_t Flags;
typedef enum { RED = 1, GREEN, BLUE } Colour;
#define GREEN GREEN
#define BLUE 3
struct pair { char c; struct { int x[4]; } in; };

#define LEAST INT_MIN
#define ALL_ONES (~0ULL)
#define TOP_BIT (1 << 31)
#define HEX 0x80000000
#define LONG_SIZE sizeof(long)
#define WRAPPED ((Flags)-1)
#define LEGACY ((Handle)0x2)
#define NOTHING NULL
#define LAST_ADDRESS ((void *)-1)
#define NEW_TAG ((struct unseen *)1)
#define FAVOURITE RED
#define DIFFERENCE (RED - GREEN)
#define OFFSET offsetof(struct pair, in.x[2])
#define LETTER 'A'
#define HIGH_CHAR '\xff'
#define THIRD (1.0f / 3)
#define TINY DBL_EPSILON
#define GREETING "caf\xc3\xa9" "\n"
#define GUARDED (0 ? 1 / 0 : 7)
#define CHANGED 1
#undef CHANGED
#define CHANGED 2
#define GONE 1
#undef GONE
static const uint16_t STATIC_LIMIT = 70000;
static const char STATIC_NAME[] = "name";
#define AFTER_STATIC (STATIC_LIMIT + 1)

#define EMPTY
#define API extern __attribute__((visibility("default")))
#define BYTE unsigned char
#define _PRIVATE 1

#define ENDLESS INFINITY
#define RAW_BYTES "\xff"
#define TWICE(x) (2 * (x))
#define CALL TWICE(rand())
#define HALF_OPEN TWICE(
#define HERE __LINE__
#define TODAY __DATE__
#define AFTER_HALF_OPEN 5
#endif
