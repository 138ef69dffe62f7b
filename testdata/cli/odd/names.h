/* Names that Go, cgo or the generated code use already. */
#include <stddef.h>
typedef enum { Success, Error, String, Lib, Raw, Load, Default, C, Status, DevicePtr, Stream, _, _1, X1 } status;
typedef struct { int type, func, range, _, __, a_b, aB, A_B, String, bytes0, _0; } go;
typedef union { int x; float X; struct { int y : 2, SetY : 3, set_y : 1; }; } chan;
typedef struct CUstream_st *stream;
typedef int uintptr, error, len, nil, any;
typedef void (*Call)(int Call, int f, int fn, int v, int s);
struct __attribute__((aligned(64))) wide { int a; };
int NewWide(void);
#define NEW_WIDE 1
#define SymF 2
#define Enter0 3
#define spec 4
status Close(void), Has(void), Info(void), With(void), raw(void), close_(void), handle(void), init(void), main(void);
status f(int type, int func, int ffi, int bridge, int unsafe, int r, int l, int err, int uintptr, int symF, int nil);
status F(stream stream, go go, chan *chan, const char *string, size_t len, int a_b, int aB, int, int arg9);
const char *g(const char *scratch, const char *in, const char *result, int status, int ret, int call1, int wrap, int C);
double h(go enter1, float math, Call Call, struct wide *wide, int backend, int symbols, int shared, int out, int res);
go k(go result, go ret, size_t n, int callStatus1, int value, int ok, int v, int a0, int fn, int frame);
size_t m(size_t result, int ret, const char *s, const char *sPtr, const char *cS, int n, size_t c);
int underscores(int _, int __, int _1);
int a$b(int $);
int 日本(int 語);
extern int variable, Variable;
