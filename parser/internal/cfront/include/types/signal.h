#pragma once
#include "sys/types.h"
typedef int sig_atomic_t;
