#include <stdint.h>
#define PACKED __attribute__((packed))
#define ALIGNED(n) __attribute__((aligned(n)))

struct nibbles { uint8_t a:4, b:4; int16_t c; };
struct mixed_bits { char c; int x:3; unsigned :5; int y:20; };
struct zero_width { char a:1; int :0; char b; };
struct PACKED packed_bits { char c; unsigned wide:30; };
struct packed_field { char c; int i PACKED, j; };
struct PACKED unit_then_aligned { char c; int b:8; short f ALIGNED(2); };
struct longs { char c; long l; };
struct aligned_field { char c; _Alignas(32) int i; ALIGNED(2) int j; };
struct aligned_record { char c; } __attribute__((aligned));
struct flexible { short n; int grid[2][3]; double rest[]; };
struct anonymous { char c; union { int i; struct { char lo, hi; }; }; struct { double d; } named; };

#pragma pack(push, outer, 2)
struct pack2 { char c; double d; };
struct pack_idle { char a, b; };
_Pragma("pack(push, 1)")
struct pack1 { char c; int i; };
#pragma pack(pop, outer)
struct pack_over { char c; int i; };

typedef struct tagged { int i; } wide_tagged ALIGNED(64);
typedef wide_tagged *wide_pointer;
typedef long long loose ALIGNED(4);
struct through_typedef { char c; wide_tagged t; };
struct pointer_to_wide { char c; wide_pointer p; };
struct lowered { int i; loose l; };

enum PACKED small { SMALL = 200 };
typedef enum { NEGATIVE = -200 } PACKED signed_small;
struct small_enums { enum small a; signed_small b; char sized[sizeof(enum small)]; };
enum huge { HUGE_VALUE = 0xffffffffffffffffULL };
enum wide_negative { LOW = -1, HIGH = 0x80000000 };
enum counted { FIRST = -1, SECOND, SAME = SECOND, MASK = ~SAME };
