/* The time while we run, in nanoseconds. */
#ifndef TT_BASE_CLOCK_H
#define TT_BASE_CLOCK_H

#include <stdint.h>

#define TT_SECONDS(count) (INT64_C(1000000000) * (count))

/* On CLOCK_MONOTONIC, which V8's profiles use too. */
int64_t tt_now(void);
void tt_sleep(int64_t ns);

#endif
