/* Durations as people type them. */
#ifndef TT_BASE_DURATION_H
#define TT_BASE_DURATION_H

#include <stdint.h>

#include "base/str.h"

struct tt_mistake {
    const char *problem; /* NULL if there is none */
    size_t at;           /* the byte that is wrong */
};

/* Reads a number and a unit, such as "200ms" or "1.5 s", exactly. Only 0 needs no unit. */
struct tt_mistake tt_parse_duration(struct tt_str text, int64_t *ns);

#endif
