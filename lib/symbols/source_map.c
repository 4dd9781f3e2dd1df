#include "symbols/source_map.h"

#include <stdio.h>

#include "base/number.h"
#include "base/sort.h"
#include "io/base64.h"
#include "symbols/url.h"
#include "json/dom.h"

/* A segment's fields, each of which is written as the change since the last. */
enum field { COLUMN, SOURCE, ORIGINAL_LINE, ORIGINAL_COLUMN, NAME, FIELDS };

/* One plain map, which may be a section of an index. */
struct section {
    struct tt_source_map *map;
    struct tt_position offset;
    size_t first_source;
    tt_ids names;
    int64_t line, fields[FIELDS];
};

static bool fail(struct tt_source_map *map, const char *problem)
{
    snprintf(map->problem, sizeof map->problem, "%s", problem);
    return false;
}

static struct tt_str text_of(const json_t *string)
{
    return json_is_string(string)
               ? (struct tt_str){json_string_value(string), json_string_length(string)}
               : tt_str_of("");
}

static bool keep_short(struct tt_source_map *map, const json_t *string, uint32_t *id)
{
    struct tt_str text = text_of(string);
    text.len = TT_MIN(text.len, TT_LONGEST_MAPPED_TEXT);
    return tt_pool_intern(&map->strings, text, id);
}

static bool parse_sources(struct tt_source_map *map, const json_t *object)
{
    const json_t *sources = json_object_get(object, "sources");
    const json_t *texts = json_object_get(object, "sourcesContent");
    const json_t *ignored = json_object_get(object, "ignoreList");
    size_t first = map->sources.count;
    struct tt_map_source source = {0};
    if (!keep_short(map, json_object_get(object, "sourceRoot"), &source.root))
        return false;
    for (size_t i = 0; i < json_array_size(sources); i++)
        if (!keep_short(map, json_array_get(sources, i), &source.url) ||
            !tt_pool_intern(&map->strings, text_of(json_array_get(texts, i)), &source.text) ||
            !TT_PUSH(&map->sources, source))
            return false;
    ignored = ignored ? ignored : json_object_get(object, "x_google_ignoreList");
    for (size_t i = 0; i < json_array_size(ignored); i++) {
        const json_t *index = json_array_get(ignored, i);
        if (json_is_integer(index) &&
            (uint64_t)json_integer_value(index) < json_array_size(sources))
            map->sources.items[first + (size_t)json_integer_value(index)].ignored = true;
    }
    return true;
}

static bool parse_names(struct section *section, const json_t *names)
{
    if (!TT_EXTEND(&section->names, json_array_size(names)))
        return false;
    for (size_t i = 0; i < section->names.count; i++)
        if (!keep_short(section->map, json_array_get(names, i), &section->names.items[i]))
            return false;
    return true;
}

/* Five bits a digit, lowest first; the lowest of all is the sign. */
static bool parse_vlq(struct tt_str *text, int64_t *value)
{
    enum { DIGIT_BITS = 5, MORE = 1 << DIGIT_BITS, MOST_BITS = 35 };
    int64_t bits = 0;
    for (int shift = 0; text->len && shift < MOST_BITS; shift += DIGIT_BITS) {
        int digit = tt_base64_digit(text->ptr[0]);
        if (digit < 0)
            return false;
        *text = tt_str_after(*text, 1);
        bits |= (int64_t)(digit % MORE) << shift;
        if (digit < MORE) {
            *value = bits & 1 ? -(bits >> 1) : bits >> 1;
            return true;
        }
    }
    return false;
}

static bool add_mapping(struct section *section, int count)
{
    struct tt_source_map *map = section->map;
    const int64_t *fields = section->fields;
    struct tt_mapping mapping = {
        {section->offset.line + (uint32_t)section->line,
         (section->line ? 0 : section->offset.column) + (uint32_t)fields[COLUMN]}};
    if (count > ORIGINAL_COLUMN) {
        size_t source = section->first_source + (size_t)fields[SOURCE];
        if (source >= map->sources.count)
            return fail(map, "a mapping refers to a source that is not listed");
        mapping.source = map->sources.items[source].url ? (uint32_t)source + 1 : 0;
        mapping.original = (struct tt_position){(uint32_t)fields[ORIGINAL_LINE],
                                                (uint32_t)fields[ORIGINAL_COLUMN]};
    }
    if (count > NAME) {
        if ((size_t)fields[NAME] >= section->names.count)
            return fail(map, "a mapping refers to a name that is not listed");
        mapping.name = section->names.items[fields[NAME]];
    }
    return TT_PUSH(&map->mappings, mapping);
}

static bool parse_segment(struct section *section, struct tt_str text)
{
    int count = 0;
    for (int64_t change; text.len && count < FIELDS; count++) {
        if (!parse_vlq(&text, &change))
            return fail(section->map, "\"mappings\" is not base64 VLQ");
        section->fields[count] += change;
        if (section->fields[count] < 0 || section->fields[count] >= INT32_MAX)
            return fail(section->map, "a mapping is out of range");
    }
    if (text.len || (count > SOURCE && count <= ORIGINAL_COLUMN))
        return fail(section->map, "a mapping has neither 1, 4 nor 5 fields");
    return !count || add_mapping(section, count);
}

static bool parse_mappings(struct section *section, struct tt_str text)
{
    for (struct tt_str line, segment; tt_str_split(&text, ';', &line); section->line++) {
        section->fields[COLUMN] = 0;
        while (tt_str_split(&line, ',', &segment))
            if (!parse_segment(section, segment))
                return false;
    }
    return true;
}

static bool parse_plain(struct tt_source_map *map, const json_t *object, struct tt_position offset)
{
    const json_t *mappings = json_object_get(object, "mappings");
    if (!json_is_string(mappings))
        return fail(map, "it has no \"mappings\"");
    struct section section = {map, offset, map->sources.count};
    bool ok = parse_sources(map, object) &&
              parse_names(&section, json_object_get(object, "names")) &&
              parse_mappings(&section, text_of(mappings));
    free(section.names.items);
    return ok;
}

static bool add_offset(uint32_t *position, const json_t *offset)
{
    json_int_t value = json_integer_value(offset);
    if (!json_is_integer(offset) || value < 0 || value >= INT32_MAX - (int64_t)*position)
        return false;
    *position += (uint32_t)value;
    return true;
}

/* Recurses no deeper than jansson nests, which is bounded. */
static bool parse_map(struct tt_source_map *map, const json_t *object, struct tt_position offset)
{
    const json_t *sections = json_object_get(object, "sections");
    if (!json_is_array(sections))
        return parse_plain(map, object, offset);
    for (size_t i = 0; i < json_array_size(sections); i++) {
        const json_t *section = json_array_get(sections, i),
                     *at = json_object_get(section, "offset");
        struct tt_position start = offset;
        bool has_line = add_offset(&start.line, json_object_get(at, "line"));
        start.column = start.line == offset.line ? offset.column : 0;
        if (!has_line || !add_offset(&start.column, json_object_get(at, "column")))
            return fail(map, "a section has no valid \"offset\"");
        /* The last mapping of the section before must not reach into this one. */
        if (!TT_PUSH(&map->mappings, (struct tt_mapping){start}) ||
            !parse_map(map, json_object_get(section, "map"), start))
            return false;
    }
    return true;
}

static int compare_positions(struct tt_position a, struct tt_position b)
{
    return a.line != b.line ? TT_COMPARE(a.line, b.line) : TT_COMPARE(a.column, b.column);
}

static int compare_mappings(const void *a, const void *b, const void *context)
{
    (void)context;
    return compare_positions(((const struct tt_mapping *)a)->generated,
                             ((const struct tt_mapping *)b)->generated);
}

/* A byte order mark, and the line that some servers put first so that it cannot run as a script. */
static struct tt_str without_preamble(struct tt_str text)
{
    struct tt_str line;
    if (tt_str_starts_with(text, "\xEF\xBB\xBF"))
        text = tt_str_after(text, 3);
    if (tt_str_starts_with(text, ")]}"))
        tt_str_split(&text, '\n', &line);
    return text;
}

enum half { NO_HALF, HIGH_HALF, LOW_HALF };
#define REPLACEMENT "\\uFFFD"

/* Which half of a surrogate pair the escape at the start of `text` is. */
static enum half half_at(struct tt_str text)
{
    uint64_t unit;
    if (text.len < strlen(REPLACEMENT) || !tt_str_starts_with(text, "\\u") ||
        !tt_parse_hex((struct tt_str){text.ptr + 2, 4}, &unit) || unit < 0xD800 || unit > 0xDFFF)
        return NO_HALF;
    return unit < 0xDC00 ? HIGH_HALF : LOW_HALF;
}

/* JSON allows half a surrogate pair, as a source may have in a string, but jansson does not. Copies
 * `text` with each replaced, unless it has none. False when memory runs out. */
static bool replace_lone_surrogates(struct tt_str text, tt_chars *copy)
{
    const struct tt_str replacement = tt_str_of(REPLACEMENT);
    const size_t length = replacement.len;
    struct tt_str rest = text;
    for (const char *escape; (escape = tt_str_find(rest, "\\"));) {
        rest = tt_str_after(rest, (size_t)(escape - rest.ptr));
        enum half half = half_at(rest);
        bool is_pair = half == HIGH_HALF && half_at(tt_str_after(rest, length)) == LOW_HALF;
        if (half && !is_pair) {
            if (!copy->count && !TT_APPEND(copy, text.ptr, text.len))
                return false;
            memcpy(copy->items + (escape - text.ptr), replacement.ptr, length);
        }
        rest = tt_str_after(rest, is_pair ? 2 * length : TT_MIN(rest.len, 2));
    }
    return true;
}

static struct tt_json_dom load_tree(struct tt_str text)
{
    tt_chars copy = {0};
    if (!replace_lone_surrogates(text, &copy))
        return (struct tt_json_dom){.out_of_memory = true};
    text.ptr = copy.count ? copy.items : text.ptr;
    struct tt_json_dom tree = tt_json_dom_load(text, JSON_ALLOW_NUL);
    free(copy.items);
    return tree;
}

bool tt_source_map_parse(struct tt_str text, struct tt_source_map *map)
{
    struct tt_json_dom tree = load_tree(without_preamble(text));
    json_t *root = tree.root;
    if (!root && !tree.out_of_memory)
        snprintf(map->problem, sizeof map->problem, "byte %d: %s", tree.error.position,
                 tree.error.text);
    bool ok =
        root && parse_map(map, root, (struct tt_position){0}) &&
        tt_pool_intern(&map->strings, text_of(json_object_get(root, "file")), &map->file) &&
        tt_pool_intern(&map->strings, text_of(json_object_get(root, "debugId")), &map->debug_id) &&
        tt_sort(map->mappings.items, map->mappings.count, sizeof *map->mappings.items,
                compare_mappings, NULL);
    json_decref(root);
    return ok;
}

void tt_source_map_release(struct tt_source_map *map)
{
    free(map->mappings.items);
    free(map->sources.items);
    tt_pool_release(&map->strings);
    *map = (struct tt_source_map){0};
}

void tt_write_source_url(struct tt_output *out, const struct tt_source_map *map,
                         const struct tt_map_source *source)
{
    struct tt_str root = tt_pool_get(&map->strings, source->root);
    struct tt_str url = tt_pool_get(&map->strings, source->url);
    if (root.len && !tt_str_find(url, "://")) {
        tt_write(out, root);
        tt_write_text(out, tt_str_ends_with(root, "/") ? "" : "/");
    }
    tt_write(out, url);
}

static size_t count_through(const struct tt_source_map *map, struct tt_position position)
{
    size_t low = 0, high = map->mappings.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_positions(map->mappings.items[middle].generated, position) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const struct tt_mapping *tt_source_map_find(const struct tt_source_map *map,
                                            struct tt_position position)
{
    size_t count = count_through(map, position);
    const struct tt_mapping *last = count ? &map->mappings.items[count - 1] : NULL;
    return last && last->generated.line == position.line ? last : NULL;
}

const struct tt_mapping *tt_source_map_line(const struct tt_source_map *map, uint32_t line,
                                            size_t *count)
{
    size_t first = line ? count_through(map, (struct tt_position){line - 1, UINT32_MAX}) : 0;
    *count = count_through(map, (struct tt_position){line, UINT32_MAX}) - first;
    return *count ? &map->mappings.items[first] : NULL;
}
