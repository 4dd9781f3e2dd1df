#include "base/clock.h"

#include <time.h>

int64_t tt_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return TT_SECONDS(now.tv_sec) + now.tv_nsec;
}

void tt_sleep(int64_t ns)
{
    nanosleep(&(struct timespec){(time_t)(ns / TT_SECONDS(1)), (long)(ns % TT_SECONDS(1))}, NULL);
}
