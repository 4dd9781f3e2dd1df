#include "symbols/wasm.h"

enum { HEADER_SIZE = 8 };
enum section { CUSTOM_SECTION = 0, IMPORT_SECTION = 2, CODE_SECTION = 10 };
enum import { IMPORT_FUNCTION, IMPORT_TABLE, IMPORT_MEMORY, IMPORT_GLOBAL, IMPORT_TAG };
enum { FUNCTION_NAMES = 1 };

/* After a fault every cursor of the module is at its end, and gives zeros. */
struct cursor {
    struct tt_str rest;
    struct tt_wasm_module *module;
};

static void fail(struct cursor *cursor, const char *problem)
{
    if (!cursor->module->problem)
        cursor->module->problem = problem;
}

static bool has_more(const struct cursor *cursor)
{
    return cursor->rest.len && !cursor->module->problem;
}

static struct tt_str read_bytes(struct cursor *cursor, uint64_t count)
{
    if (count > cursor->rest.len)
        fail(cursor, "the module is cut short");
    struct tt_str taken = {cursor->rest.ptr, cursor->module->problem ? 0 : (size_t)count};
    cursor->rest = tt_str_after(cursor->rest, taken.len);
    return taken;
}

static unsigned read_byte(struct cursor *cursor)
{
    struct tt_str byte = read_bytes(cursor, 1);
    return byte.len ? (unsigned char)byte.ptr[0] : 0;
}

static uint64_t read_leb128(struct cursor *cursor)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        unsigned byte = read_byte(cursor);
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return value;
    }
    fail(cursor, "a number in the module is too long");
    return 0;
}

static struct cursor read_sized(struct cursor *cursor)
{
    uint64_t size = read_leb128(cursor);
    return (struct cursor){read_bytes(cursor, size), cursor->module};
}

static void skip_value_type(struct cursor *cursor)
{
    enum { NULLABLE_REFERENCE = 0x63, REFERENCE = 0x64 };
    unsigned type = read_byte(cursor);
    if (type == NULLABLE_REFERENCE || type == REFERENCE)
        read_leb128(cursor);
}

static void skip_limits(struct cursor *cursor)
{
    enum { HAS_MAXIMUM = 1, HAS_PAGE_SIZE = 8 };
    unsigned flags = read_byte(cursor);
    read_leb128(cursor);
    if (flags & HAS_MAXIMUM)
        read_leb128(cursor);
    if (flags & HAS_PAGE_SIZE)
        read_leb128(cursor);
}

/* Whether it is a function. */
static bool read_import(struct cursor *cursor)
{
    read_sized(cursor); /* the module's name */
    read_sized(cursor); /* its own */
    unsigned kind = read_byte(cursor);
    if (kind == IMPORT_TABLE || kind == IMPORT_GLOBAL)
        skip_value_type(cursor);
    if (kind == IMPORT_TABLE || kind == IMPORT_MEMORY)
        skip_limits(cursor);
    if (kind == IMPORT_GLOBAL || kind == IMPORT_TAG)
        read_byte(cursor);
    if (kind == IMPORT_FUNCTION || kind == IMPORT_TAG)
        read_leb128(cursor);
    if (kind > IMPORT_TAG)
        fail(cursor, "the module has an import of an unknown kind");
    return kind == IMPORT_FUNCTION;
}

static bool read_imports(struct cursor section)
{
    struct tt_wasm_module *module = section.module;
    for (uint64_t left = read_leb128(&section); left && !module->problem; left--)
        if (read_import(&section) && !TT_PUSH(&module->functions, (struct tt_wasm_function){0}))
            return false;
    return true;
}

/* A fault in a body does not spoil the module, since the next body is known to follow it. */
static struct tt_str without_locals(struct tt_str bytes)
{
    struct tt_wasm_module ignored = {0};
    struct cursor body = {bytes, &ignored};
    for (uint64_t left = read_leb128(&body); left && has_more(&body); left--) {
        read_leb128(&body);
        skip_value_type(&body);
    }
    return body.rest;
}

static bool read_bodies(struct cursor section, const char *start)
{
    struct tt_wasm_module *module = section.module;
    for (uint64_t left = read_leb128(&section); left && !module->problem; left--) {
        struct tt_str body = read_sized(&section).rest;
        size_t offset = (size_t)(body.ptr - start), end = offset + body.len;
        struct tt_wasm_function function = {offset, end, end - without_locals(body).len};
        if (!TT_PUSH(&module->functions, function))
            return false;
    }
    return true;
}

static void read_function_names(struct cursor names)
{
    struct tt_wasm_module *module = names.module;
    for (uint64_t left = read_leb128(&names); left && !module->problem; left--) {
        uint64_t index = read_leb128(&names);
        struct tt_str name = read_sized(&names).rest;
        if (index < module->functions.count)
            module->functions.items[index].name = name;
        module->has_names = true;
    }
}

static void read_names(struct cursor section)
{
    while (has_more(&section)) {
        unsigned id = read_byte(&section);
        struct cursor subsection = read_sized(&section);
        if (id == FUNCTION_NAMES)
            read_function_names(subsection);
    }
}

bool tt_is_wasm(struct tt_str bytes)
{
    return bytes.len >= 4 && memcmp(bytes.ptr, "\0asm", 4) == 0;
}

bool tt_wasm_parse(struct tt_str bytes, struct tt_wasm_module *module)
{
    struct cursor cursor = {bytes, module}, names = {{0}, module};
    if (!tt_str_equal(read_bytes(&cursor, HEADER_SIZE),
                      (struct tt_str){"\0asm\1\0\0\0", HEADER_SIZE}))
        fail(&cursor, "it is no WebAssembly module of version 1");
    while (has_more(&cursor)) {
        unsigned id = read_byte(&cursor);
        struct cursor section = read_sized(&cursor);
        if ((id == IMPORT_SECTION && !read_imports(section)) ||
            (id == CODE_SECTION && !read_bodies(section, bytes.ptr)))
            return false;
        struct tt_str name = id == CUSTOM_SECTION ? read_sized(&section).rest : tt_str_of("");
        if (tt_str_is(name, "name"))
            names = section;
        if (tt_str_is(name, "sourceMappingURL"))
            module->map_url = read_sized(&section).rest;
    }
    read_names(names);
    return !module->problem;
}

const struct tt_wasm_function *tt_wasm_function_at(const struct tt_wasm_module *module,
                                                   size_t offset)
{
    const struct tt_wasm_function *functions = module->functions.items;
    size_t low = 0;
    for (size_t high = module->functions.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (functions[middle].offset <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low && offset < functions[low - 1].end ? &functions[low - 1] : NULL;
}
