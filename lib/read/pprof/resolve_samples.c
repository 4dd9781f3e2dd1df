/* From sums to weighted stacks. protobuf-c took most of the time, so they go through the cursor. */
#include <stdio.h>

#include "read/pprof/pprof_reader.h"

struct sample {
    int64_t weight, count;
    struct pprof_line leaf;
    size_t labels_length;
};

static bool parse_location(struct pprof *pprof, struct sample *sample, uint64_t id)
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

static bool parse_packed_locations(struct pprof *pprof, struct sample *sample, struct tt_str bytes)
{
    struct tt_wire wire = tt_wire_of(bytes);
    for (uint64_t id; wire.at < wire.end;)
        if (!tt_wire_varint(&wire, &id) || !parse_location(pprof, sample, id))
            return false;
    return true;
}

static bool parse_label(struct pprof *pprof, struct sample *sample, struct tt_str bytes)
{
    struct tt_wire wire = tt_wire_of(bytes);
    uint32_t key = 0, text = 0;
    for (struct tt_field field = {0}; tt_wire_next(&wire, &field);) {
        key = field.tag == PPROF_LABEL_KEY ? pprof_string(pprof, (int64_t)field.value) : key;
        text = field.tag == PPROF_LABEL_TEXT ? pprof_string(pprof, (int64_t)field.value) : text;
    }
    size_t used = sample->labels_length;
    if (text && used < sizeof pprof->labels)
        sample->labels_length += (size_t)snprintf(
            pprof->labels + used, sizeof pprof->labels - used, "%s%s=%s", used ? " " : "",
            tt_trace_text(pprof->trace, key).ptr, tt_trace_text(pprof->trace, text).ptr);
    return !wire.broken;
}

static bool parse_sum(struct pprof *pprof, const struct pprof_sum *sum, struct sample *sample)
{
    if (sum->value_count != pprof->types.count)
        return false;
    sample->weight = tt_multiply(sum->values[pprof->weight_column], pprof->scale);
    sample->count = pprof->count_column == SIZE_MAX ? 0 : sum->values[pprof->count_column];
    struct tt_wire wire = tt_wire_of(pprof_sum_fields(sum));
    bool ok = sample->weight >= 0 && sample->count >= 0;
    pprof->frames.count = 0;
    for (struct tt_field field = {0}; ok && tt_wire_next(&wire, &field);) {
        if (field.tag == PPROF_LOCATION_ID)
            ok = parse_location(pprof, sample, field.value);
        else if (field.tag == (PPROF_LOCATION_ID | TT_BYTES))
            ok = parse_packed_locations(pprof, sample, tt_field_bytes(&field));
        else if (field.tag == PPROF_LABEL)
            ok = parse_label(pprof, sample, tt_field_bytes(&field));
    }
    return ok;
}

/* Samples with the same text labels make a thread, so that --thread and --by thread see them. */
static uint32_t thread_of(struct pprof *pprof, const struct sample *sample)
{
    uint32_t labels =
        sample->labels_length ? tt_trace_intern(pprof->trace, tt_str_of(pprof->labels)) : 0;
    uint32_t thread = tt_id_map_get(&pprof->threads, labels);
    if (thread)
        return thread;
    thread = tt_profile_builder_thread(&pprof->profile_builder, labels);
    tt_trace_allocated(pprof->trace, thread && tt_id_map_put(&pprof->threads, labels, thread));
    return thread;
}

static void add_sample(struct pprof *pprof, const struct sample *sample, size_t records)
{
    struct tt_line_hits hits = {sample->leaf.frame, sample->leaf.line, sample->weight};
    if (hits.line && hits.hits && pprof->profile_builder.builder->needs.lines)
        tt_trace_allocated(pprof->trace, TT_PUSH(&pprof->trace->line_hits, hits));
    uint32_t stack = tt_profile_builder_stack_from_leaf(&pprof->profile_builder, &pprof->frames);
    struct tt_sample part = {TT_NONE, sample->weight, stack};
    int64_t left = sample->count;
    pprof->has_samples = true;
    do { /* a sum may count more than one sample holds */
        part.count = (uint32_t)TT_MIN(left, UINT32_MAX);
        tt_profile_builder_add(&pprof->profile_builder, thread_of(pprof, sample), part);
        part.dur = 0;
    } while ((left -= part.count) && --records);
}

/* Empty samples are left out, unless all are empty: then one stays, so that the profile has its
 * unit and is not taken for a file without events. */
void pprof_read_samples(struct pprof *pprof)
{
    for (size_t i = 0; i < pprof->sums.count && !pprof->trace->out_of_memory; i++) {
        const struct pprof_sum *sum = pprof->sums.items[i];
        struct sample sample = {0};
        bool is_last_chance = i + 1 == pprof->sums.count && !pprof->has_samples;
        if (!parse_sum(pprof, sum, &sample))
            for (size_t record = 0; record < sum->records; record++)
                pprof_reject(pprof, sum->offset);
        else if (sample.weight || sample.count || is_last_chance)
            add_sample(pprof, &sample, sum->records);
    }
}
