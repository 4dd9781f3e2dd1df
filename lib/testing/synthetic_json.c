#include <inttypes.h>

#include "testing/synthetic.h"

static const char *quote(struct tt_str text, char needlessly_escaped)
{
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    tt_write_char(&out, '"');
    for (size_t i = 0; i < text.len; i++) {
        char byte = text.ptr[i];
        if (byte == '"' || byte == '\\' || byte == '\n')
            tt_write_format(&out, "\\%c", byte == '\n' ? 'n' : byte);
        else if ((unsigned char)byte < ' ' || byte == needlessly_escaped)
            tt_write_format(&out, "\\u%04x", byte);
        else
            tt_write_char(&out, byte);
    }
    tt_write_char(&out, '"');
    return tt_test_keep(&out).ptr;
}

const char *tt_synthetic_quote(struct tt_str text)
{
    return quote(text, 0);
}

struct writer {
    enum tt_dialect dialect;
    uint64_t seed;
};

static bool is_odd_here(struct writer *writer)
{
    return writer->dialect == TT_AS_ODD_JSON && tt_test_random(&writer->seed) % 4 == 0;
}

static const char *text(struct writer *writer, struct tt_str bytes)
{
    return quote(bytes, is_odd_here(writer) ? 'a' : 0);
}

static const char *micros(struct writer *writer, int64_t ns)
{
    if (is_odd_here(writer))
        return tt_test_format("%" PRId64 "e-3", ns);
    return ns % 1000 ? tt_test_format("%" PRId64 ".%03" PRId64, ns / 1000, ns % 1000)
                     : tt_test_format("%" PRId64, ns / 1000);
}

/* NULL for a key that this event does not have. */
static const char *value_of(struct writer *writer, const struct tt_synthetic_mark *mark,
                            struct tt_str key)
{
    bool is_node = writer->dialect == TT_AS_NODE_JSON,
         is_whole = mark->type == TT_BEGIN && !is_node;
    if (tt_str_is(key, "args"))
        return mark->has_args
                   ? tt_test_format("{\"number\":%" PRId64 ",\"inner\":{\"text\":%s}}",
                                    mark->number, text(writer, tt_synthetic_text(mark->text)))
               : is_odd_here(writer) ? NULL
                                     : "{}";
    if (tt_str_matches(key, "cat,name"))
        return text(writer, tt_synthetic_text(*key.ptr == 'c' ? mark->category : mark->name));
    if (tt_str_matches(key, "ts,tts"))
        return micros(writer, tt_str_is(key, "ts") ? mark->ts : mark->cpu_ts);
    if (tt_str_matches(key, "dur,tdur"))
        return is_whole  ? micros(writer, *key.ptr == 'd' ? mark->dur : mark->cpu_dur)
               : is_node ? "0"
                         : NULL;
    if (tt_str_matches(key, "pid,tid"))
        return tt_test_format("%zu", *key.ptr == 'p' ? TT_SYNTHETIC_PID : mark->thread + 1);
    if (tt_str_is(key, "ph"))
        return is_whole                 ? "\"X\""
               : mark->type == TT_BEGIN ? "\"B\""
               : mark->type == TT_END   ? "\"E\""
                                        : "\"I\"";
    if (tt_str_is(key, "s"))
        return mark->type == TT_INSTANT ? "\"t\"" : NULL;
    return is_odd_here(writer) ? "[{\"name\":\"}\",\"ts\":1}]" : NULL;
}

static struct tt_str event_of(struct writer *writer, const struct tt_synthetic_mark *mark)
{
    struct tt_str order = tt_str_of(writer->dialect == TT_AS_NODE_JSON
                                        ? "pid,tid,ts,tts,ph,cat,name,dur,tdur,args"
                                        : "args,cat,dur,name,ph,pid,s,tdur,tid,ts,tts,unknown");
    struct tt_str keys[16];
    size_t count = 0;
    while (tt_str_split(&order, ',', &keys[count]))
        count++;
    if (writer->dialect == TT_AS_ODD_JSON)
        tt_synthetic_shuffle(keys, count, &writer->seed);
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    for (size_t i = 0; i < count; i++) {
        const char *value = value_of(writer, mark, keys[i]);
        const char *gap = is_odd_here(writer) ? " \r\n\t" : "";
        if (value)
            tt_write_format(&out, "%c%s%s%s:%s%s%s", out.buffer.count ? ',' : '{', gap,
                            text(writer, keys[i]), gap, gap, value, gap);
    }
    tt_write_char(&out, '}');
    return tt_test_keep(&out);
}

struct tt_str tt_synthetic_json(const struct tt_synthetic *synthetic, enum tt_dialect dialect)
{
    struct writer writer = {dialect, synthetic->seed};
    struct tt_str events[TT_SYNTHETIC_MARKS];
    size_t count = 0;
    for (size_t i = 0; i < synthetic->count; i++)
        if (synthetic->marks[i].type != TT_END || dialect == TT_AS_NODE_JSON)
            events[count++] = event_of(&writer, &synthetic->marks[i]);
    if (dialect == TT_AS_ODD_JSON)
        tt_synthetic_shuffle(events, count, &writer.seed);

    /* Chrome ends its lines, and the Performance panel indents them too. */
    const char *gap = dialect == TT_AS_NODE_JSON ? "" : synthetic->seed % 2 ? "\n" : "\n  ";
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    tt_write_text(&out, dialect == TT_AS_ODD_JSON ? "[" : "{\"traceEvents\":[");
    for (size_t i = 0; i < count; i++)
        tt_write_format(&out, "%s%s%s", i ? "," : "", gap, events[i].ptr);
    tt_write_text(&out, dialect == TT_AS_ODD_JSON ? "]" : "]}");
    return tt_test_keep(&out);
}
