/* The table of readers. A new format is a file or a folder here, and a row in reader.c. */
#ifndef TT_READ_READER_H
#define TT_READ_READER_H

#include "io/output.h"
#include "io/read_ahead.h"
#include "model/builder.h"

/* How much of a file a sniffer sees, if the file is that long. */
enum { TT_SNIFF_BYTES = 64 * 1024 };

struct tt_reader {
    /* Whether a file that starts with `head` is in this format. */
    bool (*sniff)(struct tt_str head);

    /* Hands what `in` holds to `builder`, counting in the trace's warnings any damage it survives.
     * Returns the name of the format, or NULL after filling in->err. */
    const char *(*read)(struct tt_builder *builder, struct tt_input *in);

    /* May be NULL. Runs on other threads, and leaves preparsed records for `read`. */
    tt_preparse_fn *preparse;
};

/* Stacks the decoders that `in` needs, and finds its reader. If there is none, fills in->err with
 * what the file is instead. */
const struct tt_reader *tt_reader_detect(struct tt_input *in);

/* Whether the start of the input shows that it is a trace. Some formats can turn out, further on,
 * to hold something else, so false proves nothing. */
bool tt_is_surely_trace(struct tt_input *in);

/* The readers, each with the contract above. */

bool tt_perfetto_sniff(struct tt_str head);
void tt_perfetto_preparse(struct tt_preparse_block *block);
const char *tt_perfetto_read(struct tt_builder *builder, struct tt_input *in);

/* Whether the first packets build on state that an earlier file must have set up. */
bool tt_perfetto_starts_midway(struct tt_str head);

/* Writes each packet in protobuf's text format, with fields that proto/ does not declare by number.
 * Sets `cut_at` to where the file is cut short, or to TT_NONE. False after filling in->err. */
bool tt_perfetto_dump(struct tt_input *in, struct tt_output *out, int64_t *cut_at);

/* Every kind of JSON but OTLP. Keys come in any order, so only the whole document tells Trace Event
 * JSON from a .cpuprofile. */
bool tt_json_sniff(struct tt_str head);
void tt_json_preparse(struct tt_preparse_block *block);
const char *tt_json_read(struct tt_builder *builder, struct tt_input *in);

/* OpenTelemetry's OTLP: one export request, or several in a row. */
bool tt_otlp_json_sniff(struct tt_str head);
const char *tt_otlp_json_read(struct tt_builder *builder, struct tt_input *in);
bool tt_otlp_protobuf_sniff(struct tt_str head);
const char *tt_otlp_protobuf_read(struct tt_builder *builder, struct tt_input *in);

/* V8's heap snapshots, which tt_heap_sniff() recognises. */
#define TT_FORMAT_HEAP_SNAPSHOT "heapsnapshot"
const char *tt_heap_snapshot_read(struct tt_builder *builder, struct tt_input *in);

bool tt_pprof_sniff(struct tt_str head);
const char *tt_pprof_read(struct tt_builder *builder, struct tt_input *in);

bool tt_folded_sniff(struct tt_str head);
const char *tt_folded_read(struct tt_builder *builder, struct tt_input *in);

bool tt_perf_sniff(struct tt_str head);
const char *tt_perf_read(struct tt_builder *builder, struct tt_input *in);

bool tt_tick_log_sniff(struct tt_str head);
const char *tt_tick_log_read(struct tt_builder *builder, struct tt_input *in);

/* For a format that is recognised but not read, static text that names it and says how to convert
 * it. Otherwise NULL. */
const char *tt_unsupported_reason(struct tt_str head);

#endif
