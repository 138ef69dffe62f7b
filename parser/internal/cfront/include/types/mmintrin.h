#pragma once
typedef int __m64 __attribute__((vector_size(8)));
