/* Declarations that differ between targets in kind, not only in size. */
#ifdef _WIN32
typedef void *thing;
typedef int status;
typedef struct { double a, b; } only_windows;
int windows(only_windows);
double both(float, thing);
#define VALUE "text"
int clash(void);
#define MOVES 1
#else
typedef struct { long a; char b : 2; } thing;
typedef enum { OK, ONLY_LINUX, MOVES } status;
status posix(thing);
status both(thing);
#define VALUE 1
int Clash(void), clash(void);
#endif
#ifdef __aarch64__
extern int sometimes;
int vararg(int, ...);
#else
int sometimes(void);
int vararg(int);
#endif
status everywhere(long, thing *);
