/* From a callstack's iid to its frames, and from an address to its offline symbols. */
#include <inttypes.h>

#include "base/path.h"
#include "read/perfetto/stacks/stacks.h"

uint64_t *pf_definition(struct pf_sequence *sequence, enum pf_stack_table table, uint64_t iid)
{
    struct pf_stack_tables *tables = &sequence->heap_dump.tables;
    /* A dump has one table for all its strings. */
    uint32_t index =
        tt_id_map_get(&tables->indexes[table < PF_MAPPINGS ? PF_FUNCTION_NAMES : table], iid);
    if (!index) {
        tables = &sequence->state.stack_tables;
        index = tt_id_map_get(&tables->indexes[table], iid);
    }
    return index ? &tables->numbers.items[index] : NULL;
}

/* An iid of 0 that nothing defines means that there is no such text. */
static bool find_text(struct pf_sequence *sequence, enum pf_stack_table table, uint64_t iid,
                      struct tt_str *text)
{
    const uint64_t *numbers = pf_definition(sequence, table, iid);
    *text = numbers ? (struct tt_str){(const char *)(numbers + 1), (size_t)numbers[0]}
                    : (struct tt_str){0};
    return numbers || !iid;
}

static uint32_t intern_in_hex(struct tt_trace *trace, struct tt_str bytes)
{
    enum { LONGEST_BUILD_ID = 64 };
    char hex[2 * LONGEST_BUILD_ID];
    size_t length = 0;
    for (size_t i = 0; i < bytes.len && i < LONGEST_BUILD_ID; i++) {
        hex[length++] = "0123456789abcdef"[(unsigned char)bytes.ptr[i] >> 4];
        hex[length++] = "0123456789abcdef"[bytes.ptr[i] & 15];
    }
    return tt_trace_intern(trace, (struct tt_str){hex, length});
}

static bool find_module(struct pf_reader *reader, struct pf_sequence *sequence, uint64_t iid,
                        struct pf_code *code)
{
    enum { LONGEST_PATH = 4096 };
    const uint64_t *mapping = pf_definition(sequence, PF_MAPPINGS, iid);
    if (!mapping)
        return !iid;
    struct tt_str text;
    find_text(sequence, PF_BUILD_IDS, mapping[0], &text);
    code->build_id = intern_in_hex(reader->trace, text);

    char path[LONGEST_PATH];
    size_t length = 0;
    for (size_t i = 1; i < mapping[-1] && i < LONGEST_PATH; i++) {
        if (!find_text(sequence, PF_MAPPING_PATHS, mapping[i], &text) || !text.len)
            continue;
        if (text.len >= sizeof path - length)
            break;
        if (length || (text.ptr[0] != '/' && text.ptr[0] != '[')) /* as in "[vdso]" */
            path[length++] = '/';
        memcpy(path + length, text.ptr, text.len);
        length += text.len;
    }
    code->module = tt_trace_intern(reader->trace, (struct tt_str){path, length});
    return true;
}

static uint32_t intern_code(struct pf_reader *reader, struct pf_code code)
{
    struct pf_stacks *stacks = reader->stacks;
    struct tt_key key = {(uint64_t)code.name << 32 | code.source,
                         (uint64_t)code.module << 32 | code.build_id, code.address};
    return PF_FIND_OR_ADD(reader->trace, &stacks->codes, &stacks->code_indexes, key, code);
}

static uint32_t intern_call(struct pf_reader *reader, uint32_t caller, uint32_t code)
{
    struct pf_stacks *stacks = reader->stacks;
    struct tt_key key = {caller, code, 0};
    return PF_FIND_OR_ADD(reader->trace, &stacks->calls, &stacks->call_indexes, key,
                          (struct pf_call){caller, code});
}

static uint32_t find_code(struct pf_reader *reader, struct pf_sequence *sequence, uint64_t iid)
{
    uint64_t *frame = pf_definition(sequence, PF_FRAMES, iid);
    if (!frame || frame[PF_FRAME_CODE])
        return frame ? (uint32_t)frame[PF_FRAME_CODE] : 0;
    struct pf_code code = {.address = frame[PF_FRAME_ADDRESS]};
    struct tt_str name, source;
    if (!find_text(sequence, PF_FUNCTION_NAMES, frame[PF_FRAME_NAME], &name) ||
        !find_module(reader, sequence, frame[PF_FRAME_MAPPING], &code))
        return 0;
    find_text(sequence, PF_SOURCE_PATHS, frame[PF_FRAME_SOURCE], &source);
    code.name = tt_trace_intern(reader->trace, name);
    code.source = tt_trace_intern(reader->trace, source);
    frame[PF_FRAME_CODE] = intern_code(reader, code);
    return (uint32_t)frame[PF_FRAME_CODE];
}

uint32_t pf_interned_call(struct pf_reader *reader, struct pf_sequence *sequence, uint64_t iid)
{
    const uint64_t broken = UINT64_MAX;
    uint64_t *callstack = pf_definition(sequence, PF_CALLSTACKS, iid);
    if (callstack && !callstack[0]) {
        for (size_t i = 1; i < callstack[-1] && callstack[0] != broken; i++) {
            uint32_t code = find_code(reader, sequence, callstack[i]);
            callstack[0] = code ? intern_call(reader, (uint32_t)callstack[0], code) : broken;
        }
    }
    if (callstack && callstack[0] != broken)
        return (uint32_t)callstack[0];
    tt_warn(&reader->trace->warnings, TT_WARN_BROKEN_PROFILE, 1,
            "%s: byte %" PRId64 ": callstack %" PRIu64 ", or a part of it, is not defined",
            reader->builder->path, reader->offset, iid);
    return 0;
}

uint32_t pf_inline_call(struct pf_reader *reader, const Pf__InlineCallstack *callstack)
{
    uint32_t call = 0;
    for (size_t i = 0; i < callstack->n_frames; i++) {
        const Pf__InlineFrame *frame = callstack->frames[i];
        struct pf_code code = {
            .name = tt_trace_intern(reader->trace, pf_text(frame->function_name)),
            .source = tt_trace_intern(reader->trace, pf_text(frame->source_file))};
        call = intern_call(reader, call, intern_code(reader, code));
    }
    return call;
}

/* Every call at the address becomes this many, so without a bound a small file costs its square. */
static size_t count_lines(struct pf_reader *reader, const Pf__AddressSymbols *address)
{
    enum { MOST_LINES = 256 };
    if (address->n_lines > MOST_LINES)
        tt_warn(&reader->trace->warnings, TT_WARN_BROKEN_PROFILE, 1,
                "%s: byte %" PRId64
                ": an address has over %d inlined functions, and the outer ones are left out",
                reader->builder->path, reader->offset, MOST_LINES);
    return TT_MIN(address->n_lines, (size_t)MOST_LINES);
}

void pf_handle_symbols(struct pf_reader *reader, struct tt_str bytes)
{
    const Pf__ModuleSymbols *module = pf_unpack(reader, &pf__module_symbols__descriptor, bytes);
    if (!module)
        return;
    struct tt_trace *trace = reader->trace;
    tt_ids *symbols = &reader->stacks->symbols;
    struct tt_key key = {tt_trace_intern(trace, pf_text(module->path)),
                         intern_in_hex(trace, pf_text(module->build_id)), 0};
    bool ok = true;
    for (size_t i = 0; ok && i < module->n_address_symbols; i++) {
        const Pf__AddressSymbols *address = module->address_symbols[i];
        key.c = address->address;
        size_t lines = count_lines(reader, address);
        if (!lines)
            continue;
        ok = TT_PUSH(symbols, (uint32_t)lines) &&
             tt_map_put(&reader->stacks->symbol_indexes, key, (uint32_t)symbols->count);
        for (size_t j = lines; ok && j > 0; j--) {
            const Pf__SymbolLine *line = address->lines[j - 1];
            ok = TT_PUSH(symbols, tt_trace_intern(trace, pf_text(line->function_name))) &&
                 TT_PUSH(symbols, tt_trace_intern(trace, pf_text(line->source_file_name)));
        }
    }
    tt_trace_allocated(trace, ok);
}

/* The line that was sampled is left out, or it would split a function into its lines. */
static uint32_t frame_of(struct tt_trace *trace, const struct pf_code *code, uint32_t name,
                         uint32_t source)
{
    if (!name && (code->module || code->address)) {
        const char *path = code->module ? tt_trace_text(trace, code->module).ptr : "";
        name = tt_trace_intern_format(trace, TT_NAME_PART "+0x%" PRIx64, tt_base_name(path),
                                      code->address);
    }
    return tt_trace_frame(trace, (struct tt_frame){.name = name,
                                                   .url = source ? source : code->module,
                                                   .type = TT_FRAME_FUNCTION});
}

uint32_t pf_stack_of_code(const struct pf_reader *reader,
                          struct tt_profile_builder *profile_builder, uint32_t parent,
                          const struct pf_code *code)
{
    const struct pf_stacks *stacks = reader->stacks;
    struct tt_key exact = {code->module, code->build_id, code->address},
                  of_any_build = {code->module, 0, code->address};
    uint32_t index = tt_map_get(&stacks->symbol_indexes, exact);
    if (!index)
        index = tt_map_get(&stacks->symbol_indexes, of_any_build);
    if (!index)
        return tt_profile_builder_stack(profile_builder, parent,
                                        frame_of(reader->trace, code, code->name, code->source));
    const uint32_t *symbols = &stacks->symbols.items[index];
    for (size_t i = 0; i < symbols[-1]; i++) {
        uint32_t name = symbols[2 * i] ? symbols[2 * i] : code->name;
        parent = tt_profile_builder_stack(profile_builder, parent,
                                          frame_of(reader->trace, code, name, symbols[2 * i + 1]));
    }
    return parent;
}
