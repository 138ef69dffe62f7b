#include <stddef.h>

#define TOY_VERSION 200

typedef enum { TOY_OK, TOY_ERROR_RANGE } toy_status;
typedef struct toy_counter *toy_counter_t;
typedef struct { int low, high; } toy_range;

/** Makes a counter that stays in its range. */
toy_status toyCreate(toy_counter_t *counter, toy_range range);
toy_status toyAdd(toy_counter_t counter, const int *amounts, size_t count, int *total);
void toyDestroy(toy_counter_t counter);
const char *toyText(toy_status status);
int toyLog(const char *format, ...);
