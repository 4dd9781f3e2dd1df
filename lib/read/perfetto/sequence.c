#include "read/perfetto/sequence.h"

static struct pf_sequence *find_or_add(struct pf_reader *reader, uint32_t machine, uint32_t id)
{
    struct tt_key key = {machine, id, 0};
    uint32_t index = tt_map_get(&reader->sequence_indexes, key);
    if (index)
        return reader->sequences.items[index - 1];
    struct pf_sequence *sequence = tt_allocate(1, sizeof *sequence);
    if (!tt_trace_allocated(reader->trace, sequence && TT_PUSH(&reader->sequences, sequence))) {
        free(sequence);
        return NULL;
    }
    *sequence =
        (struct pf_sequence){.machine = machine,
                             .id = id,
                             .recovery = {.segment = ++reader->segments, .last_ts = TT_NONE}};
    tt_trace_allocated(reader->trace, tt_map_put(&reader->sequence_indexes, key,
                                                 (uint32_t)reader->sequences.count));
    return sequence;
}

struct pf_sequence *pf_find_sequence(struct pf_reader *reader, uint32_t machine, uint32_t id)
{
    const struct pf_sequence *last = reader->last_sequence;
    if (!last || last->id != id || last->machine != machine)
        reader->last_sequence = find_or_add(reader, machine, id);
    return reader->last_sequence;
}

void pf_clear_sequence(struct pf_sequence *sequence)
{
    struct pf_incremental *state = &sequence->state;
    for (int table = 0; table < PF_TABLES; table++)
        tt_id_map_release(&state->interned[table]);
    tt_id_map_release(&state->stand_ins);
    tt_id_map_release(&state->awaited_names);
    free(state->counter_uuids.items);
    free(state->double_counter_uuids.items);
    tt_id_map_release(&state->sum_indexes);
    free(state->sums.items);
    pf_release_stack_tables(&state->stack_tables);
    *state = (struct pf_incremental){0};
    sequence->clears++;
    sequence->recovery.lost = sequence->recovery.salvaged = false;
}

void pf_free_sequence(struct pf_sequence *sequence)
{
    pf_clear_sequence(sequence);
    free(sequence->recovery.held.items);
    free(sequence->recovery.held_bytes.items);
    free(sequence->recovery.recent.items);
    free(sequence->recovery.open_on.items);
    pf_release_stack_tables(&sequence->heap_dump.tables);
    free(sequence->heap_dump.rows.items);
    free(sequence);
}

/* The first definition of an iid stands. */
static void define(struct pf_reader *reader, struct tt_id_map *table, uint64_t iid, uint32_t value)
{
    if (!tt_id_map_get(table, iid))
        tt_trace_allocated(reader->trace, tt_id_map_put(table, iid, value + 1));
}

static void define_strings(struct pf_reader *reader, struct tt_id_map *table,
                           Pf__InternedString *const *strings, size_t count)
{
    for (size_t i = 0; i < count; i++)
        define(reader, table, strings[i]->iid,
               tt_trace_intern(reader->trace, pf_text(strings[i]->name)));
}

static void define_locations(struct pf_reader *reader, struct tt_id_map *table,
                             const Pf__InternedData *data)
{
    for (size_t i = 0; i < data->n_source_locations; i++) {
        const Pf__SourceLocation *source = data->source_locations[i];
        struct pf_location location = {
            tt_trace_intern(reader->trace, pf_text(source->file_name)),
            tt_trace_intern(reader->trace, pf_text(source->function_name)), source->line_number};
        if (tt_trace_allocated(reader->trace, TT_PUSH(&reader->locations, location)))
            define(reader, table, source->iid, (uint32_t)reader->locations.count - 1);
    }
}

/* A name may be defined after its first use. */
static void name_awaiting_frames(struct pf_reader *reader, struct pf_sequence *sequence,
                                 const Pf__InternedData *data)
{
    for (size_t i = 0; i < data->n_event_names; i++) {
        uint64_t iid = data->event_names[i]->iid;
        uint32_t frame = tt_id_map_get(&sequence->state.stand_ins, iid), name;
        if (frame && pf_lookup(sequence, PF_NAMES, iid, &name) &&
            reader->trace->frames.items[frame].name != name) {
            reader->trace->frames.items[frame].name = name;
            tt_note(&reader->trace->warnings, TT_WARN_NAMES_LOST, -1);
        }
    }
}

void pf_define_interned(struct pf_reader *reader, struct pf_sequence *sequence,
                        const Pf__InternedData *data)
{
    struct tt_id_map *tables = sequence->state.interned;
    define_strings(reader, &tables[PF_CATEGORIES], data->event_categories,
                   data->n_event_categories);
    define_strings(reader, &tables[PF_NAMES], data->event_names, data->n_event_names);
    define_strings(reader, &tables[PF_ARG_NAMES], data->debug_annotation_names,
                   data->n_debug_annotation_names);
    name_awaiting_frames(reader, sequence, data);
    for (size_t i = 0; i < data->n_debug_annotation_names; i++)
        if (tt_str_is(pf_text(data->debug_annotation_names[i]->name), TT_V8_SAMPLE_ID))
            sequence->state.sample_id_iid = data->debug_annotation_names[i]->iid;
    define_strings(reader, &tables[PF_ARG_STRINGS], data->debug_annotation_string_values,
                   data->n_debug_annotation_string_values);
    if (!reader->builder->needs.args)
        return;
    define_strings(reader, &tables[PF_TYPE_NAMES], data->debug_annotation_value_type_names,
                   data->n_debug_annotation_value_type_names);
    define_strings(reader, &tables[PF_LOG_BODIES], data->log_message_body,
                   data->n_log_message_body);
    define_locations(reader, &tables[PF_LOCATIONS], data);
}
