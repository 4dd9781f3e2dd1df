#include "load/process_files.h"

#include <time.h>

#include "base/clock.h"
#include "base/path.h"
#include "io/decode.h"
#include "json/parser.h"

enum { MOST_PARTS = 8 };

static size_t split(struct tt_str name, char separator, struct tt_str parts[MOST_PARTS])
{
    size_t count = 0;
    while (count < MOST_PARTS && tt_str_split(&name, separator, &parts[count]))
        count++;
    return count;
}

static bool is_number(struct tt_str text)
{
    uint64_t value;
    return tt_parse_unsigned(text, &value);
}

/* Node names a profile CPU.DATE.TIME.PID.TID.SEQ.cpuprofile, by when its thread began, and rotates
 * trace events through node_trace.1.log and so on. V8 names the tick log of each thread
 * isolate-ADDRESS-PID-v8.log. */
struct tt_writer tt_writer_of(const char *path)
{
    enum { PID = 3, TID, SEQUENCE, PID_OF_LOG = 2 };
    struct tt_str name = tt_str_of(tt_base_name(path)), parts[MOST_PARTS];
    size_t count = split(name, '.', parts);
    if (count > SEQUENCE && tt_str_matches(parts[0], "CPU,Heap") && is_number(parts[PID]) &&
        is_number(parts[TID]) && is_number(parts[SEQUENCE]))
        return (struct tt_writer){tt_str_is(parts[0], "CPU") ? TT_CPU_FILE : TT_HEAP_FILE,
                                  parts[PID], tt_str_is(parts[TID], "0")};
    for (size_t i = 1; i + 1 < count; i++)
        if (tt_str_starts_with(parts[0], "node_trace") && is_number(parts[i]) &&
            tt_str_matches(parts[i + 1], "log,pftrace"))
            return (struct tt_writer){TT_EVENTS_FILE,
                                      {name.ptr, (size_t)(parts[i].ptr - name.ptr)}};
    if (tt_str_matches(name, "isolate-*-v8.log*") && split(name, '-', parts) > PID_OF_LOG &&
        is_number(parts[PID_OF_LOG]))
        return (struct tt_writer){TT_TICKS_FILE, parts[PID_OF_LOG]};
    return (struct tt_writer){TT_OTHER_FILE};
}

uint64_t tt_tick_log_address(const char *path, const struct tt_limits *limits)
{
    enum { HEAD_BYTES = 1 << 16 };
    static const char mark[] = "\nshared-library,[vdso],";
    struct tt_error ignored = {0};
    struct tt_input in;
    char digits[24] = "";
    if (tt_open_decoded(&in, path, limits, &ignored)) {
        tt_input_need(&in, HEAD_BYTES);
        const char *at = tt_str_find(tt_input_unread(&in), mark);
        if (at && (size_t)(in.end - at) >= strlen(mark) + sizeof digits)
            memcpy(digits, at + strlen(mark), sizeof digits - 1);
    }
    tt_input_close(&in);
    return strtoull(digits, NULL, 16);
}

/* V8 writes both times before the samples, which are therefore not read. */
static struct tt_interval read_interval(struct tt_input *in)
{
    struct tt_interval interval = {TT_NONE, TT_NONE};
    struct tt_json json = tt_json_from_input(in);
    struct tt_str key;
    bool is_object = tt_json_enter(&json, '{');
    while (is_object && (interval.start == TT_NONE || interval.end == TT_NONE) &&
           tt_json_next_key(&json, &key)) {
        if (tt_str_is(key, "startTime"))
            interval.start = tt_json_parse_micros(&json);
        else if (tt_str_is(key, "endTime"))
            interval.end = tt_json_parse_micros(&json);
        else
            tt_json_skip(&json);
    }
    tt_json_release(&json);
    return interval;
}

bool tt_lifetime_of(const char *path, const struct tt_limits *limits, struct tt_lifetime *lifetime)
{
    struct tt_error ignored = {0};
    struct tt_input in;
    struct tm date = {0};
    if (!strptime(tt_base_name(path), "CPU.%Y%m%d.%H%M%S.", &date))
        return false;
    bool ok = tt_open_decoded(&in, path, limits, &ignored);
    if (ok) {
        lifetime->interval = read_interval(&in);
        lifetime->clock_start = mktime(&date) - lifetime->interval.start / TT_SECONDS(1);
    }
    tt_input_close(&in);
    return ok && lifetime->interval.start != TT_NONE && lifetime->interval.end != TT_NONE;
}

/* Runners that were each started for their job have much the same times on their own clocks. */
bool tt_lifetimes_overlap(struct tt_lifetime a, struct tt_lifetime b)
{
    enum { ROUNDING_SECONDS = 2 };
    return a.interval.start < b.interval.end && b.interval.start < a.interval.end &&
           llabs(a.clock_start - b.clock_start) <= ROUNDING_SECONDS;
}
