/* Packets about the recording itself: what it asked for, and whether it ended well. */
#include <inttypes.h>
#include <stdio.h>

#include "perfetto.pb-c.h"
#include "read/perfetto/dispatch.h"

static void set(struct pf_reader *reader, const char *name, struct tt_str value)
{
    tt_trace_set(reader->trace, tt_str_of(name), value);
}

static void set_number(struct pf_reader *reader, const char *name, uint32_t value, const char *unit)
{
    struct tt_trace *trace = reader->trace;
    if (value)
        set(reader, name,
            tt_trace_text(trace, tt_trace_intern_format(trace, "%" PRIu32 " %s", value, unit)));
}

static void set_list(struct pf_reader *reader, const char *name, const ProtobufCBinaryData *items,
                     size_t count)
{
    tt_chars list = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = (i == 0 || TT_PUSH(&list, ',')) && TT_APPEND(&list, items[i].data, items[i].len);
    if (tt_trace_allocated(reader->trace, ok))
        set(reader, name, (struct tt_str){list.items, list.count});
    free(list.items);
}

static void handle_config(struct pf_reader *reader, const Pf__TraceConfig *config)
{
    for (size_t i = 0; i < config->n_data_sources; i++) {
        const Pf__DataSourceConfig *source = config->data_sources[i]->config;
        const Pf__TrackEventConfig *events = source ? source->track_event_config : NULL;
        if (events)
            set_list(reader, TT_SETTING_CATEGORIES, events->enabled_categories,
                     events->n_enabled_categories);
        if (events && events->n_disabled_categories)
            set_list(reader, "disabled categories", events->disabled_categories,
                     events->n_disabled_categories);
    }
    if (config->n_buffers)
        set_number(reader, "buffer", config->buffers[0]->size_kb, "KiB");
    set_number(reader, "duration limit", config->duration_ms, "ms");
    const Pf__IncrementalStateConfig *state = config->incremental_state_config;
    reader->clears_periodically = state && state->clear_period_ms;
    reader->flushes_only_to_stop = !config->write_into_file && !config->flush_period_ms;
}

static void handle_stats(struct pf_reader *reader, const Pf__TraceStats *stats)
{
    reader->buffers = (struct pf_buffer_totals){0}; /* each packet counts from the start */
    for (size_t i = 0; i < stats->n_buffer_stats; i++) {
        reader->buffers.bytes_written += stats->buffer_stats[i]->bytes_written;
        reader->buffers.bytes_overwritten += stats->buffer_stats[i]->bytes_overwritten;
        reader->buffers.chunks_discarded += stats->buffer_stats[i]->chunks_discarded;
    }
}

static void handle_service_event(struct pf_reader *reader, const Pf__TracingServiceEvent *event,
                                 struct pf_time time)
{
    if (event->tracing_started && reader->started_at == TT_NONE)
        reader->started_at = TT_MAX(time.ns, 0);
    /* Node flushes, reads the buffer for the last time, and only then stops the session. */
    reader->stopped |= event->tracing_disabled ||
                       (event->all_data_sources_flushed && reader->flushes_only_to_stop);
}

void pf_handle_other_packet(struct pf_reader *reader, const struct tt_field *payload,
                            struct pf_time time)
{
    struct tt_str bytes = tt_field_bytes(payload);
    const void *message;
    if (payload->tag == PACKET_TRACE_CONFIG) {
        if ((message = pf_unpack(reader, &pf__trace_config__descriptor, bytes)))
            handle_config(reader, message);
    } else if (payload->tag == PACKET_TRACE_STATS) {
        if ((message = pf_unpack(reader, &pf__trace_stats__descriptor, bytes)))
            handle_stats(reader, message);
    } else if (payload->tag == PACKET_SERVICE_EVENT) {
        if ((message = pf_unpack(reader, &pf__tracing_service_event__descriptor, bytes)))
            handle_service_event(reader, message, time);
    } else if (payload->tag == PACKET_SYSTEM_INFO) {
        const Pf__SystemInfo *info = pf_unpack(reader, &pf__system_info__descriptor, bytes);
        if (info && info->tracing_service_version.len)
            set(reader, "recorder", pf_text(info->tracing_service_version));
    } else if (payload->tag != PACKET_SYNCHRONIZATION_MARKER) {
        tt_note(&reader->trace->warnings, TT_NOTE_NOT_READ, 1);
    }
}

static void warn_of_gaps(const struct pf_reader *reader)
{
    struct pf_buffer_totals totals = reader->buffers;
    char share[64] = "";
    if (totals.bytes_overwritten && totals.bytes_overwritten <= totals.bytes_written)
        snprintf(share, sizeof share, "%.1f%% of the trace is lost, ",
                 100 * (double)totals.bytes_overwritten / (double)totals.bytes_written);
    tt_warn(&reader->trace->warnings, TT_WARN_DATA_LOST, reader->gaps,
            "%s: %sfirst at byte %" PRId64, reader->builder->path, share, reader->first_gap_offset);
}

/* A ring buffer may overwrite whole sequences, or all that comes before a clear, and leave no gap.
 * But one that is read as it fills also counts the unfinished chunk of an idle thread each time it
 * wraps, which loses nothing: 0.4% for each such thread in workerd. */
static void warn_of_overwriting(const struct pf_reader *reader)
{
    enum { HARMLESS_ONE_IN = 20 };
    struct pf_buffer_totals totals = reader->buffers;
    uint64_t harmless = reader->flushes_only_to_stop ? 0 : totals.bytes_written / HARMLESS_ONE_IN;
    if (totals.bytes_overwritten > harmless && totals.bytes_overwritten <= totals.bytes_written)
        tt_warn(&reader->trace->warnings, TT_WARN_DATA_LOST, 1,
                "%s: %.1f%% of the trace was overwritten", reader->builder->path,
                100 * (double)totals.bytes_overwritten / (double)totals.bytes_written);
}

void pf_check_recording(struct pf_reader *reader, int64_t cut_at)
{
    struct tt_warnings *warnings = &reader->trace->warnings;
    const char *path = reader->builder->path;
    if (cut_at == TT_NONE && reader->started_at != TT_NONE && !reader->stopped)
        tt_warn(warnings, TT_WARN_NOT_STOPPED, 1, "%s", path);
    if (reader->gaps)
        warn_of_gaps(reader);
    else
        warn_of_overwriting(reader);
    /* A buffer that discards, as Chrome's does, loses the end, and no later packet says so. */
    if (reader->buffers.chunks_discarded)
        tt_warn(warnings, TT_WARN_DATA_LOST, 1, "%s: the buffer filled up before the end", path);
}
