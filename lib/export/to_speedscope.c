/* speedscope's own format, with a sampled profile for each thread. */
#include "export/numbers.h"
#include "export/weighted_stacks.h"
#include "render/escape.h"

static void write_frame(struct tt_output *out, const struct tt_trace *trace, uint32_t id)
{
    const struct tt_frame *frame = &trace->frames.items[id];
    tt_write_text(out, "{\"name\":");
    tt_write_json_string(out, tt_frame_name(trace, id));
    if (frame->url) {
        tt_write_text(out, ",\"file\":");
        tt_write_json_string(out, tt_trace_text(trace, frame->url));
    }
    if (frame->line)
        tt_write_format(out, ",\"line\":%u", (unsigned)frame->line);
    if (frame->column)
        tt_write_format(out, ",\"col\":%u", (unsigned)frame->column);
    tt_write_char(out, '}');
}

static void write_stack(struct tt_output *out, const struct tt_export_profile *profile)
{
    tt_write_char(out, '[');
    for (size_t level = profile->stack.count; level > 0; level--) {
        tt_write_unsigned(out, profile->places.items[profile->stack.items[level - 1]] - 1);
        tt_write_char(out, level > 1 ? ',' : ']');
    }
}

static const char *unit_name(const char *unit)
{
    if (strcmp(unit, "ns") == 0)
        return "nanoseconds";
    return strcmp(unit, "bytes") == 0 ? "bytes" : "none";
}

/* Writes the thread that the leaf at `first` is on, and gives the place of the next thread's. */
static size_t write_thread(struct tt_output *out, struct tt_export_profile *profile, size_t first)
{
    const tt_ids *leaves = &profile->leaves;
    tt_export_profile_climb(profile, leaves->items[first]);
    uint32_t thread = profile->thread;
    tt_write_text(out, "{\"type\":\"sampled\",\"name\":");
    tt_write_json_string(out,
                         thread ? tt_frame_name(profile->trace, thread) : tt_str_of("profile"));
    tt_write_format(out, ",\"unit\":\"%s\",\"samples\":[", unit_name(profile->unit));
    size_t end = first;
    for (; end < leaves->count; end++) {
        tt_export_profile_climb(profile, leaves->items[end]);
        if (profile->thread != thread)
            break;
        tt_write_text(out, end > first ? ",\n" : "\n");
        write_stack(out, profile);
    }
    int64_t total = 0;
    tt_write_text(out, "],\n\"weights\":[");
    for (size_t i = first; i < end; i++) {
        int64_t weight = profile->tree.nodes.items[leaves->items[i]].self;
        tt_write_text(out, i > first ? "," : "");
        tt_write_scaled(out, weight, profile->decimal_places);
        total = tt_add(total, weight);
    }
    tt_write_text(out, "],\"startValue\":0,\"endValue\":");
    tt_write_scaled(out, total, profile->decimal_places);
    tt_write_char(out, '}');
    return end;
}

bool tt_write_speedscope(struct tt_output *out, struct tt_export_profile *profile)
{
    tt_write_text(out, "{\"$schema\":\"https://www.speedscope.app/file-format-schema.json\","
                       "\"exporter\":\"trace-tool\",\"shared\":{\"frames\":[");
    for (size_t i = 0; i < profile->frames.count; i++) {
        tt_write_text(out, i ? ",\n" : "\n");
        write_frame(out, profile->trace, profile->frames.items[i]);
    }
    tt_write_text(out, "]},\n\"profiles\":[");
    for (size_t next = 0; next < profile->leaves.count;) {
        tt_write_text(out, next ? ",\n" : "\n");
        next = write_thread(out, profile, next);
    }
    tt_write_text(out, "]}\n");
    return true;
}
