#pragma once
#include "stdio.h"
#ifdef _WIN32
typedef unsigned short wint_t;
typedef int mbstate_t;
#else
typedef unsigned int wint_t;
typedef struct { int state[2]; } mbstate_t;
#endif
