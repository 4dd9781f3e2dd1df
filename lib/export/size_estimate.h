/* A timeline has a slice for each call that the samples show, so it can be far larger than the
 * profile that it is made from. This tells how large before any of it is written. */
#ifndef TT_EXPORT_SIZE_ESTIMATE_H
#define TT_EXPORT_SIZE_ESTIMATE_H

#include "export/export.h"

struct tt_export_size {
    int64_t slices, bytes;
};

/* Of the sampled calls alone, on the selected tracks and in the window. Filters on frames are not
 * taken into account. Zero for a format that is no timeline. */
struct tt_export_size tt_estimate_export(const struct tt_selection *selection,
                                         enum tt_export_format format);

#endif
