/* The JSON of a profile or of a chunk of one, in all the forms that V8 has written. */
#include "read/json_args.h"
#include "read/v8/cpu_profile.h"
#include "read/v8/preparse_profile.h"

struct v8_parser {
    struct tt_v8_profile *profile;
    struct tt_builder *builder;
    struct tt_json *json;
};

static inline bool allocated(const struct v8_parser *parser, bool succeeded)
{
    return tt_trace_allocated(parser->builder->trace, succeeded);
}

static inline uint32_t parse_id(const struct v8_parser *parser)
{
    return tt_call_graph_id(tt_json_parse_integer(parser->json));
}

/* Gives a line or column that counts from 1, from one that counts from `first`. */
static inline uint32_t parse_position(const struct v8_parser *parser, int first)
{
    int64_t position = tt_json_parse_integer(parser->json);
    return position >= first && position < INT32_MAX ? (uint32_t)(position - first + 1) : 0;
}

/* A node whose object is still open. What it lists before its id is known waits for it. */
struct open_node {
    struct tt_frame frame;
    uint32_t id;
    struct tt_graph_node node;
    int64_t hit_count;
    tt_ids child_ids;
    size_t first_line_hits, end_line_hits;
};

typedef TT_VECTOR(struct open_node) open_nodes;

static uint32_t parse_text(const struct v8_parser *parser)
{
    struct tt_json_value value = tt_json_parse_value(parser->json);
    return value.type == TT_JSON_STRING ? tt_trace_intern(parser->builder->trace, value.text) : 0;
}

static void parse_frame_member(const struct v8_parser *parser, struct tt_frame *frame,
                               struct tt_str key, int first_position)
{
    if (tt_str_is(key, "functionName"))
        frame->name = parse_text(parser);
    else if (tt_str_is(key, "url"))
        frame->url = parse_text(parser);
    else if (tt_str_is(key, "lineNumber"))
        frame->line = parse_position(parser, first_position);
    else if (tt_str_is(key, "columnNumber"))
        frame->column = parse_position(parser, first_position);
    else if (!tt_str_is(key, "codeType"))
        tt_json_skip(parser->json);
    else if (tt_str_is(tt_json_parse_value(parser->json).text, "wasm"))
        frame->type = TT_FRAME_WASM;
}

static void parse_call_frame(const struct v8_parser *parser, struct tt_frame *frame)
{
    struct tt_json *json = parser->json;
    struct tt_str key;
    for (bool object = tt_json_enter(json, '{'); object && tt_json_next_key(json, &key);)
        parse_frame_member(parser, frame, key, 0);
}

static inline bool is_first_node(const struct v8_parser *parser)
{
    return !parser->profile->graph.nodes.count;
}

static void parse_position_ticks(const struct v8_parser *parser, struct open_node *open)
{
    struct tt_json *json = parser->json;
    open->first_line_hits = parser->profile->hits.count;
    bool listed = tt_json_enter(json, '[');
    if (listed && is_first_node(parser) && tt_json_peek(json) == ']')
        parser->profile->root_has_empty_ticks = true;
    while (listed && tt_json_next_item(json)) {
        struct tt_v8_hits hits = {.node_id = UINT32_MAX};
        struct tt_str key;
        for (bool object = tt_json_enter(json, '{'); object && tt_json_next_key(json, &key);) {
            if (tt_str_is(key, "line"))
                hits.line = parse_position(parser, 1);
            else if (tt_str_is(key, "ticks"))
                hits.count = tt_json_parse_integer(json);
            else
                tt_json_skip(json);
        }
        if (hits.line && hits.count > 0 && parser->builder->needs.lines)
            allocated(parser, TT_PUSH(&parser->profile->hits, hits));
    }
    open->end_line_hits = parser->profile->hits.count;
}

static void parse_node_member(const struct v8_parser *parser, struct open_node *open,
                              struct tt_str key)
{
    struct tt_json *json = parser->json;
    if (tt_str_is(key, "id")) {
        open->id = parse_id(parser);
    } else if (tt_str_is(key, "callFrame")) {
        parse_call_frame(parser, &open->frame);
    } else if (tt_str_is(key, "hitCount")) {
        open->hit_count = tt_json_parse_integer(json);
    } else if (tt_str_is(key, "parent")) {
        int64_t parent = tt_json_parse_integer(json);
        open->node.has_parent = parent > 0;
        open->node.parent_id = tt_call_graph_id(parent);
    } else if ((parser->builder->needs.lines || is_first_node(parser)) &&
               tt_str_is(key, "positionTicks")) {
        parse_position_ticks(parser, open);
    } else if (tt_str_is(key, "selfSize")) {
        parser->profile->is_heap_profile = true;
        open->hit_count = tt_json_parse_integer(json);
    } else {
        parse_frame_member(parser, &open->frame, key, 1); /* the old form has no callFrame */
    }
}

static uint32_t add_frame(const struct v8_parser *parser, struct tt_frame frame)
{
    frame.column = frame.line ? frame.column : 0;
    return tt_trace_frame(parser->builder->trace, frame);
}

static inline void add_node(const struct v8_parser *parser, uint32_t id, struct tt_graph_node node,
                            int64_t hit_count, const uint32_t *child_ids, size_t child_count)
{
    struct tt_v8_profile *profile = parser->profile;
    struct tt_trace *trace = parser->builder->trace;
    const struct tt_frame *frame = &trace->frames.items[node.frame];
    node.is_root =
        !node.has_parent && !frame->url && tt_str_is(tt_trace_text(trace, frame->name), "(root)");
    tt_call_graph_add(&profile->graph, trace, id, node);
    for (size_t i = 0; i < child_count; i++)
        allocated(parser, TT_PUSH(&profile->graph.edges, (struct tt_graph_edge){id, child_ids[i]}));
    if (hit_count > 0)
        allocated(parser, TT_PUSH(&profile->hits, (struct tt_v8_hits){id, 0, hit_count}));
}

static uint32_t close_node(const struct v8_parser *parser, struct open_node *open)
{
    struct tt_v8_profile *profile = parser->profile;
    if (open->id == UINT32_MAX && profile->is_old_form) /* the oldest form has no ids */
        open->id = UINT32_MAX - 1 - (uint32_t)profile->graph.nodes.count;
    open->node.frame = add_frame(parser, open->frame);
    for (size_t i = open->first_line_hits; i < open->end_line_hits; i++)
        profile->hits.items[i].node_id = open->id;
    add_node(parser, open->id, open->node, open->hit_count, open->child_ids.items,
             open->child_ids.count);
    return open->id;
}

/* The slots of `stack` past `depth` keep their memory for the next node. */
static bool open_node(const struct v8_parser *parser, open_nodes *stack, size_t depth)
{
    if (!allocated(parser, TT_EXTEND(stack, depth + 1))) {
        tt_json_skip(parser->json);
        return false;
    }
    struct open_node *open = &stack->items[depth];
    *open = (struct open_node){
        .frame.type = TT_FRAME_FUNCTION, .id = UINT32_MAX, .child_ids = open->child_ids};
    open->child_ids.count = 0;
    return tt_json_enter(parser->json, '{');
}

/* Parses one node. In the old form its children are nested in it, to any depth. */
static void parse_node(const struct v8_parser *parser, open_nodes *stack)
{
    struct tt_json *json = parser->json;
    bool in_children = false;
    size_t depth = open_node(parser, stack, 0);
    while (depth && json->status == TT_JSON_OK) {
        struct open_node *open = &stack->items[depth - 1];
        struct tt_str key;
        if (in_children) {
            in_children = tt_json_next_item(json);
            if (in_children && tt_json_peek(json) != '{') {
                allocated(parser, TT_PUSH(&open->child_ids, parse_id(parser)));
            } else if (in_children && open_node(parser, stack, depth)) {
                depth++;
                in_children = false;
            }
        } else if (tt_json_next_key(json, &key)) {
            if (tt_str_is(key, "children"))
                in_children = tt_json_enter(json, '[');
            else
                parse_node_member(parser, open, key);
        } else if (json->status == TT_JSON_OK) {
            uint32_t id = close_node(parser, open);
            in_children = --depth > 0;
            if (in_children)
                allocated(parser, TT_PUSH(&stack->items[depth - 1].child_ids, id));
        }
        if (parser->builder->trace->out_of_memory)
            json->status = TT_JSON_NO_MEMORY;
    }
}

/* 0 if the text is not one whole object. */
static uint32_t frame_of_text(const struct v8_parser *parser, struct tt_preparsed_text *entry)
{
    if (!entry->frame) {
        struct tt_json json = tt_json_from_memory(entry->text);
        struct tt_frame frame = {.type = TT_FRAME_FUNCTION};
        parse_call_frame(&(struct v8_parser){parser->profile, parser->builder, &json}, &frame);
        if (json.status == TT_JSON_OK && json.at == json.end)
            entry->frame = add_frame(parser, frame);
        tt_json_finish(&json, parser->builder->trace);
    }
    return entry->frame;
}

/* Adds the nodes that come next, for as long as they are preparsed. */
static bool apply_preparsed_nodes(const struct v8_parser *parser)
{
    struct tt_json *json = parser->json;
    const char *start = json->at;
    for (const struct tt_v8_plain_node *node;
         (node = tt_json_preparsed(json, TT_V8_PREPARSED_NODE));) {
        uint32_t frame = frame_of_text(parser, &json->in->preparsed->texts[node->call_frame]);
        if (!frame)
            break;
        add_node(parser, node->id, (struct tt_graph_node){.frame = frame}, node->hit_count,
                 node->child_ids, node->child_count);
        json->at += node->header.length;
    }
    if (json->at == start)
        return false;
    json->at--; /* each record covers the comma after its node */
    return true;
}

/* Parses the list of nodes, or in the old form the one that holds them all. */
static void parse_nodes(const struct v8_parser *parser)
{
    open_nodes stack = {0};
    parser->profile->has_node_list |= tt_json_peek(parser->json) == '[';
    if (parser->profile->is_old_form)
        parse_node(parser, &stack);
    else if (tt_json_enter(parser->json, '['))
        while (tt_json_next_item(parser->json))
            if (parser->builder->needs.lines || !apply_preparsed_nodes(parser))
                parse_node(parser, &stack);
    for (size_t i = 0; i < stack.count; i++)
        free(stack.items[i].child_ids.items);
    free(stack.items);
}

void tt_v8_profile_init(struct tt_v8_profile *profile)
{
    *profile = (struct tt_v8_profile){.start = {TT_NONE, TT_NONE}, .end = {TT_NONE, TT_NONE}};
}

void tt_v8_profile_release(struct tt_v8_profile *profile)
{
    tt_call_graph_release(&profile->graph);
    free(profile->samples.items);
    free(profile->hits.items);
    free(profile->lines.items);
    free(profile->columns.items);
    free(profile->trace_ids.items);
    tt_v8_profile_init(profile);
}

static void parse_head(const struct v8_parser *parser)
{
    parser->profile->is_old_form = true;
    parse_nodes(parser);
}

/* The `count` samples from `*done` on, which then counts them. NULL when memory runs out. */
static inline struct tt_sample *next_samples(const struct v8_parser *parser, size_t *done,
                                             size_t count)
{
    tt_samples *samples = &parser->profile->samples;
    if (parser->json->status != TT_JSON_OK ||
        !allocated(parser, TT_RESERVE(samples, *done + count)))
        return NULL;
    size_t known = samples->count;
    *done += count;
    samples->count = TT_MAX(known, *done);
    for (size_t i = known; i < samples->count; i++)
        samples->items[i] = (struct tt_sample){.count = 1};
    parser->builder->trace->events_read += (int64_t)(samples->count - known);
    return &samples->items[*done - count];
}

static const struct tt_v8_numbers *apply_preparsed_numbers(struct tt_json *json)
{
    const struct tt_v8_numbers *numbers = tt_json_preparsed(json, TT_V8_PREPARSED_NUMBERS);
    if (numbers)
        json->at += numbers->header.length - strlen(",");
    return numbers;
}

static void parse_samples(const struct v8_parser *parser)
{
    struct tt_json *json = parser->json;
    parser->profile->id_count = parser->profile->chunk_start;
    for (bool listed = tt_json_enter(json, '['); listed && tt_json_next_item(json);) {
        const struct tt_v8_numbers *ids = apply_preparsed_numbers(json);
        uint32_t id = ids ? 0 : parse_id(parser), count = ids ? ids->count : 1;
        struct tt_sample *samples = next_samples(parser, &parser->profile->id_count, count);
        for (size_t i = 0; samples && i < count; i++)
            samples[i].stack = ids ? ids->values[i] : id;
    }
}

/* Of a list that is given twice, the last stands. Rspack writes the deltas both inside a chunk's
 * profile and beside it. */
static void parse_times(const struct v8_parser *parser, bool are_absolute)
{
    struct tt_json *json = parser->json;
    parser->profile->time_count = parser->profile->chunk_start;
    parser->profile->times_are_absolute = are_absolute;
    for (bool listed = tt_json_enter(json, '['); listed && tt_json_next_item(json);) {
        const struct tt_v8_numbers *micros = apply_preparsed_numbers(json);
        int64_t ns = micros ? 0 : tt_json_parse_micros(json);
        size_t count = micros ? micros->count : 1;
        struct tt_sample *samples = next_samples(parser, &parser->profile->time_count, count);
        for (size_t i = 0; samples && i < count; i++)
            samples[i].ts = micros ? (int64_t)micros->values[i] * 1000 : ns;
    }
}

static void parse_deltas(const struct v8_parser *parser)
{
    parse_times(parser, false);
}

static void parse_timestamps(const struct v8_parser *parser)
{
    parse_times(parser, true);
}

static struct tt_v8_time parse_time(const struct v8_parser *parser)
{
    struct tt_str text = tt_json_parse_value(parser->json).text;
    struct tt_v8_time time = {TT_NONE, TT_NONE};
    tt_parse_scaled(text, 3, &time.if_micros);
    tt_parse_scaled(text, 9, &time.if_seconds);
    return time;
}

static void parse_start(const struct v8_parser *parser)
{
    parser->profile->start = parse_time(parser);
}

static void parse_end(const struct v8_parser *parser)
{
    parser->profile->end = parse_time(parser);
}

static void parse_source(const struct v8_parser *parser)
{
    parser->profile->from_inspector =
        !tt_str_is(tt_json_parse_value(parser->json).text, "Internal");
}

static void parse_positions(const struct v8_parser *parser, tt_ids *positions)
{
    struct tt_json *json = parser->json;
    if (!parser->builder->needs.lines)
        tt_json_skip(json);
    else if (tt_json_enter(json, '['))
        while (tt_json_next_item(json)) {
            uint32_t position = parse_position(parser, 1);
            allocated(parser, TT_PUSH(positions, position));
        }
}

static void parse_lines(const struct v8_parser *parser)
{
    parse_positions(parser, &parser->profile->lines);
}

static void parse_columns(const struct v8_parser *parser)
{
    parse_positions(parser, &parser->profile->columns);
}

static void parse_trace_ids(const struct v8_parser *parser)
{
    struct tt_json *json = parser->json;
    struct tt_str key;
    for (bool object = tt_json_enter(json, '{'); object && tt_json_next_key(json, &key);) {
        uint64_t trace_id;
        bool numeric = tt_parse_unsigned(key, &trace_id);
        uint32_t id = parse_id(parser);
        if (numeric && id != UINT32_MAX)
            allocated(parser, TT_PUSH(&parser->profile->trace_ids,
                                      (struct tt_v8_trace_id){(int64_t)trace_id, id}));
    }
}

bool tt_v8_profile_parse_member(struct tt_v8_profile *profile, struct tt_builder *builder,
                                struct tt_json *json, struct tt_str key)
{
    static const struct {
        const char *key;
        void (*parse)(const struct v8_parser *parser);
    } members[] = {
        {"nodes", parse_nodes},           {"head", parse_head},
        {"samples", parse_samples},       {"timeDeltas", parse_deltas},
        {"timestamps", parse_timestamps}, {"startTime", parse_start},
        {"endTime", parse_end},           {"source", parse_source},
        {"lines", parse_lines},           {"columns", parse_columns},
        {"trace_ids", parse_trace_ids},
    };
    for (size_t i = 0; i < TT_COUNT(members); i++) {
        if (tt_str_is(key, members[i].key)) {
            members[i].parse(&(struct v8_parser){profile, builder, json});
            return true;
        }
    }
    return false;
}
