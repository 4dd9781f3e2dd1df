#include "read/pprof/pprof_reader.h"

/* With malloc(), decoding would take most of the time. */
struct scratch {
    struct tt_arena arena;
    bool out_of_memory;
};

static void *scratch_allocate(void *context, size_t size)
{
    struct scratch *scratch = context;
    void *memory = tt_arena_allocate(&scratch->arena, size);
    scratch->out_of_memory |= !memory;
    return memory;
}

static void scratch_free(void *context, void *memory)
{
    (void)context;
    (void)memory;
}

void pprof_reject(struct pprof *pprof, int64_t offset)
{
    tt_builder_warn_broken(pprof->profile_builder.builder, offset,
                           "a record is malformed, negative, or refers to one that is missing");
}

/* Decodes each record with this tag, and hands it over. */
static void each_record(struct pprof *pprof, enum pprof_tag tag,
                        const ProtobufCMessageDescriptor *type,
                        bool (*parse)(struct pprof *pprof, const void *message))
{
    struct scratch scratch = {0};
    ProtobufCAllocator allocator = {scratch_allocate, scratch_free, &scratch};
    for (size_t i = 0; !pprof->trace->out_of_memory && i < pprof->records[tag >> 3].count; i++) {
        struct pprof_record record = pprof->records[tag >> 3].items[i];
        const ProtobufCMessage *message = protobuf_c_message_unpack(
            type, &allocator, record.bytes.len, (const uint8_t *)record.bytes.ptr);
        if (tt_trace_allocated(pprof->trace, !scratch.out_of_memory) &&
            !(message && parse(pprof, message)))
            pprof_reject(pprof, record.offset);
        tt_arena_reset(&scratch.arena);
    }
    tt_arena_release(&scratch.arena);
}

uint32_t pprof_string(const struct pprof *pprof, int64_t index)
{
    return (uint64_t)index < pprof->strings.count ? pprof->strings.items[index] : 0;
}

static uint32_t line_number(int64_t line)
{
    return line > 0 && line <= INT32_MAX ? (uint32_t)line : 0;
}

static bool parse_type(struct pprof *pprof, const void *message)
{
    const Pprof__ValueType *type = message;
    struct pprof_type named = {pprof_string(pprof, type->type), pprof_string(pprof, type->unit)};
    return tt_trace_allocated(pprof->trace, TT_PUSH(&pprof->types, named));
}

static bool parse_mapping(struct pprof *pprof, const void *message)
{
    const Pprof__Mapping *mapping = message;
    uint32_t path = pprof_string(pprof, mapping->filename);
    return !path ||
           tt_trace_allocated(pprof->trace, tt_id_map_put(&pprof->files, mapping->id, path));
}

static bool parse_function(struct pprof *pprof, const void *message)
{
    const Pprof__Function *function = message;
    int64_t name = function->name ? function->name : function->system_name;
    struct tt_frame frame = {.name = pprof_string(pprof, name),
                             .url = pprof_string(pprof, function->filename),
                             .line = line_number(function->start_line),
                             .type = TT_FRAME_FUNCTION};
    uint32_t id = tt_trace_frame(pprof->trace, frame);
    return id &&
           tt_trace_allocated(pprof->trace, tt_id_map_put(&pprof->functions, function->id, id)) &&
           (uint64_t)name < pprof->strings.count;
}

static uint32_t unsymbolized_frame(struct pprof *pprof, const Pprof__Location *location)
{
    struct tt_trace *trace = pprof->trace;
    struct tt_frame frame = {tt_trace_intern(trace, tt_str_of("[unknown]")),
                             tt_trace_intern(trace, tt_str_of(TT_CATEGORY_NATIVE)),
                             tt_id_map_get(&pprof->files, location->mapping_id),
                             .type = TT_FRAME_FUNCTION};
    return tt_trace_frame(trace, frame);
}

static bool parse_location(struct pprof *pprof, const void *message)
{
    const Pprof__Location *location = message;
    uint32_t first = (uint32_t)pprof->lines.count + 1;
    bool ok = true, is_whole = true;
    for (size_t i = 0; ok && i < TT_MAX(location->n_line, 1); i++) {
        struct pprof_line line = {0};
        if (location->n_line)
            line = (struct pprof_line){
                tt_id_map_get(&pprof->functions, location->line[i]->function_id),
                line_number(location->line[i]->line)};
        is_whole &= line.frame || !location->n_line;
        line.frame = line.frame ? line.frame : unsymbolized_frame(pprof, location);
        ok = TT_PUSH(&pprof->lines, line);
    }
    return tt_trace_allocated(pprof->trace,
                              ok && TT_PUSH(&pprof->lines, (struct pprof_line){0}) &&
                                  tt_id_map_put(&pprof->locations, location->id, first)) &&
           is_whole;
}

void pprof_read_tables(struct pprof *pprof)
{
    each_record(pprof, PPROF_SAMPLE_TYPE, &pprof__value_type__descriptor, parse_type);
    each_record(pprof, PPROF_MAPPING, &pprof__mapping__descriptor, parse_mapping);
    each_record(pprof, PPROF_FUNCTION, &pprof__function__descriptor, parse_function);
    each_record(pprof, PPROF_LOCATION, &pprof__location__descriptor, parse_location);
}
