#pragma once
#include "time.h"
struct sched_param { int sched_priority; };
#ifndef _WIN32
typedef struct { unsigned long bits[16]; } cpu_set_t;
#endif
