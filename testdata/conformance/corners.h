/* Records at the edges of the calling conventions. Most kinds were found by random headers. */

/* A function takes the record where it has registers, and again where they have run out. */
#define PASS(name, ...) \
  typedef __VA_ARGS__ cn_##name; \
  cn_##name cn_pass_##name(int a, cn_##name b, float c, long, long, long, long, long, long, double, double, double, double, \
                           double, double, double, char d, cn_##name e, int f, double g);
#define PACKED __attribute__((packed))
#define ALIGNED(n) __attribute__((aligned(n)))

/* On amd64 an array of no length gives its class to the eightbyte that it lies inside, and must be aligned. */
PASS(empty_inside, struct { float a; int none[0]; float b; })
PASS(empty_between, struct { double a; int none[0]; double b; })
PASS(empty_misaligned, struct PACKED { char a; int none[0]; char b; })
PASS(flexible, struct { double a; double rest[]; })

/* On amd64 the first element of an array stands for all. */
PASS(packed_elements, struct { struct PACKED { short a; char b; } pair[2]; })
PASS(packed_aligned, struct PACKED { int a; float b; })
PASS(packed_misaligned, struct PACKED { char a; float b; char c[3]; })

/* A bit-field of no width counts in a union, and not in a struct. */
PASS(zero_in_struct, struct { float a; int : 0; float b; })
PASS(zero_in_union, union { float a; int : 0; })
PASS(unnamed_bits, struct { float a; int : 32; double b; })

/* On amd64 a bit-field must be aligned if it is in a union, or is as wide as an integer type. */
PASS(union_bits, struct PACKED { char a; union { int b : 20; } u; })
PASS(whole_bits, struct PACKED { char a; struct { int b : 16; } s; })
PASS(partial_bits, struct PACKED { char a; struct { int b : 15; } s; })

/* On arm64 floats are homogeneous only with no padding at any depth. */
PASS(padded_in_union, union { struct ALIGNED(8) { float a; } padded; float b[2]; })
PASS(floats_in_union, union { float a[3]; struct { float x, y; } b; })
PASS(five_floats, struct { float a[5]; })
PASS(two_sizes, struct { float a, b; double c; })

/* On arm64 a member's alignment chooses an even register, and the record's own does not. */
PASS(aligned_member, struct { ALIGNED(16) long long a; long long b; })
PASS(aligned_record, struct ALIGNED(16) { long long a, b; })
PASS(aligned_floats, struct { ALIGNED(16) float a[4]; })
PASS(half_padding, struct ALIGNED(16) { float a; })
PASS(aligned_64, struct ALIGNED(64) { char a; double b; })

/* Windows has other sizes and bit-fields, and passes sizes that are no power of two by copy. */
PASS(longs, struct { long a; unsigned long b; })
PASS(mixed_units, struct { char a : 3; int b : 5; char c; })
PASS(one_float, struct { float a; })
PASS(six_bytes, struct { short a[3]; })

#pragma pack(push, 2)
PASS(pragma_packed, struct { short a; double b; int c; })
#pragma pack(pop)
