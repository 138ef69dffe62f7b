#pragma once
#include <stdarg.h>
#include <sys/types.h>
typedef struct FILE FILE;
#ifdef _WIN32
typedef long long fpos_t;
#define BUFSIZ 512
#define FILENAME_MAX 260
#else
typedef struct { long position; int state[2]; } fpos_t;
#define BUFSIZ 8192
#define FILENAME_MAX 4096
#endif
#define EOF (-1)
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
