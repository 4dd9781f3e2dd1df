#include "read/reader.h"

#include "heap/heap.h"
#include "json/parser.h"

#define MAGIC(literal)                 \
    {                                  \
        (literal), sizeof(literal) - 1 \
    }

#define PERF_DATA \
    "a perf.data file, which is not read; convert it with `perf script -i FILE > perf.txt`"
#define TAR "a tar archive, which is not read; unpack it with `tar -xf FILE -C DIR`, and give DIR"
#define SPEEDSCOPE "a speedscope file, which is not read; give the profile that it was made from"

static const struct {
    size_t offset;
    struct tt_str magic;
    const char *refusal;
} binary_formats[] = {
    {0, MAGIC("PERFILE2"), PERF_DATA},
    {0, MAGIC("2ELIFREP"), PERF_DATA}, /* from a big-endian machine */
    {0, MAGIC("PK\3\4"),
     "a zip archive, which is not read; unpack it with `unzip FILE -d DIR`, and give DIR"},
    {0, MAGIC("PK\5\6"), "an empty zip archive"},
    {0, MAGIC("7z\xBC\xAF\x27\x1C"),
     "a 7z archive, which is not read; unpack it with `7z x FILE -oDIR`, and give DIR"},
    {257, MAGIC("ustar\0"), TAR},
    {257, MAGIC("ustar  \0"), TAR},
    {0, MAGIC("\3757zXZ\0"),
     "packed with xz, which is not read; use `xz -dc FILE | trace-tool COMMAND -`"},
    {4, MAGIC("1AY&SY"), /* the first block, after "BZh" and a digit */
     "packed with bzip2, which is not read; use `bzip2 -dc FILE | trace-tool COMMAND -`"},
    {0, MAGIC("\4\"M\x18"),
     "packed with lz4, which is not read; use `lz4 -dc FILE | trace-tool COMMAND -`"},
    {0, MAGIC("FLR\0"),
     "a Java Flight Recorder file, which is not read; convert it with async-profiler's "
     "`jfrconv -o collapsed FILE stacks.folded`"},
};

/* Each is told by a member of the document, and one of that member's own. */
static const struct {
    const char *outer, *inner; /* globs */
    const char *refusal;
} json_formats[] = {
    {"snapshot", "meta",
     "a V8 heap snapshot whose members have been reordered, which is not read; give the file as "
     "V8 wrote it"},
    {"meta", "preprocessedProfileVersion,stackwalk,geckoProfileVersion",
     "a Firefox (Gecko) profile, which is not read; open it in the Firefox Profiler"},
    {"shared", "frames", SPEEDSCOPE},
};

static const char *refuse_member(struct tt_json *json, struct tt_str key)
{
    if (tt_str_is(key, "$schema"))
        return tt_str_find(tt_json_parse_value(json).text, "speedscope") ? SPEEDSCOPE : NULL;
    for (size_t i = 0; i < TT_COUNT(json_formats); i++) {
        if (!tt_str_is(key, json_formats[i].outer))
            continue;
        for (bool object = tt_json_enter(json, '{'); object && tt_json_next_key(json, &key);) {
            if (tt_str_matches(key, json_formats[i].inner))
                return json_formats[i].refusal;
            tt_json_skip(json);
        }
        return NULL;
    }
    tt_json_skip(json);
    return NULL;
}

static const char *refuse_json(struct tt_str head)
{
    struct tt_json json = tt_json_from_memory(head);
    const char *refusal = NULL;
    struct tt_str key;
    for (bool object = tt_json_peek(&json) == '{' && tt_json_enter(&json, '{');
         object && !refusal && tt_json_next_key(&json, &key);) {
        if (tt_str_is(key, "traceEvents") || tt_str_is(key, "ph"))
            break; /* a trace may carry any other member */
        refusal = refuse_member(&json, key);
    }
    tt_json_release(&json);
    return refusal;
}

const char *tt_unsupported_reason(struct tt_str head)
{
    for (size_t i = 0; i < TT_COUNT(binary_formats); i++) {
        size_t offset = binary_formats[i].offset;
        struct tt_str magic = binary_formats[i].magic;
        if (head.len >= offset + magic.len && memcmp(head.ptr + offset, magic.ptr, magic.len) == 0)
            return binary_formats[i].refusal;
    }
    return tt_heap_sniff(head) ? NULL : refuse_json(head);
}
