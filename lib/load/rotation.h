/* Node cuts a long Perfetto trace into numbered files, between any two packets. The later ones
 * repeat no names, clocks or tracks, so they make sense only as more of the first. */
#ifndef TT_LOAD_ROTATION_H
#define TT_LOAD_ROTATION_H

#include "base/limits.h"
#include "load/paths.h"

struct tt_rotation {
    const struct tt_path *next; /* the file that continues this one, or NULL */
    bool is_later_part;
};

/* Returns an entry for each path, which the caller frees, or NULL when memory runs out. */
struct tt_rotation *tt_find_rotations(const struct tt_paths *paths, const struct tt_limits *limits);

#endif
