#include "read/pprof/pprof_reader.h"
#include "read/reader.h"

static bool is_value_type(struct tt_str bytes)
{
    struct tt_wire wire = tt_wire_of(bytes);
    for (struct tt_field field = {0}; tt_wire_next(&wire, &field);)
        if (field.tag != TT_TAG(1, TT_VARINT) && field.tag != TT_TAG(2, TT_VARINT))
            return false;
    return !wire.broken;
}

/* A Perfetto trace has only field 1, and that is never a pair of numbers. Text is no message for
 * long. Some writers put their sample types after more than `head` holds. */
bool tt_pprof_sniff(struct tt_str head)
{
    enum { ENOUGH_RECORDS = 64 };
    struct tt_wire wire = tt_wire_of(head);
    size_t types = 0, records = 0;
    for (struct tt_field field = {0}; records < ENOUGH_RECORDS && tt_wire_next(&wire, &field);) {
        uint64_t number = field.tag >> 3;
        bool is_record = number <= PPROF_STRING >> 3;
        if (number > PPROF_LAST_FIELD || (is_record && (field.tag & 7) != TT_BYTES) ||
            (number == 1 && !is_value_type(tt_field_bytes(&field))) ||
            (is_record && field.tag != PPROF_STRING && !tt_wire_is_message(tt_field_bytes(&field))))
            return false;
        types += number == 1;
        records += is_record && number != 1;
    }
    return records == ENOUGH_RECORDS || (types && records);
}

static void choose_unit(struct pprof *pprof, struct pprof_type type)
{
    static const struct {
        const char *names;
        int64_t ns;
    } times[] = {{"nanosecond*,ns", 1},
                 {"microsecond*,us", 1000},
                 {"millisecond*,ms", 1000000},
                 {"second*,s", 1000000000}};
    struct tt_str name = tt_trace_text(pprof->trace, type.name),
                  unit = tt_trace_text(pprof->trace, type.unit);
    for (size_t i = 0; i < TT_COUNT(times); i++) {
        if (tt_str_matches(unit, times[i].names)) {
            pprof->scale = times[i].ns;
            return;
        }
    }
    if (tt_str_matches(unit, ",count"))
        unit = tt_str_matches(name, ",sample") ? tt_str_of(TT_UNIT_SAMPLES) : name;
    tt_profile_builder_set_unit(&pprof->profile_builder, unit);
}

/* The type that was asked for, else the file's default, else the last. */
static void choose_columns(struct pprof *pprof)
{
    uint32_t usual = pprof_string(pprof, pprof->default_type);
    size_t asked = SIZE_MAX;
    pprof->weight_column = pprof->types.count - 1;
    for (size_t i = 0; i < pprof->types.count; i++) {
        struct tt_str name = tt_trace_text(pprof->trace, pprof->types.items[i].name);
        if (tt_str_matches(name, "sample,samples"))
            pprof->count_column = i;
        if (usual && pprof->types.items[i].name == usual)
            pprof->weight_column = i;
        if (name.len && pprof->count_column != i &&
            tt_profile_builder_offer(&pprof->profile_builder, name))
            asked = i;
    }
    if (asked != SIZE_MAX)
        pprof->weight_column = asked;
    choose_unit(pprof, pprof->types.items[pprof->weight_column]);
}

static bool keep_record(struct pprof *pprof, uint64_t tag, struct pprof_record record)
{
    char *copy = tt_arena_allocate(&pprof->kept, record.bytes.len + 1);
    if (copy)
        record.bytes.ptr = memcpy(copy, record.bytes.ptr, record.bytes.len);
    return copy && TT_PUSH(&pprof->records[tag >> 3], record);
}

static void parse_field(struct pprof *pprof, const struct tt_field *field)
{
    struct tt_trace *trace = pprof->trace;
    if (field->tag == PPROF_DEFAULT_TYPE)
        pprof->default_type = (int64_t)field->value;
    if ((field->tag & 7) != TT_BYTES || field->tag > PPROF_STRING)
        return;
    struct pprof_record record = {tt_field_bytes(field), tt_input_offset(pprof->in, field->data)};
    if (field->tag == PPROF_SAMPLE)
        pprof_sum_sample(pprof, record);
    else if (field->tag == PPROF_STRING)
        tt_trace_allocated(trace, TT_PUSH(&pprof->strings, tt_trace_intern(trace, record.bytes)));
    else
        tt_trace_allocated(trace, keep_record(pprof, field->tag, record));
}

/* The names come last, so nothing can be made of a part of a file. */
static bool read_profile(struct pprof *pprof)
{
    struct tt_input *in = pprof->in;
    do {
        struct tt_wire wire = tt_wire_of(tt_input_unread(in));
        for (struct tt_field field = {0}; tt_wire_next(&wire, &field);
             in->at = (const char *)wire.at)
            parse_field(pprof, &field);
    } while (!pprof->trace->out_of_memory && tt_input_more(in));
    pprof_sum_batch(pprof);
    pprof_read_tables(pprof);
    if (pprof->trace->out_of_memory || in->err->code != TT_OK)
        return false;
    if (in->at != in->end || in->cut_short || !pprof->strings.count || !pprof->types.count)
        return tt_fail_input(
            in->err, in->name, tt_input_offset(in, in->at),
            "the pprof profile is cut short or damaged here, and needs all its tables");
    choose_columns(pprof);
    pprof_read_samples(pprof);
    return true;
}

const char *tt_pprof_read(struct tt_builder *builder, struct tt_input *in)
{
    struct pprof pprof = {builder->trace, in, {builder}, .count_column = SIZE_MAX, .scale = 1};
    read_profile(&pprof);
    tt_profile_builder_end(&pprof.profile_builder);
    tt_arena_release(&pprof.kept);
    for (size_t i = 0; i < TT_COUNT(pprof.records); i++)
        free(pprof.records[i].items);
    free(pprof.sums.items);
    tt_index_release(&pprof.sum_index);
    free(pprof.batch.keys.items);
    free(pprof.batch.values.items);
    free(pprof.strings.items);
    tt_id_map_release(&pprof.files);
    tt_id_map_release(&pprof.functions);
    tt_id_map_release(&pprof.locations);
    free(pprof.lines.items);
    free(pprof.types.items);
    tt_id_map_release(&pprof.threads);
    free(pprof.frames.items);
    if (builder->trace->out_of_memory)
        tt_fail_memory(in->err);
    return in->err->code == TT_OK ? "pprof" : NULL;
}
