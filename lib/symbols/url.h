/* URLs and paths, as far as finding a source map needs them. Nothing here fetches anything. */
#ifndef TT_SYMBOLS_URL_H
#define TT_SYMBOLS_URL_H

#include "io/output.h"

/* Without its query and fragment. */
struct tt_str tt_url_path(struct tt_str url);

/* What follows the last slash or backslash. */
struct tt_str tt_last_part(struct tt_str path);

/* Writes `reference` as seen from the file at `base`, with "." and ".." worked out. */
void tt_write_resolved(struct tt_output *memory, struct tt_str base, struct tt_str reference);

/* Writes `text` with its %XX escapes undone. */
void tt_write_unescaped(struct tt_output *out, struct tt_str text);

/* Whether the two are equal once those are undone. */
bool tt_same_unescaped(struct tt_str a, struct tt_str b);

/* Writes the path that a file: URL or an absolute path stands for. False for anything else. */
bool tt_write_local_path(struct tt_output *out, struct tt_str url);

/* Writes the content of a data: URL. False if it is malformed. */
bool tt_write_data_url(struct tt_output *out, struct tt_str url);

#endif
