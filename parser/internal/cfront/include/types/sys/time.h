#pragma once
#include "../time.h"
#ifndef _WIN32
struct timeval { long tv_sec, tv_usec; };
#endif
