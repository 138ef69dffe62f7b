/* Nothing here can be called. */
typedef int status;
int variadic(int, ...);
static inline int twice(int x) { return 2 * x; }
