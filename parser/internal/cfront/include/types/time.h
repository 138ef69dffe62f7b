#pragma once
#include "sys/types.h"
struct timespec { time_t tv_sec; long tv_nsec; };
struct tm {
	int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst;
#ifndef _WIN32
	long tm_gmtoff;
	const char *tm_zone;
#endif
};
#ifdef _WIN32
struct timeval { long tv_sec, tv_usec; };
#endif
