typedef int (*PFN_libInit_v1000)(int), (*PFN_libAlloc_v3020)(unsigned long long *);
#ifdef LIB_INTERNAL
typedef int (*PFN_libAlloc_v900)(unsigned *);
#endif
