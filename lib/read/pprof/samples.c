/* Samples are most of a file, and protobuf-c took most of the time, so they go through the cursor.
 */
#include <stdio.h>

#include "read/pprof/profile.h"

enum {
    LOCATION_ID = TT_TAG(1, TT_VARINT),
    VALUE = TT_TAG(2, TT_VARINT),
    LABEL = TT_TAG(3, TT_BYTES),
    LABEL_KEY = TT_TAG(1, TT_VARINT),
    LABEL_TEXT = TT_TAG(2, TT_VARINT),
};

struct sample {
    int64_t weight, count;
    size_t values;
    struct pprof_line leaf;
    size_t labels_length;
};

static bool take_location(struct pprof *pprof, struct sample *sample, uint64_t id)
{
    uint32_t first = tt_id_map_get(&pprof->locations, id);
    if (!first)
        return false;
    const struct pprof_line *line = &pprof->lines.items[first - 1];
    if (!pprof->frames.count)
        sample->leaf = *line;
    for (; line->frame; line++)
        if (!TT_PUSH(&pprof->frames, line->frame))
            return tt_trace_allocated(pprof->trace, false);
    return true;
}

static bool take_number(struct pprof *pprof, struct sample *sample, uint64_t tag, uint64_t number)
{
    if (tag == LOCATION_ID)
        return take_location(pprof, sample, number);
    if (sample->values == pprof->weight_column)
        sample->weight = tt_multiply((int64_t)number, pprof->scale);
    if (sample->values++ == pprof->count_column)
        sample->count = (int64_t)number;
    return true;
}

static bool take_packed(struct pprof *pprof, struct sample *sample, const struct tt_field *field)
{
    struct tt_wire wire = tt_wire_of(tt_field_bytes(field));
    uint64_t tag = TT_TAG(field->tag >> 3, TT_VARINT);
    for (uint64_t number; wire.at < wire.end;)
        if (!tt_wire_varint(&wire, &number) || !take_number(pprof, sample, tag, number))
            return false;
    return true;
}

static bool take_label(struct pprof *pprof, struct sample *sample, struct tt_str bytes)
{
    struct tt_wire wire = tt_wire_of(bytes);
    uint32_t key = 0, text = 0;
    for (struct tt_field field = {0}; tt_wire_next(&wire, &field);) {
        key = field.tag == LABEL_KEY ? pprof_string(pprof, (int64_t)field.value) : key;
        text = field.tag == LABEL_TEXT ? pprof_string(pprof, (int64_t)field.value) : text;
    }
    size_t used = sample->labels_length;
    if (text && used < sizeof pprof->labels)
        sample->labels_length += (size_t)snprintf(
            pprof->labels + used, sizeof pprof->labels - used, "%s%s=%s", used ? " " : "",
            tt_trace_text(pprof->trace, key).ptr, tt_trace_text(pprof->trace, text).ptr);
    return !wire.broken;
}

static bool parse_sample(struct pprof *pprof, struct tt_str bytes, struct sample *sample)
{
    struct tt_wire wire = tt_wire_of(bytes);
    bool ok = true;
    pprof->frames.count = 0;
    for (struct tt_field field = {0}; ok && tt_wire_next(&wire, &field);) {
        if (field.tag == LOCATION_ID || field.tag == VALUE)
            ok = take_number(pprof, sample, field.tag, field.value);
        else if (field.tag == (LOCATION_ID | TT_BYTES) || field.tag == (VALUE | TT_BYTES))
            ok = take_packed(pprof, sample, &field);
        else if (field.tag == LABEL)
            ok = take_label(pprof, sample, tt_field_bytes(&field));
    }
    return ok && !wire.broken && sample->values == pprof->types.count && sample->weight >= 0 &&
           sample->count >= 0;
}

/* Samples with the same text labels make a thread, so that --thread and --by thread see them. */
static uint32_t thread_of(struct pprof *pprof, const struct sample *sample)
{
    uint32_t labels =
        sample->labels_length ? tt_trace_intern(pprof->trace, tt_str_of(pprof->labels)) : 0;
    uint32_t thread = tt_id_map_get(&pprof->threads, labels);
    if (thread)
        return thread;
    thread = tt_weigher_thread(&pprof->weigher, labels);
    tt_trace_allocated(pprof->trace, thread && tt_id_map_put(&pprof->threads, labels, thread));
    return thread;
}

static void add_sample(struct pprof *pprof, const struct sample *sample)
{
    struct tt_line_hits hits = {sample->leaf.frame, sample->leaf.line, sample->weight};
    if (hits.line && hits.hits && pprof->weigher.builder->needs.lines)
        tt_trace_allocated(pprof->trace, TT_PUSH(&pprof->trace->line_hits, hits));
    uint32_t stack = tt_weigher_stack_from_leaf(&pprof->weigher, &pprof->frames);
    tt_weigher_add(&pprof->weigher, thread_of(pprof, sample),
                   (struct tt_sample){TT_NONE, sample->weight, stack,
                                      (uint32_t)TT_MIN(sample->count, UINT32_MAX)});
}

void pprof_read_samples(struct pprof *pprof)
{
    struct tt_wire wire = pprof_records(pprof, PPROF_SAMPLE);
    for (struct tt_field field = {0};
         !pprof->trace->out_of_memory && tt_wire_find(&wire, PPROF_SAMPLE, &field);) {
        struct sample sample = {0};
        if (!parse_sample(pprof, tt_field_bytes(&field), &sample))
            pprof_reject(pprof, &field);
        else if (sample.weight || sample.count)
            add_sample(pprof, &sample);
    }
}
