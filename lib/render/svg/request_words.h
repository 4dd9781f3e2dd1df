/* What a waterfall says of a request. */
#ifndef TT_RENDER_SVG_REQUEST_WORDS_H
#define TT_RENDER_SVG_REQUEST_WORDS_H

#include "analyze/chart/waterfall.h"
#include "io/output.h"

/* A short text that is put together in pieces, and is cut where it would not fit. */
struct tt_phrase {
    char text[1024];
    size_t len;
};

static inline struct tt_str tt_phrase_text(const struct tt_phrase *phrase)
{
    return (struct tt_str){phrase->text, phrase->len};
}

/* "running", "queued" and so on. */
const char *tt_part_caption(enum tt_request_part part);

/* The parts that take more than a tenth of a request, largest first. Returns how many. */
size_t tt_large_parts(const struct tt_request_row *row, size_t parts[TT_ACTIVITY_PARTS]);

/* "GET http://shop/cart?id=3", by which it is searched for. */
struct tt_phrase tt_request_name(const struct tt_trace *trace, const struct tt_request *request);

/* "GET /cart?id=3 · 200 · 12.00 ms" */
struct tt_phrase tt_request_headline(const struct tt_trace *trace,
                                     const struct tt_request *request);

/* The headline, and then "· queued 9.000 ms, running 2.000 ms". */
struct tt_phrase tt_row_label(const struct tt_trace *trace, const struct tt_request_row *row);

/* "queued 9.000 ms, while the thread worked for /report (8.000 ms)" */
struct tt_phrase tt_part_phrase(const struct tt_trace *trace, enum tt_request_part part,
                                int64_t time, const struct tt_causes *causes);

/* The same for all of one part of a row. For running, it names the hottest function. */
struct tt_phrase tt_row_part_phrase(const struct tt_trace *trace, const struct tt_request_row *row,
                                    enum tt_request_part part);

/* The lines of a tooltip after its first, each after a newline. */
void tt_write_request_lines(struct tt_output *out, const struct tt_trace *trace,
                            const struct tt_request *request);
void tt_write_row_lines(struct tt_output *out, const struct tt_trace *trace,
                        const struct tt_request_row *row);

#endif
