#pragma once
#include "time.h"
typedef struct { long state[4]; } sem_t;
