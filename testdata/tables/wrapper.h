// A table amid other code, which defines the entries' macro itself.
#ifndef WRAPPER_H
#define WRAPPER_H

#include <z/z.h>
#include "checks.h"

#define Z_NAME(symbol) extern PFN_##symbol pfn_##symbol
#define CHECK(call) do { if (pfn_##call) { warn(#call " failed"); } } while (0)

typedef struct queue *queue_t, queue_rec;
typedef z_status (*PFN_zSubmit)(const queue_t queue, queue_rec **next);
typedef z_status PFN_zPoll();
typedef lost_t unused_t;

namespace z {
template <typename T> struct Box { T value = 1'000; };
inline bool ready(int* out) {
  typedef char queue_t;
  CHECK(zPoll());
  TRACE(out, value);
  return std::max(*out, 0) > 0;
}
}
static_assert(sizeof(long) == 8, "it's 64-bit");

Z_NAME(zSubmit);
Z_NAME(zPoll);
#if Z_VERSION >= 200
Z_NAME(zNew);
#else
Z_NAME(zOld);
#endif
#undef Z_NAME

#endif
