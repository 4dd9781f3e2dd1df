#include "render/svg/request_words.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/path.h"
#include "base/sort.h"
#include "io/escape.h"
#include "render/units.h"
#include "runtime/workerd/workerd.h"

enum { NAME_COLUMNS = 300, SHORT_COLUMNS = 56, LARGE_RATIO = 10, LABELLED_PARTS = 2 };

TT_PRINTF(2) static void add(struct tt_phrase *phrase, const char *format, ...)
{
    size_t room = sizeof phrase->text - phrase->len;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(phrase->text + phrase->len, room, format, arguments);
    va_end(arguments);
    phrase->len += TT_MIN((size_t)TT_MAX(length, 0), room - 1);
}

static void add_cut(struct tt_phrase *phrase, const char *before, struct tt_str text,
                    size_t columns)
{
    struct tt_str head = tt_plain_head(text, columns);
    add(phrase, "%s%.*s%s", before, TT_STR_ARGS(head), head.len < text.len ? "…" : "");
}

static void add_time(struct tt_phrase *phrase, const char *before, int64_t ns)
{
    struct tt_digits digits;
    struct tt_str time = tt_duration_text(ns, &digits);
    add(phrase, "%s%.*s", before, TT_STR_ARGS(time));
}

const char *tt_part_caption(enum tt_request_part part)
{
    static const char *const captions[] = {[TT_REQUEST_CPU] = "running",
                                           [TT_REQUEST_QUEUE] = "queued",
                                           [TT_REQUEST_FETCH] = "fetch",
                                           [TT_REQUEST_TIMER] = "timer",
                                           [TT_REQUEST_IO] = "I/O",
                                           [TT_REQUEST_SPAN] = "own spans",
                                           [TT_REQUEST_UNKNOWN] = "unexplained"};
    return captions[part];
}

size_t tt_large_parts(const struct tt_request_row *row, size_t parts[TT_ACTIVITY_PARTS])
{
    int64_t least = tt_request_length(&row->request) / LARGE_RATIO;
    return tt_rank_above(row->parts, TT_ACTIVITY_PARTS, least, parts);
}

/* The name of an RPC holds its method already. */
static struct tt_phrase named(const struct tt_trace *trace, const struct tt_request *request,
                              struct tt_str url, size_t columns)
{
    struct tt_phrase phrase = {0};
    if (request->method && request->kind == TT_REQUEST_HTTP)
        add_cut(&phrase, "", tt_trace_text(trace, request->method), SHORT_COLUMNS);
    add_cut(&phrase, phrase.len ? " " : "", url.len ? url : tt_str_of("(unknown)"), columns);
    return phrase;
}

struct tt_phrase tt_request_name(const struct tt_trace *trace, const struct tt_request *request)
{
    return named(trace, request, tt_trace_text(trace, request->url), NAME_COLUMNS);
}

/* The server's own host is the same in every row, whereas that of a call says who was called. */
static struct tt_str short_url(const struct tt_trace *trace, const struct tt_request *request)
{
    struct tt_str url = tt_trace_text(trace, request->url);
    const char *host = request->caller || request->outgoing ? NULL : tt_str_find(url, "://");
    const char *path =
        host && tt_str_starts_with(url, "http") ? strchr(host + strlen("://"), '/') : NULL;
    return path ? tt_str_after(url, (size_t)(path - url.ptr)) : url;
}

static void add_result(struct tt_phrase *phrase, const char *before,
                       const struct tt_request *request)
{
    add(phrase, "%s", before);
    if (request->status != TT_NONE)
        add(phrase, "%" PRId64 " · ", request->status);
    if (request->outcome == TT_OUTCOME_FAILED)
        add(phrase, "failed · ");
    const char *lack =
        request->outcome == TT_OUTCOME_CUT ? "no known end, seen for " : "unfinished after ";
    add_time(phrase, request->dur == TT_NONE ? lack : "", tt_request_length(request));
}

struct tt_phrase tt_request_headline(const struct tt_trace *trace, const struct tt_request *request)
{
    struct tt_phrase phrase = named(trace, request, short_url(trace, request), SHORT_COLUMNS);
    add_result(&phrase, " · ", request);
    return phrase;
}

/* The captions of two parts say little, so their causes stand in. False if it adds nothing. */
static bool add_brief_part(struct tt_phrase *phrase, const char *before,
                           const struct tt_trace *trace, const struct tt_request_row *row,
                           enum tt_request_part part)
{
    struct tt_time_sum cause =
        part == TT_REQUEST_SPAN ? row->causes[part].subject : row->causes[part].owner;
    if (part < TT_REQUEST_PARTS) {
        add(phrase, "%s%s", before, tt_part_caption(part));
        add_time(phrase, " ", row->parts[part]);
    } else if (cause.time > tt_request_length(&row->request) / LARGE_RATIO) {
        add(phrase, "%s", before);
        add_cut(phrase, part == TT_REQUEST_SPAN ? "" : "behind ", tt_trace_text(trace, cause.id),
                SHORT_COLUMNS);
        add_time(phrase, " ", cause.time);
    } else {
        return false;
    }
    return true;
}

struct tt_phrase tt_row_label(const struct tt_trace *trace, const struct tt_request_row *row)
{
    struct tt_phrase phrase = tt_request_headline(trace, &row->request);
    size_t parts[TT_ACTIVITY_PARTS];
    size_t count = row->request.outgoing ? 0 : tt_large_parts(row, parts);
    for (size_t i = 0, told = 0; i < count && told < LABELLED_PARTS; i++)
        told += add_brief_part(&phrase, told ? ", " : " · ", trace, row,
                               (enum tt_request_part)parts[i]);
    if (row->other_calls)
        add(&phrase, " · %zu more call%s", row->other_calls, TT_PLURAL(row->other_calls));
    return phrase;
}

struct tt_phrase tt_part_phrase(const struct tt_trace *trace, enum tt_request_part part,
                                int64_t time, const struct tt_causes *causes)
{
    struct tt_phrase phrase = {0};
    add(&phrase, "%s", tt_part_caption(part));
    add_time(&phrase, " ", time);
    if (causes->subject.id) {
        if (causes->subject.time < time)
            add_time(&phrase, ", of which ", causes->subject.time);
        add_cut(&phrase, part == TT_REQUEST_SPAN ? " in " : " waiting for ",
                tt_trace_text(trace, causes->subject.id), SHORT_COLUMNS);
    }
    if (causes->owner.id) {
        add_cut(&phrase, ", while the thread worked for ", tt_trace_text(trace, causes->owner.id),
                SHORT_COLUMNS);
        add_time(&phrase, " (", causes->owner.time);
        add(&phrase, ")");
    }
    if (causes->function.id) {
        add_cut(&phrase, causes->owner.id ? " and ran " : ", while the thread ran ",
                tt_frame_name(trace, causes->function.id), SHORT_COLUMNS);
        add_time(&phrase, " (", causes->function.time);
        add(&phrase, ")");
    }
    return phrase;
}

struct tt_phrase tt_row_part_phrase(const struct tt_trace *trace, const struct tt_request_row *row,
                                    enum tt_request_part part)
{
    struct tt_phrase phrase = tt_part_phrase(trace, part, row->parts[part], &row->causes[part]);
    if (part == TT_REQUEST_CPU && row->functions[0].id)
        add_cut(&phrase, ", longest in ", tt_frame_name(trace, row->functions[0].id),
                SHORT_COLUMNS);
    return phrase;
}

static void write_line(struct tt_output *out, const struct tt_phrase *phrase)
{
    tt_write_char(out, '\n');
    tt_write_xml(out, tt_phrase_text(phrase));
}

void tt_write_request_lines(struct tt_output *out, const struct tt_trace *trace,
                            const struct tt_request *request)
{
    struct tt_digits digits;
    struct tt_str start = tt_milliseconds_text(tt_subtract(request->ts, trace->start), &digits);
    struct tt_phrase phrase = {0};
    add_result(&phrase, "", request);
    add(&phrase, " · at %.*s", TT_STR_ARGS(start));
    if (request->worker)
        add_cut(&phrase, " · Worker ", tt_str_of(tt_workerd_short_name(trace, request->worker)),
                SHORT_COLUMNS);
    write_line(out, &phrase);
}

static struct tt_phrase function_phrase(const struct tt_trace *trace, struct tt_time_sum function)
{
    const struct tt_frame *frame = &trace->frames.items[function.id];
    struct tt_phrase phrase = {0};
    add_time(&phrase, "", function.time);
    add_cut(&phrase, " in ", tt_frame_name(trace, function.id), SHORT_COLUMNS);
    if (frame->url && tt_frame_has_source_line(frame)) {
        const char *file = tt_base_name(tt_trace_text(trace, frame->url).ptr);
        add_cut(&phrase, ", ", tt_str_of(file), SHORT_COLUMNS);
        add(&phrase, ":%" PRIu32, frame->line);
    }
    return phrase;
}

void tt_write_row_lines(struct tt_output *out, const struct tt_trace *trace,
                        const struct tt_request_row *row)
{
    struct tt_phrase phrase;
    tt_write_request_lines(out, trace, &row->request);
    for (enum tt_request_part part = 0; part < TT_ACTIVITY_PARTS; part++) {
        phrase = tt_part_phrase(trace, part, row->parts[part], &row->causes[part]);
        if (row->parts[part])
            write_line(out, &phrase);
    }
    if (tt_request_ran_on(&row->request)) {
        phrase.len = 0;
        add_time(&phrase, "after its response, running ", row->request.cpu_after);
        write_line(out, &phrase);
    }
    for (size_t i = 0; i < TT_ROW_FUNCTIONS && row->functions[i].id; i++) {
        tt_write_text(out, i ? "" : "\nIts own functions, by their samples:");
        phrase = function_phrase(trace, row->functions[i]);
        write_line(out, &phrase);
    }
}
