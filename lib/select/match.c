#include "select/match.h"

#include "base/nearest.h"
#include "base/pattern.h"

static size_t count_subjects(const struct tt_trace *trace, struct tt_matcher matcher)
{
    if (matcher.subject == TT_MATCH_STRING)
        return matcher.strings->count;
    if (matcher.subject == TT_MATCH_THREAD)
        return trace->threads.count;
    return matcher.subject == TT_MATCH_PROCESS ? trace->processes.count : trace->frames.count;
}

/* Empty for a subject that this matcher is not about. */
static struct tt_str text_of(const struct tt_trace *trace, struct tt_matcher matcher, uint32_t id)
{
    if (matcher.subject == TT_MATCH_STRING)
        return tt_trace_text(trace, matcher.strings->items[id]);
    if (matcher.subject == TT_MATCH_THREAD)
        return tt_trace_text(trace, trace->threads.items[id].name);
    if (matcher.subject == TT_MATCH_PROCESS)
        return tt_trace_text(trace, trace->processes.items[id].name);
    const struct tt_frame *frame = &trace->frames.items[id];
    if (matcher.subject == TT_MATCH_CATEGORY)
        return tt_trace_text(trace, frame->category);
    bool applies = matcher.subject != TT_MATCH_EVENT_NAME || frame->type == TT_FRAME_EVENT;
    return applies ? tt_frame_name(trace, id) : tt_str_of("");
}

/* For "12", or "12|34". */
static void match_numbers(const struct tt_trace *trace, struct tt_matcher matcher, bool *matches)
{
    int64_t number;
    for (struct tt_str rest = tt_str_of(matcher.text), part; tt_str_split(&rest, '|', &part);)
        for (uint32_t id = 0;
             tt_parse_integer(part, &number) && id < count_subjects(trace, matcher); id++)
            matches[id] |=
                number == (matcher.subject == TT_MATCH_THREAD ? trace->threads.items[id].tid
                                                              : trace->processes.items[id].pid);
}

static void match_categories(const struct tt_trace *trace, struct tt_matcher matcher, bool *matches)
{
    for (uint32_t id = 0; id < trace->frames.count; id++) {
        struct tt_str categories = text_of(trace, matcher, id);
        matches[id] = categories.len ? tt_list_matches(categories, matcher.text)
                                     : tt_str_matches(categories, matcher.text);
    }
}

/* A frame also goes by its mangled name. */
static struct tt_str symbol_of(const struct tt_trace *trace, struct tt_matcher matcher, uint32_t id)
{
    bool applies = matcher.subject < TT_MATCH_STRING && text_of(trace, matcher, id).len;
    return tt_trace_text(trace, applies ? trace->frames.items[id].symbol : 0);
}

static bool matches_text(const struct tt_pattern *pattern, struct tt_str text)
{
    return text.len && tt_pattern_matches(pattern, text);
}

static bool matches_url(const struct tt_trace *trace, const struct tt_pattern *pattern, uint32_t id)
{
    const struct tt_frame *frame = &trace->frames.items[id];
    return matches_text(pattern, tt_trace_text(trace, frame->url)) ||
           matches_text(pattern, tt_trace_text(trace, frame->module));
}

static void match_pattern(const struct tt_trace *trace, struct tt_matcher matcher, bool *matches,
                          struct tt_error *err)
{
    size_t count = count_subjects(trace, matcher);
    bool exact = false;
    for (uint32_t id = 0; id < count && *matcher.text; id++)
        exact |= tt_str_is(text_of(trace, matcher, id), matcher.text) ||
                 tt_str_is(symbol_of(trace, matcher, id), matcher.text);
    struct tt_pattern *pattern = tt_pattern_new(matcher.option, matcher.text, exact, err);
    for (uint32_t id = 0; pattern && id < count; id++)
        matches[id] = matches_text(pattern, text_of(trace, matcher, id)) ||
                      matches_text(pattern, symbol_of(trace, matcher, id)) ||
                      (matcher.subject == TT_MATCH_NAME_OR_URL && matches_url(trace, pattern, id));
    tt_pattern_free(pattern);
}

static void warn_with_nearest(struct tt_trace *trace, const char *option, const char *text,
                              const struct tt_nearest *nearest, const char *otherwise)
{
    struct tt_nearest_hint hint = tt_nearest_hint(nearest);
    tt_warn(&trace->warnings, TT_WARN_NO_MATCH, 1, "%s '%s'; %s", option, text,
            nearest->count ? hint.text : otherwise);
}

static void warn_of_no_match(struct tt_trace *trace, struct tt_matcher matcher)
{
    struct tt_nearest nearest = {.typed = tt_str_of(matcher.text)};
    for (uint32_t id = matcher.subject != TT_MATCH_STRING; id < count_subjects(trace, matcher);
         id++) {
        struct tt_str text = text_of(trace, matcher, id), category;
        if (matcher.subject != TT_MATCH_CATEGORY)
            tt_nearest_consider(&nearest, text);
        else
            while (tt_str_split(&text, ',', &category))
                tt_nearest_consider(&nearest, category);
    }
    const char *advice = "`trace-tool top -n 0 --async` lists the names";
    if (matcher.subject == TT_MATCH_STRING)
        advice = "`trace-tool requests --routes` lists the routes and their Workers";
    else if (matcher.subject == TT_MATCH_CATEGORY || matcher.subject >= TT_MATCH_THREAD)
        advice = "`trace-tool info` lists what there is";
    warn_with_nearest(trace, matcher.option, matcher.text, &nearest, advice);
}

bool *tt_match(struct tt_trace *trace, struct tt_matcher matcher, struct tt_error *err)
{
    size_t count = count_subjects(trace, matcher);
    bool *matches = tt_allocate(count, sizeof *matches);
    if (!matches)
        tt_fail_memory(err);
    else if (matcher.subject == TT_MATCH_CATEGORY)
        match_categories(trace, matcher, matches);
    else if (matcher.subject >= TT_MATCH_THREAD && *matcher.text &&
             !matcher.text[strspn(matcher.text, "-0123456789|")])
        match_numbers(trace, matcher, matches);
    else
        match_pattern(trace, matcher, matches, err);
    if (!matches || err->code != TT_OK) {
        free(matches);
        return NULL;
    }
    if (!memchr(matches, true, count) && trace->start != TT_NONE)
        warn_of_no_match(trace, matcher);
    return matches;
}

void tt_warn_of_unmatched_arg(struct tt_trace *trace, const char *option, const char *text,
                              struct tt_str key)
{
    struct tt_nearest nearest = {.typed = key};
    for (struct tt_str part; tt_str_split(&key, '.', &part);)
        nearest.typed = part;
    if (!tt_pool_find(&trace->strings, nearest.typed))
        for (size_t id = 1; id < trace->args.count; id++)
            tt_nearest_consider(&nearest, tt_trace_text(trace, trace->args.items[id].key));
    warn_with_nearest(trace, option, text, &nearest,
                      "`trace-tool txt` shows each event's arguments");
}
