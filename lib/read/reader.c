#include "read/reader.h"

#include "heap/heap.h"
#include "io/decode.h"

/* Protobuf comes first: a packet of 91 or 123 bytes starts like JSON after a blank line. */
static const struct tt_reader readers[] = {
    {tt_pprof_sniff, tt_pprof_read},
    {tt_otlp_protobuf_sniff, tt_otlp_protobuf_read},
    {tt_perfetto_sniff, tt_perfetto_read, tt_perfetto_preparse},
    {tt_heap_sniff, tt_heap_snapshot_read},
    {tt_otlp_json_sniff, tt_otlp_json_read},
    {tt_tick_log_sniff, tt_tick_log_read},
    {tt_perf_sniff, tt_perf_read},
    {tt_folded_sniff, tt_folded_read},
    {tt_json_sniff, tt_json_read, tt_json_preparse},
};

const struct tt_reader *tt_reader_detect(struct tt_input *in)
{
    if (!tt_decode_detected(in))
        return NULL;
    tt_input_need(in, TT_SNIFF_BYTES);
    struct tt_str head = tt_input_unread(in);
    const char *refusal = tt_unsupported_reason(head);
    if (refusal)
        tt_fail_unsupported(in->err, in->name, refusal);
    for (size_t i = 0; i < TT_COUNT(readers) && in->err->code == TT_OK; i++)
        if (readers[i].sniff(head))
            return &readers[i];

    if (in->cut_short)
        tt_fail_input(in->err, in->name, 0,
                      "the compressed data is cut short before its first event");
    else if (head.len == 0)
        tt_fail_input(in->err, in->name, 0,
                      "the file is empty; was the recording stopped before it wrote anything?");
    else
        tt_fail_unsupported(
            in->err, in->name,
            "not a trace: expected Perfetto protobuf, Trace Event JSON, a V8 profile or tick log, "
            "perf script, pprof, folded stacks or OTLP, plain or packed with gzip or zstd");
    return NULL;
}

bool tt_is_surely_trace(struct tt_input *in)
{
    const struct tt_reader *reader = tt_reader_detect(in);
    struct tt_str head = tt_input_unread(in);
    if (reader && reader->read == tt_json_read)
        return tt_str_find(head, "\"traceEvents\"") || tt_str_find(head, "\"callFrame\"");
    return reader && reader->read != tt_heap_snapshot_read && reader->read != tt_otlp_json_read &&
           reader->read != tt_otlp_protobuf_read;
}
