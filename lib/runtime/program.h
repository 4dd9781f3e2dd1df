/* What kind of program a thread belongs to, and when it was still starting. */
#ifndef TT_RUNTIME_PROGRAM_H
#define TT_RUNTIME_PROGRAM_H

#include "runtime/request.h"

/* A recording of several threads is of the kind that comes last here. */
enum tt_program {
    TT_PROGRAM_UNKNOWN,
    TT_PROGRAM_COMMAND, /* Node, from its start to its end, with nobody to serve */
    TT_PROGRAM_SERVICE, /* Node, driven by timers or by events that are not known */
    TT_PROGRAM_SERVER,
    TT_PROGRAM_WORKERS,
    TT_PROGRAM_PAGE,
    TT_PROGRAMS
};

/* What a frame gives away. */
enum tt_sign {
    TT_SIGN_NODE = 1 << 0,
    TT_SIGN_WORKERD = 1 << 1,
    TT_SIGN_LOADER = 1 << 2,    /* it loads modules, and runs their top level */
    TT_SIGN_REQUIRE = 1 << 3,   /* a loader that runs each module as soon as it has compiled it */
    TT_SIGN_TOP_LEVEL = 1 << 4, /* of a script */
    TT_SIGN_SERVING = 1 << 5,
    TT_SIGN_TIMER = 1 << 6,
    TT_SIGN_EXIT = 1 << 7,
    /* A dependency's module whose top level does the program's work, as that of tsc does. */
    TT_SIGN_MAIN_MODULE = 1 << 8,
};

struct tt_thread_program {
    enum tt_program program;
    int64_t serves_from; /* all before this is start-up; TT_NONE if only stacks can tell */
};

/* Whether the time alone shows that a thread was still starting. */
static inline bool tt_is_before_serving(const struct tt_thread_program *thread, int64_t ts)
{
    return ts < thread->serves_from;
}

struct tt_programs {
    uint16_t *signs;                   /* by frame */
    struct tt_thread_program *threads; /* by id */
};

/* For a classified trace and its requests. Release `programs` even when memory runs out. */
bool tt_recognize_programs(const struct tt_trace *trace, const tt_requests *requests,
                           struct tt_programs *programs);
void tt_programs_release(struct tt_programs *programs);

/* The name that scripts see, such as "server". NULL for a kind that is unknown. */
const char *tt_program_name(enum tt_program program);

#endif
