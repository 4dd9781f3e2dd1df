/* Puts the time of one function on its lines. */
#include "analyze/list/call_site.h"
#include "base/sort.h"
#include "io/escape.h"
#include "symbols/source_lines.h"

struct parts {
    const struct tt_listing_part *first, *end;
};

static struct parts parts_of(const struct tt_listing *listing, uint32_t label)
{
    const struct tt_listing_part *all = listing->parts.items;
    size_t count = listing->parts.count;
    if (!count)
        return (struct parts){0};
    return (struct parts){all + tt_count_up_to(all, count, sizeof *all, (int64_t)label - 1),
                          all + tt_count_up_to(all, count, sizeof *all, label)};
}

/* A minified script has many functions on a line, so the part that is shown starts at this one. */
struct tt_listed_line tt_quote_line(const struct tt_trace *trace,
                                    const struct tt_listed_function *function, uint32_t number)
{
    const struct tt_frame *frame = &trace->frames.items[function->sums.frame];
    struct tt_str whole = tt_source_line(function->source, number), text = whole;
    if (whole.len > TT_WIDEST_QUOTE && number == frame->line && frame->column > TT_WIDEST_QUOTE / 2)
        text = tt_from_column(whole, frame->column);
    text = tt_plain_head(text, TT_WIDEST_QUOTE);
    return (struct tt_listed_line){number, .text = text, .is_cut = text.len < whole.len};
}

static bool add_time(struct tt_listed_function *function, struct tt_listed_line line)
{
    if (line.number)
        return !line.total || TT_PUSH(&function->lines, line);
    function->unplaced.self = tt_add(function->unplaced.self, line.self);
    function->unplaced.total = tt_add(function->unplaced.total, line.total);
    return true;
}

/* V8 sometimes gives a function a line of one that it inlined, which may be of another file. */
static uint32_t if_inside(const struct tt_listed_function *function, uint32_t line)
{
    bool is_outside = line < function->first_line || line > function->last_line;
    return function->first_line && is_outside ? 0 : line;
}

/* The lines that V8 gives a built-in are its caller's, and Wasm has none. Portions are taken of
 * running sums, so that rounding loses nothing. */
static bool add_self_time(const struct tt_trace *trace, struct parts parts,
                          struct tt_listed_function *function)
{
    const struct tt_frame *frame = &trace->frames.items[function->sums.frame];
    int64_t self = function->sums.self, hits = 0, before = 0;
    for (const struct tt_listing_part *part = parts.first; part != parts.end; part++) {
        self = tt_subtract(self, part->callee ? part->self : 0);
        hits = tt_add(hits, part->callee ? 0 : part->self);
    }
    if (hits <= 0 || !frame->url || tt_frame_is_wasm(frame))
        return add_time(function, (struct tt_listed_line){0, self, self});
    bool ok = true;
    for (const struct tt_listing_part *part = parts.first; ok && part != parts.end; part++) {
        int64_t through = tt_add(before, part->callee ? 0 : part->self);
        int64_t time = tt_portion(self, through, hits) - tt_portion(self, before, hits);
        ok = add_time(function,
                      (struct tt_listed_line){if_inside(function, part->line), time, time});
        before = through;
    }
    return ok;
}

static bool add_callees(const struct tt_trace *trace, struct parts parts,
                        struct tt_listed_function *function)
{
    int64_t most_unplaced = function->unplaced.total;
    bool ok = true;
    for (const struct tt_listing_part *part = parts.first; ok && part != parts.end; part++) {
        if (!part->callee)
            continue;
        uint32_t line = tt_find_call_site(trace, function, part->callee);
        ok = add_time(function, (struct tt_listed_line){line, part->self, part->total});
        if (!line && part->total > most_unplaced) {
            most_unplaced = part->total;
            function->unplaced_callee = part->callee;
        }
    }
    return ok;
}

static int by_number(const void *a, const void *b, const void *context)
{
    (void)context;
    return TT_COMPARE(((const struct tt_listed_line *)a)->number,
                      ((const struct tt_listed_line *)b)->number);
}

static bool merge_lines(const struct tt_trace *trace, struct tt_listed_function *function)
{
    struct tt_listed_line *lines = function->lines.items;
    if (!tt_sort(lines, function->lines.count, sizeof *lines, by_number, NULL))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < function->lines.count; i++) {
        struct tt_listed_line line = lines[i];
        if (!kept || lines[kept - 1].number != line.number)
            lines[kept++] = tt_quote_line(trace, function, line.number);
        lines[kept - 1].self = tt_add(lines[kept - 1].self, line.self);
        lines[kept - 1].total = tt_add(lines[kept - 1].total, line.total);
    }
    function->lines.count = kept;
    return true;
}

bool tt_list_function(struct tt_listing *listing, uint32_t frame,
                      struct tt_listed_function *function)
{
    struct tt_trace *trace = listing->selection->trace;
    uint32_t label = tt_label(&listing->labeller, frame, 0);
    uint32_t row = label < listing->rows.count ? listing->rows.items[label] : 0;
    *function = (struct tt_listed_function){.sums.frame = label,
                                            .source = tt_find_source(&listing->sources, label)};
    const struct tt_frame *record = &trace->frames.items[label];
    if (function->source.line_count && record->line) {
        function->first_line = record->line;
        function->last_line = tt_is_top_level(record)
                                  ? (uint32_t)function->source.line_count
                                  : tt_last_line_of_function(function->source, record->line);
    }
    if (!row)
        return !trace->out_of_memory;
    function->sums = listing->functions.items[row - 1];
    struct parts parts = parts_of(listing, label);
    tt_trace_allocated(trace, add_self_time(trace, parts, function) &&
                                  add_callees(trace, parts, function) &&
                                  merge_lines(trace, function));
    return !trace->out_of_memory;
}

static int64_t weight_of(const struct tt_listed_line *line, enum tt_order order)
{
    return order == TT_ORDER_TOTAL ? line->total : line->self;
}

bool tt_hottest_line(struct tt_listing *listing, uint32_t frame, enum tt_order order,
                     struct tt_listed_line *line)
{
    struct tt_listed_function function;
    bool ok = tt_list_function(listing, frame, &function);
    *line = function.unplaced;
    for (size_t i = 0; ok && i < function.lines.count; i++)
        if (weight_of(&function.lines.items[i], order) > weight_of(line, order))
            *line = function.lines.items[i];
    free(function.lines.items);
    return ok && line->number;
}
