/* Routes as users write them: /posts/:slug, or a path that ends in a star. */
#ifndef TT_RUNTIME_ROUTE_PATTERN_H
#define TT_RUNTIME_ROUTE_PATTERN_H

#include "base/duration.h"

/* Has no problem if the pattern is valid. */
struct tt_mistake tt_route_pattern_check(struct tt_str pattern);

/* Whether a valid pattern matches the whole path. A slash at the end of either is ignored. */
bool tt_route_pattern_matches(struct tt_str pattern, struct tt_str path);

#endif
