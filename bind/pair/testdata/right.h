#include <stddef.h>

typedef enum { rightOk, rightBroken, rightBusy } rightStatus;
typedef enum { rightColorGrey = 5, rightColorRed } rightColor;
typedef enum { rightLevelLow } rightLevel;
typedef struct rightOpaque *rightHandle;
typedef struct rightOpaque2 *rightOther;
typedef int rightNumber;
typedef struct { int h, w; } rightSize;
typedef struct { rightColor color; rightSize size; } rightBox;

/* None of these is leftPoint. */
typedef struct { int x; } rightShort;
typedef struct { int x, y, z; } rightLong;
typedef struct { int x; long long y; } rightWide;
typedef union { int x, y; } rightOverlaid;
typedef struct { int x, y : 4; } rightNarrow;

#define rightOpenRead 4
#define rightOpenWrite 1
#define rightOpenAll 5
#define rightMost 9
#define rightLeast 1

rightStatus rightOpen(unsigned flags, rightHandle *h);
rightStatus rightShutOther(rightOther h);
rightStatus rightDraw(const rightBox *box);
rightStatus rightLast(rightBox *box);
rightStatus rightGrow(rightBox *box);
rightStatus rightShade(rightLevel c);
rightStatus rightCount(int n);
rightStatus rightCountTwo(int n, int m);
rightStatus rightCountSize(size_t n);
rightStatus rightCountUnsigned(unsigned n);
rightStatus rightSeek(long n);
rightStatus rightMeasureSize(size_t *n);
rightStatus rightWriteFew(const void *data, int n);
rightStatus rightWriteBoth(const void *a, const void *b, size_t n, size_t m);
rightStatus rightNotify(void (*fn)(long long, void *), void *data);
int rightPlain(int n);
