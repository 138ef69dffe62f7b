#pragma once
/* size_t, ptrdiff_t, wchar_t and the integers of exact width are always declared. */
typedef struct { long long low; long double high; } max_align_t;
