#include "gate/yaml.h"

#include <errno.h>
#include <libfyaml.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/map.h"
#include "base/utf8.h"
#include "io/decode.h"

enum { MAX_BYTES = 4 << 20, MAX_DEPTH = 32, MAX_STEPS = 10000000 };

bool tt_yaml_fail(const struct tt_yaml *yaml, const struct tt_yaml_node *at, const char *format,
                  ...)
{
    char problem[sizeof yaml->err->message];
    va_list args;
    va_start(args, format);
    vsnprintf(problem, sizeof problem, format, args);
    va_end(args);
    return tt_fail(yaml->err, TT_ERROR_USAGE, "%s:%u:%u: %s", yaml->path, (unsigned)at->line,
                   (unsigned)at->column, problem);
}

struct builder {
    struct tt_yaml *yaml;
    struct tt_yaml_node here; /* only a position: that of the last event to have one */
    struct tt_id_map anchors; /* nodes from 1, by name; only finished ones, so there is no cycle */
    struct {
        uint32_t node, anchor;
    } open[MAX_DEPTH];
    size_t depth;
};

/* libfyaml reports a failed allocation as bad syntax, or as empty text. Only errno tells. */
static bool check_memory(const struct builder *builder)
{
    return errno != ENOMEM || tt_fail_memory(builder->yaml->err);
}

static bool intern_token(struct builder *builder, struct fy_token *token, uint32_t *id)
{
    struct tt_str text = {"", 0};
    if (token)
        text.ptr = fy_token_get_text(token, &text.len);
    if (!check_memory(builder))
        return false;
    if (text.len && memchr(text.ptr, '\0', text.len))
        return tt_yaml_fail(builder->yaml, &builder->here, "text cannot contain a NUL character");
    return tt_pool_intern(&builder->yaml->strings, text, id) || tt_fail_memory(builder->yaml->err);
}

static bool attach(struct builder *builder, uint32_t node, uint32_t anchor)
{
    struct tt_yaml *yaml = builder->yaml;
    struct tt_yaml_node *parent =
        builder->depth ? &yaml->nodes.items[builder->open[builder->depth - 1].node] : NULL;
    if (parent && (parent->bytes += yaml->nodes.items[node].bytes) > MAX_BYTES)
        return tt_yaml_fail(yaml, &builder->here, "the aliases expand too far");
    return ((!parent || TT_PUSH(&parent->children, node)) &&
            (!anchor || tt_id_map_put(&builder->anchors, anchor, node + 1))) ||
           tt_fail_memory(yaml->err);
}

static bool add_node(struct builder *builder, enum tt_yaml_type type, struct fy_token *value,
                     struct fy_token *anchor_token)
{
    struct tt_yaml *yaml = builder->yaml;
    uint32_t id = (uint32_t)yaml->nodes.count, text = 0, anchor = 0;
    if (id && !builder->depth)
        return tt_yaml_fail(yaml, &builder->here,
                            "a second document starts here, but the file must have only one");
    if (builder->depth == MAX_DEPTH)
        return tt_yaml_fail(yaml, &builder->here, "the document is nested too deeply");
    if (!intern_token(builder, value, &text) || !intern_token(builder, anchor_token, &anchor))
        return false;
    struct tt_yaml_node node = builder->here;
    node.type = type;
    node.text = tt_pool_get(&yaml->strings, text).ptr;
    node.bytes = strlen(node.text) + 1;
    if (!TT_PUSH(&yaml->nodes, node))
        return tt_fail_memory(yaml->err);
    if (type == TT_YAML_SCALAR)
        return attach(builder, id, anchor);
    builder->open[builder->depth].node = id;
    builder->open[builder->depth++].anchor = anchor;
    return true;
}

static bool add_alias(struct builder *builder, struct fy_token *token)
{
    uint32_t name = 0;
    if (!intern_token(builder, token, &name))
        return false;
    uint32_t node = tt_id_map_get(&builder->anchors, name);
    return node ? attach(builder, node - 1, 0)
                : tt_yaml_fail(builder->yaml, &builder->here,
                               "no anchor &%s is defined before this alias",
                               tt_pool_get(&builder->yaml->strings, name).ptr);
}

static bool handle_event(struct builder *builder, struct fy_event *event)
{
    const struct fy_mark *mark = fy_event_start_mark(event);
    if (mark) /* libfyaml counts from 0 */
        builder->here = (struct tt_yaml_node){.line = (uint32_t)mark->line + 1,
                                              .column = (uint32_t)mark->column + 1};
    switch (event->type) {
    case FYET_SCALAR:
        return add_node(builder, TT_YAML_SCALAR, event->scalar.value, event->scalar.anchor);
    case FYET_SEQUENCE_START:
        return add_node(builder, TT_YAML_LIST, NULL, event->sequence_start.anchor);
    case FYET_MAPPING_START:
        return add_node(builder, TT_YAML_MAPPING, NULL, event->mapping_start.anchor);
    case FYET_SEQUENCE_END:
    case FYET_MAPPING_END:
        builder->depth--;
        return attach(builder, builder->open[builder->depth].node,
                      builder->open[builder->depth].anchor);
    case FYET_ALIAS:
        return add_alias(builder, event->alias.anchor);
    default:
        return true;
    }
}

static bool report_syntax(struct builder *builder, struct fy_diag *diag)
{
    void *cursor = NULL;
    const struct fy_diag_error *error = fy_diag_errors_iterate(diag, &cursor);
    const struct fy_mark *mark = error && error->fyt ? fy_token_start_mark(error->fyt) : NULL;
    if (mark)
        builder->here = (struct tt_yaml_node){.line = (uint32_t)mark->line + 1,
                                              .column = (uint32_t)mark->column + 1};
    return tt_yaml_fail(builder->yaml, &builder->here, "bad YAML: %s",
                        error ? error->msg : "it cannot be parsed");
}

static void discard(struct fy_diag *diag, void *user, const char *text, size_t length)
{
    (void)diag, (void)user, (void)text, (void)length;
}

static struct fy_diag *new_silent_diag(void)
{
    struct fy_diag_cfg config;
    fy_diag_cfg_default(&config);
    config.fp = NULL;
    config.output_fn = discard;
    struct fy_diag *diag = fy_diag_create(&config);
    if (diag)
        fy_diag_set_collect_errors(diag, true);
    return diag;
}

static bool parse(struct builder *builder, struct tt_str text)
{
    errno = 0;
    struct fy_parse_cfg config = {.flags = FYPCF_QUIET | FYPCF_JSON_NONE,
                                  .diag = new_silent_diag()};
    struct fy_parser *parser = config.diag ? fy_parser_create(&config) : NULL;
    bool ok = (parser && fy_parser_set_string(parser, text.ptr, text.len) == 0) ||
              tt_fail_memory(builder->yaml->err);
    for (struct fy_event *event; ok && (event = fy_parser_parse(parser));) {
        ok = handle_event(builder, event);
        fy_parser_event_free(parser, event);
    }
    ok = ok && check_memory(builder);
    if (ok && (fy_parser_get_stream_error(parser) || builder->depth))
        ok = report_syntax(builder, config.diag);
    fy_parser_destroy(parser);
    fy_diag_destroy(config.diag);
    return ok;
}

/* libfyaml treats a NUL, or a byte that is not UTF-8, as the end of the file: the rules after it
 * would be silently dropped. */
static bool check_characters(const struct tt_yaml *yaml, struct tt_str text)
{
    struct tt_yaml_node at = {.line = 1, .column = 1};
    while (text.len) {
        size_t before = text.len;
        uint32_t character = tt_utf8_next(&text);
        if (!character || (character == TT_REPLACEMENT_CHARACTER && before - text.len == 1))
            return tt_yaml_fail(yaml, &at, "this is not UTF-8 text; save the file as UTF-8");
        at.line += character == '\n';
        at.column = character == '\n' ? 1 : at.column + 1;
    }
    return true;
}

bool tt_yaml_read(struct tt_yaml *yaml, struct tt_input *in)
{
    *yaml = (struct tt_yaml){in->name, in->err};
    struct builder builder = {yaml, {.line = 1, .column = 1}};
    if (tt_decode_detected(in) && tt_input_need(in, MAX_BYTES))
        return tt_yaml_fail(yaml, &builder.here, "the file is too large; is it a trace?");
    struct tt_str text = tt_input_unread(in);
    bool ok = in->err->code == TT_OK && check_characters(yaml, text) &&
              (!text.len || parse(&builder, text)) &&
              (yaml->nodes.count || add_node(&builder, TT_YAML_SCALAR, NULL, NULL));
    tt_id_map_release(&builder.anchors);
    return ok;
}

void tt_yaml_release(struct tt_yaml *yaml)
{
    for (size_t i = 0; i < yaml->nodes.count; i++)
        free(yaml->nodes.items[i].children.items);
    free(yaml->nodes.items);
    tt_pool_release(&yaml->strings);
}

/* Those before `own` come from a mapping that overrides this one. */
static bool add_member(struct tt_yaml *yaml, struct tt_yaml_member member, size_t own,
                       tt_yaml_members *members)
{
    if (member.key->type != TT_YAML_SCALAR)
        return tt_yaml_fail(yaml, member.key, "a key must be a word");
    yaml->steps += members->count;
    for (size_t i = 0; i < members->count; i++)
        if (strcmp(members->items[i].key->text, member.key->text) == 0)
            return i < own ||
                   tt_yaml_fail(yaml, member.key, "'%s' is given twice", member.key->text);
    return TT_PUSH(members, member) || tt_fail_memory(yaml->err);
}

static bool count_step(struct tt_yaml *yaml, const struct tt_yaml_node *at, size_t depth)
{
    return (++yaml->steps < MAX_STEPS && depth < MAX_DEPTH) ||
           tt_yaml_fail(yaml, at, "the document has too many keys, or too long a chain of <<");
}

/* Recurses at most MAX_DEPTH deep. */
static bool merge_in(struct tt_yaml *yaml, const struct tt_yaml_node *node, size_t depth,
                     tt_yaml_members *members)
{
    size_t own = members->count, count = node->children.count;
    bool is_list = node->type == TT_YAML_LIST;
    bool ok = node->type != TT_YAML_SCALAR || tt_yaml_fail(yaml, node, "<< needs a mapping");
    for (size_t i = 0; ok && !is_list && i + 1 < count; i += 2) {
        struct tt_yaml_member member = {tt_yaml_child(yaml, node, i),
                                        tt_yaml_child(yaml, node, i + 1)};
        ok = count_step(yaml, node, depth) &&
             (strcmp(member.key->text, "<<") == 0 || add_member(yaml, member, own, members));
    }
    for (size_t i = 0; ok && i < count; i++)
        if (is_list || (i % 2 && strcmp(tt_yaml_child(yaml, node, i - 1)->text, "<<") == 0))
            ok = count_step(yaml, node, depth) &&
                 merge_in(yaml, tt_yaml_child(yaml, node, i), depth + 1, members);
    return ok;
}

bool tt_yaml_list_members(struct tt_yaml *yaml, const struct tt_yaml_node *mapping,
                          tt_yaml_members *members)
{
    return merge_in(yaml, mapping, 0, members);
}
