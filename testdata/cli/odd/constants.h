/* Constants that do not fit their Go type as C writes them. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
typedef enum { E_ZERO, E_ONE } small;
typedef enum { NEGATIVE = -1, HUGE = 0x7fffffffffffffffLL } wide;
typedef enum { TOP = 0xffffffffffffffffULL } top;
typedef unsigned char octet;
typedef char letter;
typedef bool flag;
typedef float real;
typedef long along;
typedef unsigned long ulong_;
typedef wchar_t wletter;
typedef uintptr_t address;
typedef long double extended;
typedef struct opaque *handle;
typedef const char *text;
typedef struct { int a; } record, *record_ptr;
typedef void (*callback)(void);
#define OUT_OF_ENUM ((small)-1)
#define WRAPPED ((octet)300)
#define LETTER ((letter)-1)
#define FLAG ((flag)7)
#define REAL ((real)1)
#define TOO_REAL ((real)1e300)
#define TINY 1e-400
#define INFINITE (1.0 / 0.0)
#define NOT_A_NUMBER (0.0 / 0.0)
#define MINUS_ZERO (-0.0)
#define BIG_LONG ((along)0x123456789a)
#define ALL_LONG ((ulong_)-1)
#define WIDE_LETTER ((wletter)-1)
#define ADDRESS ((address)-1)
#define EXTENDED ((extended)1.5)
#define HANDLE ((handle)-1)
#define TEXT ((text) "text")
#define NO_TEXT ((text)0)
#define NO_RECORD ((record_ptr)0)
#define SOME_RECORD ((record *)16)
#define IGNORE ((callback)1)
#define ANONYMOUS_CALLBACK ((int (*)(int))-1)
#define BYTES "\xff\0\n`"
#define WIDE_TEXT L"wide"
#define CHARACTERS 'ab'
#define VERY_WIDE ((__int128)1 << 100)
#define RECORD_INITIALIZER { 1 }
static const real STATIC_REAL = 3;
static const flag STATIC_FLAG = 2;
static const record STATIC_RECORD = {2};
static const int STATIC_ARRAY[] = {1, 2};
flag use(small, wide, top, letter, real, along, wletter, extended *);
