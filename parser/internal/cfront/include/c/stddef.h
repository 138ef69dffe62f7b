#pragma once
/* size_t, ptrdiff_t, wchar_t and the integers of exact width are always declared. */
#ifndef NULL
#define NULL ((void *)0)
#endif
#define offsetof(type, member) __builtin_offsetof(type, member)
typedef struct { long long low; long double high; } max_align_t;
