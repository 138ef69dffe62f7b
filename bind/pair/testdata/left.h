#include <stddef.h>

typedef enum { leftOk, leftPending, leftBroken } leftStatus;
typedef enum { leftColorRed, leftColorGray, leftColorTeal } leftColor;
typedef struct leftOpaque *leftHandle;
typedef struct { int width, height; leftColor color; } leftBox;
typedef struct { int x, y; } leftPoint;

#define leftOpenRead 1
#define leftOpenWrite 2
#define leftMost 9

leftStatus leftVersion(int *n);
leftStatus leftOpen(unsigned flags, leftHandle *h);
leftStatus leftReopen(unsigned flags, leftHandle *h);
leftStatus leftShut(leftHandle h);
leftStatus leftDraw(const leftBox *box);
leftStatus leftLast(leftBox *box);
leftStatus leftGrow(leftBox *box);
leftStatus leftTint(leftColor c);
leftStatus leftCount(int n);
leftStatus leftSeek(long long n);
leftStatus leftMeasure(int *n);
leftStatus leftWrite(const void *data, size_t n);
leftStatus leftWriteBoth(const void *a, const void *b, size_t n, size_t m);
leftStatus leftNotify(void (*fn)(int, void *), void *data);
