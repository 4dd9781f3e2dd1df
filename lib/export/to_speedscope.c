/* speedscope's own format, with a sampled profile for each thread. */
#include "export/weighted_stacks.h"
#include "render/units.h"
#include "json/writer.h"

static void write_frame(struct tt_json_writer *json, const struct tt_trace *trace, uint32_t id)
{
    const struct tt_frame *frame = &trace->frames.items[id];
    tt_json_newline(json);
    tt_json_open(json, NULL, '{');
    tt_json_put_string(json, "name", tt_frame_name(trace, id));
    if (frame->url)
        tt_json_put_string(json, "file", tt_trace_text(trace, frame->url));
    if (frame->line)
        tt_json_put_integer(json, "line", frame->line);
    if (frame->column)
        tt_json_put_integer(json, "col", frame->column);
    tt_json_close(json, '}');
}

/* Stacks are nearly all of the file, and a local writer lets the compiler drop its checks. */
static void write_stack(struct tt_output *out, const struct tt_export_profile *profile)
{
    struct tt_json_writer json = {out};
    tt_json_open(&json, NULL, '[');
    for (size_t level = profile->stack.count; level > 0; level--)
        tt_write_unsigned(tt_json_put(&json, NULL),
                          profile->indexes.items[profile->stack.items[level - 1]] - 1);
    tt_json_close(&json, ']');
}

static const char *unit_name(const char *unit)
{
    if (strcmp(unit, "ns") == 0)
        return "nanoseconds";
    return strcmp(unit, "bytes") == 0 ? "bytes" : "none";
}

/* Writes the thread of the leaf at `first`, and returns the index of the next thread's first. */
static size_t write_thread(struct tt_json_writer *json, struct tt_export_profile *profile,
                           size_t first)
{
    const tt_ids *leaves = &profile->leaves;
    tt_export_profile_read_stack(profile, leaves->items[first]);
    uint32_t thread = profile->thread;
    tt_json_newline(json);
    tt_json_open(json, NULL, '{');
    tt_json_put_string(json, "type", tt_str_of("sampled"));
    tt_json_put_string(json, "name",
                       thread ? tt_frame_name(profile->trace, thread) : tt_str_of("profile"));
    tt_json_put_string(json, "unit", tt_str_of(unit_name(profile->unit)));
    tt_json_open(json, "samples", '[');
    size_t end = first;
    for (; end < leaves->count; end++) {
        tt_export_profile_read_stack(profile, leaves->items[end]);
        if (profile->thread != thread)
            break;
        tt_json_newline(json);
        write_stack(tt_json_put(json, NULL), profile);
    }
    tt_json_close(json, ']');
    int64_t total = 0;
    tt_json_newline(json);
    tt_json_open(json, "weights", '[');
    for (size_t i = first; i < end; i++) {
        int64_t weight = profile->tree.nodes.items[leaves->items[i]].self;
        tt_write_scaled(tt_json_put(json, NULL), weight, profile->decimal_places);
        total = tt_add(total, weight);
    }
    tt_json_close(json, ']');
    tt_json_put_integer(json, "startValue", 0);
    tt_write_scaled(tt_json_put(json, "endValue"), total, profile->decimal_places);
    tt_json_close(json, '}');
    return end;
}

bool tt_write_speedscope(struct tt_output *out, struct tt_export_profile *profile)
{
    struct tt_json_writer json = {out};
    tt_json_open(&json, NULL, '{');
    tt_json_put_string(&json, "$schema",
                       tt_str_of("https://www.speedscope.app/file-format-schema.json"));
    tt_json_put_string(&json, "exporter", tt_str_of("trace-tool"));
    tt_json_open(&json, "shared", '{');
    tt_json_open(&json, "frames", '[');
    for (size_t i = 0; i < profile->frames.count; i++)
        write_frame(&json, profile->trace, profile->frames.items[i]);
    tt_json_close(&json, ']');
    tt_json_close(&json, '}');
    tt_json_newline(&json);
    tt_json_open(&json, "profiles", '[');
    for (size_t next = 0; next < profile->leaves.count;)
        next = write_thread(&json, profile, next);
    tt_json_close(&json, ']');
    tt_json_close(&json, '}');
    tt_write_char(out, '\n');
    return true;
}
