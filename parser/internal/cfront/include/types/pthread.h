#pragma once
#include "sched.h"
typedef uintptr_t pthread_t;
typedef unsigned int pthread_key_t;
#ifdef _WIN32
typedef intptr_t pthread_mutex_t, pthread_cond_t, pthread_rwlock_t;
typedef long pthread_once_t;
typedef void *pthread_barrier_t;
typedef struct { long long state[4]; } pthread_attr_t;
#else
typedef int pthread_once_t;
typedef volatile int pthread_spinlock_t;
typedef struct { long state[4]; } pthread_barrier_t;
typedef struct { long state[6]; } pthread_cond_t;
typedef struct { long state[7]; } pthread_rwlock_t;
#ifdef __aarch64__
typedef struct { long state[6]; } pthread_mutex_t;
typedef struct { long state[8]; } pthread_attr_t;
#else
typedef struct { long state[5]; } pthread_mutex_t;
typedef struct { long state[7]; } pthread_attr_t;
#endif
#endif
