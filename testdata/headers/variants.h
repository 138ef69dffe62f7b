#define LIB_VERSION 3020
#ifdef LIB_INTERNAL
typedef unsigned libAddress_v1;
typedef int libUnused;
typedef char libWord;
int libAlloc(libAddress_v1 *address);
int libAlloc_ptsz(void);
int libPeek(libWord word);
#else
typedef int libWord;
#endif
#define libAlloc libAlloc_v2
int libAlloc(unsigned long long *address);
int libInit(libWord flags);
