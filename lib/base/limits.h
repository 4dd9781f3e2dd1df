/* What an input may ask of us. Each limit is far above what real recordings need, so that a small
 * file cannot cause huge work, and each can be raised. */
#ifndef TT_BASE_LIMITS_H
#define TT_BASE_LIMITS_H

#include "base/duration.h"
#include "base/error.h"

enum tt_limit_kind {
    TT_LIMIT_ITEM,
    TT_LIMIT_UNPACKED,
    TT_LIMIT_RATIO,
    TT_LIMIT_WINDOW,
    TT_LIMIT_EVENTS,
    TT_LIMIT_DEPTH,
    TT_LIMIT_RUNS,
    TT_LIMIT_SYMBOLS,
    TT_LIMIT_HEAP,
    TT_LIMITS
};

/* Zero stands for the default. */
struct tt_limits {
    int64_t of[TT_LIMITS];
};

int64_t tt_limit(const struct tt_limits *limits, enum tt_limit_kind which);
const char *tt_limit_name(enum tt_limit_kind which);

/* Sets one limit from text such as "item=2G". */
struct tt_mistake tt_limits_parse(struct tt_str text, struct tt_limits *limits);

/* Fills an input error that names the limit, and the flag that raises it. Returns false. */
bool tt_fail_limit(struct tt_error *err, const char *file, int64_t offset,
                   const struct tt_limits *limits, enum tt_limit_kind which);

/* Whether `frames` of `stacks` stacks are more than may be gone through one by one. */
bool tt_stacks_are_too_deep(const struct tt_limits *limits, int64_t frames, int64_t stacks);

#endif
