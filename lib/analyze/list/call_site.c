#include "analyze/list/call_site.h"

#include "symbols/source_lines.h"

#define REGEX_PREFIX "RegExp: "

/* Searching a whole bundle for each of its callees would take too long, and find each many times.
 */
enum { MOST_BYTES_SEARCHED = 1 << 16 };

/* The pattern itself is better evidence than a method that runs some pattern. `pattern` ends with a
 * NUL. */
static enum tt_mention runs_regex(struct tt_str line, struct tt_str pattern)
{
    if (!tt_str_matches(line, "*.test(*,*.exec(*,*.match(*,*.matchAll(*,*.replace(*,*.replaceAll(*,"
                              "*.search(*,*.split(*"))
        return TT_NOT_MENTIONED;
    return pattern.len && tt_str_find(line, pattern.ptr) ? TT_CALLED : TT_MENTIONED;
}

/* `skipped` is the line that defines the callee, if that is within the caller. */
static uint32_t find_only_mention(const struct tt_listed_function *caller, struct tt_str name,
                                  uint32_t skipped)
{
    enum tt_mention best = TT_NOT_MENTIONED;
    uint32_t found = 0;
    size_t searched = 0;
    for (uint32_t number = caller->first_line; number <= caller->last_line; number++) {
        struct tt_str line = tt_source_line(caller->source, number);
        if ((searched += line.len + 1) > MOST_BYTES_SEARCHED)
            return 0;
        enum tt_mention mention = tt_str_starts_with(name, REGEX_PREFIX)
                                      ? runs_regex(line, tt_str_after(name, strlen(REGEX_PREFIX)))
                                      : tt_mentions(line, tt_called_name(name));
        if (number != skipped && mention && mention >= best) {
            found = mention > best ? number : 0;
            best = mention;
        }
    }
    return best ? found : skipped;
}

uint32_t tt_find_call_site(const struct tt_trace *trace, const struct tt_listed_function *caller,
                           uint32_t callee)
{
    const struct tt_frame *from = &trace->frames.items[caller->sums.frame];
    const struct tt_frame *to = &trace->frames.items[callee];
    if (!caller->source.line_count || !caller->first_line || to->type == TT_FRAME_EVENT ||
        to->traits & TT_TRAIT_PSEUDO)
        return 0;
    bool is_inside =
        to->url == from->url && to->line >= caller->first_line && to->line <= caller->last_line;
    /* A function that is never mentioned again is passed to a call where it stands. */
    return find_only_mention(caller, tt_trace_text(trace, to->name), is_inside ? to->line : 0);
}
