#pragma once
#define EPERM 1
#define ENOENT 2
#define EINTR 4
#define EIO 5
#define ENXIO 6
#define E2BIG 7
#define EBADF 9
#define EAGAIN 11
#define ENOMEM 12
#define EACCES 13
#define EFAULT 14
#define EBUSY 16
#define EEXIST 17
#define ENODEV 19
#define ENOTDIR 20
#define EISDIR 21
#define EINVAL 22
#define ENOSPC 28
#define EPIPE 32
#define EDOM 33
#define ERANGE 34
#ifdef _WIN32
#define ENOSYS 40
#define EILSEQ 42
#define ENOTSUP 129
#define EOVERFLOW 132
#define ETIMEDOUT 138
#else
#define ENOSYS 38
#define EILSEQ 84
#define ENOTSUP 95
#define EOVERFLOW 75
#define ETIMEDOUT 110
#endif
