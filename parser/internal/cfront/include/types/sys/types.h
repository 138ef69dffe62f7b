#pragma once
#include "../stddef.h"
typedef int64_t time_t, off64_t;
typedef long off_t, clock_t;
typedef unsigned int useconds_t;
typedef int clockid_t;
#ifdef _WIN32
typedef long long pid_t;
typedef unsigned short mode_t, ino_t;
typedef unsigned int dev_t;
#else
typedef int pid_t, key_t;
typedef unsigned int mode_t, uid_t, gid_t, id_t;
typedef unsigned long dev_t, ino_t;
typedef long suseconds_t, blkcnt_t, loff_t;
typedef char *caddr_t;
typedef unsigned char u_char, u_int8_t;
typedef unsigned short u_short, ushort, u_int16_t;
typedef unsigned int u_int, uint, u_int32_t;
typedef unsigned long u_long, ulong, u_int64_t;
typedef struct { long bits[16]; } fd_set;
typedef struct { unsigned long bits[16]; } sigset_t;
#endif
