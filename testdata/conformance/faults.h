/* Faults that users of other bindings met, and what else a plain header may hold. */
#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { FT_OK, FT_FAILED, FT_BROKEN = 999 } ft_status;

/* Bit-fields have the bytes that C gives them. */
typedef struct { uint8_t a : 4, b : 4; int16_t c; } ft_nibbles;
typedef struct { bool on : 1; int level : 5; char plain : 3; unsigned : 0; uint64_t wide : 47; ft_status status : 10; } ft_flags;
ft_nibbles ft_echo_nibbles(ft_nibbles nibbles, ft_flags flags);

/* Constants keep C's values and types. */
typedef struct ft_opaque *ft_handle;
typedef uint16_t ft_port;
#define FT_SECOND ((ft_handle)0x2)
#define FT_NOWHERE ((ft_handle)-1)
#define FT_END ((void *)0x01)
#define FT_UNDEFINED INT_MIN
#define FT_LARGEST ULLONG_MAX
#define FT_LONGEST LONG_MAX
#define FT_ALL_BITS (~0u)
#define FT_WRAPPED ((ft_port)70000)
#define FT_HIGH_CHAR '\xff'
#define FT_THIRD (1.0f / 3)
#define FT_TINY 0x1p-1074
#define FT_TEXT "two " "parts\t\0after a NUL"
#define FT_ALIAS FT_BROKEN
#define FT_SIZE sizeof(ft_flags)
enum ft_signed { FT_MINUS = -1, FT_AGAIN = -1, FT_LEAST = INT_MIN };
enum ft_wide { FT_HUGE = 0xffffffffffffffffull };
enum { FT_LOOSE = 3 };

/* Every value arrives. */
typedef struct { char tag; double value; short rest; } ft_padded;
typedef struct { char tag; int value; } ft_padded_word;
typedef struct { char internal[128]; } ft_id;
typedef struct { float x, y, z; } ft_floats;
typedef struct { double a, b, c, d; } ft_doubles;
typedef struct { int64_t whole; double part; } ft_mixed;
typedef struct { char rgb[3]; } ft_odd;
ft_status ft_after_padded(ft_padded padded, int next);
ft_status ft_after_padded_word(ft_padded_word padded, int next);
ft_status ft_init_rank(ft_handle *comm, int count, ft_id id, int rank);
ft_id ft_get_id(int seed);
ft_floats ft_scale(ft_floats v, float by, ft_odd color);
ft_doubles ft_spill_floats(ft_doubles a, ft_floats b, ft_floats c, float d);
ft_mixed ft_spill_words(long a, long b, long c, long d, long e, long f, long g, ft_mixed h, long i);
double ft_many(int8_t a, float b, uint16_t c, double d, long e, bool f, char g, void *h, float i, float j, double k, int l,
               float m, double n, float o, double p, size_t q, short r, float s, int64_t t, ft_mixed u, unsigned v,
               ft_floats w, wchar_t x, uint8_t y);
int ft_keywords(int type, int func, int range, int len, int nil, int error);
typedef struct { int type, func, map[2][3]; } ft_keyed;

/* C gets an aligned address, or is not called. */
typedef struct { _Alignas(128) uint64_t opaque[16]; } ft_tensor_map;
ft_status ft_encode(ft_tensor_map *map, int rank);
void ft_clear(const ft_tensor_map *map);

typedef struct { size_t count; union { int whole; float part; struct { short low, high; }; }; double items[]; } ft_list;
typedef struct __attribute__((packed)) { char tag; void *address; ft_floats floats; } ft_packed;
ft_packed ft_repack(ft_packed packed, ft_list *list);

extern int ft_counter;
extern ft_floats ft_origin[2];
extern struct ft_opaque ft_world;
extern void (*ft_hook)(int level);

typedef struct {
  size_t size;
  unsigned magic;
  int blocking;
  const char *name, *none;
  char label[8];
  ft_nibbles nibbles;
  union { float ratio; int bits; } choice;
  double weights[2][2];
  ft_handle handle;
} ft_config;
#define FT_CONFIG_INITIALIZER \
  { sizeof(ft_config), 0xcafebeef, FT_UNDEFINED, "name", NULL, "label", {1, 15, -2}, {0.1f}, {{1, 0}, {0, -2.5}}, FT_SECOND }

/* An interface as a table of functions. Its span takes two registers on Linux, and a copy on Windows. */
typedef struct { uint8_t *data; size_t length; } ft_span;
typedef struct ft_provider ft_provider;
typedef struct {
  void (*destroy)(ft_provider *provider);
  ft_status (*place)(ft_provider *provider, int32_t *rank, int32_t *count);
  ft_status (*exchange)(ft_provider *provider, ft_span id);
} ft_provider_table;
/* Asks the table for a place and an ID, destroys the provider, and gives 1000 * rank + count plus the ID's bytes. */
ft_status ft_use_provider(const ft_provider_table *table, ft_provider *provider, int *sum);

/* C's own table. Its functions leave the unused bits of their result register set, but for the last, which takes its
   arguments to be widened to an int, as Clang's code does on amd64. */
typedef struct {
  bool (*no)(void);
  uint8_t (*small)(void);
  int16_t (*negative)(void);
  ft_status (*ok)(void);
  int (*sum)(int8_t a, uint8_t b, int16_t c, uint16_t d, bool e);
} ft_dirty_table;
void ft_get_dirty_table(ft_dirty_table *table);

/* These cannot be bound, and stop nothing. */
int ft_print(const char *format, ...);
static inline int ft_inline(int x) { return x; }
long double ft_precise(long double x);
typedef struct { char tag; long double value; } ft_exotic;
int ft_exotic_by_value(ft_exotic exotic);
int ft_exotic_by_pointer(ft_exotic *exotic);
typedef struct { float scale; char rest[]; } ft_open_ended;
int ft_open_ended_by_value(ft_open_ended value);
typedef struct { int : 32; } ft_only_padding;
int ft_only_padding_by_value(ft_only_padding value);
