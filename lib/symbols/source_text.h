/* The text that a sampled function's lines refer to. trace-tool-list(1) says where it is looked
 * for. */
#ifndef TT_SYMBOLS_SOURCE_TEXT_H
#define TT_SYMBOLS_SOURCE_TEXT_H

#include "base/map.h"
#include "model/trace.h"

enum tt_source_status {
    TT_SOURCE_FROM_RECORDING,
    TT_SOURCE_FROM_TRACE,
    TT_SOURCE_FROM_MAP,
    TT_SOURCE_FROM_DISK,
    /* With these there is no text. */
    TT_SOURCE_BUILT_IN,
    TT_SOURCE_NOT_FOUND,
    TT_SOURCE_CHANGED, /* the script that was found has no function at that place */
    TT_SOURCE_SEVERAL_VERSIONS,
};

/* Whether a function can have no source: the runtime's own, native code, or Wasm without a map. */
static inline bool tt_is_built_in(const struct tt_frame *frame)
{
    return !frame->url || frame->kind == TT_KIND_RUNTIME || frame->kind == TT_KIND_NATIVE ||
           (tt_frame_is_wasm(frame) && !frame->module);
}

/* Valid UTF-8, which lasts as long as the finder. */
struct tt_source_text {
    enum tt_source_status status;
    const struct tt_str *lines; /* without their ends */
    size_t line_count;
};

/* Set `trace` and zero the rest. It reads each file once. */
struct tt_source_finder {
    struct tt_trace *trace;
    TT_VECTOR(struct tt_source_file) files;
    struct tt_map indexes; /* of those, from 1, by path and by text */
};

/* If memory runs out, tells the trace and finds nothing. */
struct tt_source_text tt_find_source(struct tt_source_finder *finder, uint32_t frame);
void tt_source_finder_release(struct tt_source_finder *finder);

/* Counts from 1. Empty if there is no such line. */
static inline struct tt_str tt_source_line(struct tt_source_text text, uint32_t line)
{
    return line && line <= text.line_count ? text.lines[line - 1] : tt_str_of("");
}

/* `line` from a column on, which counts UTF-16 units from 1. */
struct tt_str tt_from_column(struct tt_str line, uint32_t column);

#endif
