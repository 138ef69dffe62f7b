#pragma once
#include <sys/types.h>
#define O_RDONLY 0
#define O_WRONLY 1
#define O_RDWR 2
#define O_TRUNC 0x200
#ifdef _WIN32
#define O_APPEND 0x8
#define O_CREAT 0x100
#define O_EXCL 0x400
#else
#define O_APPEND 0x400
#define O_CREAT 0x40
#define O_EXCL 0x80
#endif
