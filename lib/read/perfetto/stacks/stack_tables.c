#include "read/perfetto/stacks/stack_tables.h"

uint64_t *pf_define(struct pf_reader *reader, struct pf_stack_tables *tables,
                    enum pf_stack_table table, uint64_t iid, size_t count)
{
    size_t index = tables->numbers.count + 1;
    if (tt_id_map_get(&tables->indexes[table], iid) ||
        !tt_trace_allocated(reader->trace,
                            index < UINT32_MAX && TT_EXTEND(&tables->numbers, index + count) &&
                                tt_id_map_put(&tables->indexes[table], iid, (uint32_t)index)))
        return NULL;
    tables->numbers.items[index - 1] = count;
    return &tables->numbers.items[index];
}

/* Text is kept as its bytes, after their count, since a build id is not UTF-8. */
static void define_strings(struct pf_reader *reader, struct pf_stack_tables *tables,
                           enum pf_stack_table table, Pf__InternedString *const *strings,
                           size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct tt_str text = pf_text(strings[i]->name);
        uint64_t *numbers =
            pf_define(reader, tables, table, strings[i]->iid, 2 + text.len / sizeof *numbers);
        if (numbers && text.len) {
            numbers[0] = text.len;
            memcpy(numbers + 1, text.ptr, text.len);
        }
    }
}

static void fill_list(uint64_t *numbers, uint64_t head, const uint64_t *items, size_t count)
{
    if (numbers)
        numbers[0] = head;
    if (numbers && count)
        memcpy(numbers + 1, items, count * sizeof *items);
}

static void define_mappings(struct pf_reader *reader, struct pf_stack_tables *tables,
                            Pf__Mapping *const *mappings, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        size_t parts = mappings[i]->n_path_string_ids;
        fill_list(pf_define(reader, tables, PF_MAPPINGS, mappings[i]->iid, 1 + parts),
                  mappings[i]->build_id, mappings[i]->path_string_ids, parts);
    }
}

static void define_frames(struct pf_reader *reader, struct pf_stack_tables *tables,
                          Pf__Frame *const *frames, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t *numbers = pf_define(reader, tables, PF_FRAMES, frames[i]->iid, PF_FRAME_NUMBERS);
        if (!numbers)
            continue;
        numbers[PF_FRAME_NAME] = frames[i]->function_name_id;
        numbers[PF_FRAME_MAPPING] = frames[i]->mapping_id;
        numbers[PF_FRAME_ADDRESS] = frames[i]->rel_pc;
        numbers[PF_FRAME_SOURCE] = frames[i]->source_path_iid;
    }
}

static void define_callstacks(struct pf_reader *reader, struct pf_stack_tables *tables,
                              Pf__Callstack *const *callstacks, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        size_t depth = callstacks[i]->n_frame_ids;
        fill_list(pf_define(reader, tables, PF_CALLSTACKS, callstacks[i]->iid, 1 + depth), 0,
                  callstacks[i]->frame_ids, depth);
    }
}

void pf_define_interned_stacks(struct pf_reader *reader, struct pf_stack_tables *tables,
                               const Pf__InternedData *data)
{
    define_strings(reader, tables, PF_FUNCTION_NAMES, data->function_names, data->n_function_names);
    define_strings(reader, tables, PF_BUILD_IDS, data->build_ids, data->n_build_ids);
    define_strings(reader, tables, PF_MAPPING_PATHS, data->mapping_paths, data->n_mapping_paths);
    define_strings(reader, tables, PF_SOURCE_PATHS, data->source_paths, data->n_source_paths);
    define_mappings(reader, tables, data->mappings, data->n_mappings);
    define_frames(reader, tables, data->frames, data->n_frames);
    define_callstacks(reader, tables, data->callstacks, data->n_callstacks);
}

void pf_define_dumped_stacks(struct pf_reader *reader, struct pf_stack_tables *tables,
                             const Pf__ProfilePacket *packet)
{
    define_strings(reader, tables, PF_FUNCTION_NAMES, packet->strings, packet->n_strings);
    define_mappings(reader, tables, packet->mappings, packet->n_mappings);
    define_frames(reader, tables, packet->frames, packet->n_frames);
    define_callstacks(reader, tables, packet->callstacks, packet->n_callstacks);
}

void pf_release_stack_tables(struct pf_stack_tables *tables)
{
    for (int table = 0; table < PF_STACK_TABLES; table++)
        tt_id_map_release(&tables->indexes[table]);
    free(tables->numbers.items);
    *tables = (struct pf_stack_tables){0};
}
