#include "base/limits.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/number.h"

#define THOUSAND INT64_C(1000)
#define MILLION (THOUSAND * THOUSAND)
#define BILLION (THOUSAND * MILLION)

static const struct {
    const char *name;
    int64_t usual;
    const char *fault, *unit; /* before and after the limit */
} rows[TT_LIMITS] = {
    [TT_LIMIT_ITEM] = {"item", 300 * MILLION,
                       "the file is corrupt, or one packet, string or line passes", "bytes"},
    [TT_LIMIT_UNPACKED] = {"unpacked", 200 * BILLION, "the unpacked data passes", "bytes"},
    [TT_LIMIT_RATIO] = {"ratio", THOUSAND, "the unpacked data passes", "times the file's size"},
    [TT_LIMIT_WINDOW] = {"window", 4 * BILLION, "the zstd window passes", "bytes"},
    [TT_LIMIT_EVENTS] = {"events", 500 * MILLION, "the trace passes", "events and samples"},
    [TT_LIMIT_DEPTH] = {"depth", THOUSAND, "the mean depth of the stacks passes", "frames"},
    [TT_LIMIT_RUNS] = {"runs", 500, "the comparison passes", "runs"},
    [TT_LIMIT_SYMBOLS] = {"symbols", BILLION, "the scripts, maps and modules that it needs pass",
                          "bytes"},
    [TT_LIMIT_HEAP] = {"heap", BILLION, "the heap snapshot passes", "nodes and edges"},
};

static const char suffixes[] = "kMGT";

int64_t tt_limit(const struct tt_limits *limits, enum tt_limit_kind which)
{
    return limits->of[which] ? limits->of[which] : rows[which].usual;
}

const char *tt_limit_name(enum tt_limit_kind which)
{
    return rows[which].name;
}

static bool parse_amount(struct tt_str text, int64_t *amount)
{
    int scale = 0;
    for (int i = 0; text.len && !scale && suffixes[i]; i++)
        if ((text.ptr[text.len - 1] | 0x20) == (suffixes[i] | 0x20))
            scale = 3 * (i + 1);
    text.len -= scale != 0;
    return tt_parse_scaled(text, scale, amount) && *amount > 0;
}

struct tt_mistake tt_limits_parse(struct tt_str text, struct tt_limits *limits)
{
    struct tt_str name = {0};
    tt_str_split(&text, '=', &name);
    for (enum tt_limit_kind which = 0; which < TT_LIMITS; which++) {
        if (!tt_str_is(name, rows[which].name))
            continue;
        if (parse_amount(text, &limits->of[which]))
            return (struct tt_mistake){0};
        return (struct tt_mistake){"expected = and a number above 0, such as 2000 or 1.5G",
                                   name.len};
    }
    return (struct tt_mistake){
        "expected item, unpacked, ratio, window, events, depth, runs, symbols or heap", 0};
}

static struct tt_digits amount_text(int64_t amount)
{
    char suffix[2] = "";
    for (size_t i = 0; amount > THOUSAND * 2 && amount % THOUSAND == 0 && suffixes[i]; i++) {
        amount /= THOUSAND;
        suffix[0] = suffixes[i];
    }
    struct tt_digits digits;
    snprintf(digits.text, sizeof digits.text, "%" PRId64 "%s", amount, suffix);
    return digits;
}

bool tt_fail_limit(struct tt_error *err, const char *file, int64_t offset,
                   const struct tt_limits *limits, enum tt_limit_kind which)
{
    int64_t limit = tt_limit(limits, which);
    return tt_fail_input(err, file, offset, "%s the limit of %s %s; raise it with --allow %s=%s",
                         rows[which].fault, amount_text(limit).text, rows[which].unit,
                         rows[which].name, amount_text(tt_multiply(limit, 10)).text);
}

/* A few stacks may be of any depth. */
bool tt_stacks_are_too_deep(const struct tt_limits *limits, int64_t frames, int64_t stacks)
{
    enum { FEW_STACKS = 10000 };
    return frames >
           tt_multiply(tt_limit(limits, TT_LIMIT_DEPTH), stacks > FEW_STACKS ? stacks : FEW_STACKS);
}
