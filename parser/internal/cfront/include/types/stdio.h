#pragma once
#include "stdarg.h"
#include "sys/types.h"
typedef struct FILE FILE;
#ifdef _WIN32
typedef long long fpos_t;
#else
typedef struct { long position; int state[2]; } fpos_t;
#endif
