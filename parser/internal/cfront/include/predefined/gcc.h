/* The compiler's other macros are in macros.txt. These files come first, and so win over it. */
#define __STDC__ 1
#define __STDC_HOSTED__ 1
#define __STDC_VERSION__ 201710L
#define __STDC_MB_MIGHT_NEQ_WC__ 0
#define __BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__
#define __SCHAR_MAX__ 0x7f
#define __SHRT_MAX__ 0x7fff
#define __INT_MAX__ 0x7fffffff
#define __LONG_LONG_MAX__ 0x7fffffffffffffffLL
#define __SIZE_MAX__ 0xffffffffffffffffULL
#define __SIZE_TYPE__ size_t
#define __PTRDIFF_TYPE__ ptrdiff_t
#define __WCHAR_TYPE__ wchar_t
#define __INTPTR_TYPE__ intptr_t
#define __UINTPTR_TYPE__ uintptr_t
#define __INT8_TYPE__ int8_t
#define __INT16_TYPE__ int16_t
#define __INT32_TYPE__ int32_t
#define __INT64_TYPE__ int64_t
#define __UINT8_TYPE__ uint8_t
#define __UINT16_TYPE__ uint16_t
#define __UINT32_TYPE__ uint32_t
#define __UINT64_TYPE__ uint64_t
#define __const__ const
#define __builtin_offsetof(type, member) ((size_t)&((type *)0)->member)

/* The clock must not reach a snapshot. */
#define __DATE__ __date_of_build__
#define __TIME__ __time_of_build__

/* Only the attributes that reach the model are claimed. */
#define __has_attribute(name) __symgen_has_##name
#define __symgen_has_aligned 1
#define __symgen_has___aligned__ 1
#define __symgen_has_packed 1
#define __symgen_has___packed__ 1
#define __symgen_has_deprecated 1
#define __symgen_has___deprecated__ 1
#define __symgen_has_mode 1
#define __symgen_has___mode__ 1
#define __symgen_has_vector_size 1
#define __symgen_has___vector_size__ 1

#define __symgen_probe(macro) __symgen_macro macro
