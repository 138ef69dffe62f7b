#include <stdarg.h>
#include <stdio.h>

typedef int Matrix[3][3];
typedef void Visitor(const char *const *names);
typedef struct libProps_v2 { int n; } libProps_v2;
#define libProps libProps_v2
#define libOpen libOpen_v2

int libOpen(libProps *props);
int libNoPrototype();
void libDecays(const Matrix m, Visitor visit, char name[static 8]);
void (*libSignal(int, void (*handler)(int)))(int);
Visitor libThroughTypedef;
int libPrint(FILE *out, const char *format, ...);
int libPrintList(const char *restrict format, va_list args);
long double libPrecise(void);
int libStat(void) __asm__("" "libStat64");
__attribute__((deprecated("no"))) int libOld(void);
int libOlder(void) __attribute__((__deprecated__)), libCurrent(void);
extern const char libVersion[];
extern _Thread_local int libError;
static inline int libInline(int x) { return ({ goto nowhere; x; }); }
int libExcluded(void);
int otherKept(void);
int otherLeft(void);
int _libHidden(void);

typedef _Decimal64 libMoney;
struct libAccount { libMoney balance; };
libMoney libBalance(void);
void libClose(struct libAccount *account);
