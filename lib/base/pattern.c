#include "base/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "base/memory.h"

enum { FEWEST_STEPS = 100000, STEPS_A_BYTE = 1000 };

struct tt_pattern {
    const char *option, *source;
    struct tt_error *err;
    pcre2_code *code; /* NULL for an exact pattern */
    pcre2_match_data *match;
    pcre2_match_context *context;
};

struct message {
    char text[160];
};

static struct message describe(int code)
{
    struct message message = {""};
    pcre2_get_error_message(code, (PCRE2_UCHAR *)message.text, sizeof message.text);
    return message;
}

static bool compile(struct tt_pattern *pattern)
{
    int code;
    PCRE2_SIZE at;
    pattern->code = pcre2_compile((PCRE2_SPTR)pattern->source, PCRE2_ZERO_TERMINATED, PCRE2_UTF,
                                  &code, &at, NULL);
    if (!pattern->code && code == PCRE2_ERROR_HEAP_FAILED)
        return tt_fail_memory(pattern->err);
    if (!pattern->code) {
        struct message message = describe(code);
        return tt_fail_pointing(pattern->err, pattern->option, message.text, pattern->source, at);
    }
    pattern->match = pcre2_match_data_create(1, NULL);
    pattern->context = pcre2_match_context_create(NULL);
    return (pattern->match && pattern->context) || tt_fail_memory(pattern->err);
}

struct tt_pattern *tt_pattern_new(const char *option, const char *source, bool exact,
                                  struct tt_error *err)
{
    struct tt_pattern *pattern = tt_allocate(1, sizeof *pattern);
    if (!pattern) {
        tt_fail_memory(err);
        return NULL;
    }
    *pattern = (struct tt_pattern){.option = option, .source = source, .err = err};
    if (exact || compile(pattern))
        return pattern;
    tt_pattern_free(pattern);
    return NULL;
}

bool tt_pattern_matches(const struct tt_pattern *pattern, struct tt_str text)
{
    if (!pattern->code)
        return tt_str_is(text, pattern->source);
    if (pattern->err->code != TT_OK)
        return false;
    /* PCRE2's own limit would let a pattern that backtracks spend 0.1 s on every name. */
    pcre2_set_match_limit(pattern->context,
                          (uint32_t)TT_MIN(FEWEST_STEPS + STEPS_A_BYTE * text.len, UINT32_MAX));
    int result = pcre2_match(pattern->code, (PCRE2_SPTR)(text.len ? text.ptr : ""), text.len, 0, 0,
                             pattern->match, pattern->context);
    if (result == PCRE2_ERROR_NOMEMORY) {
        tt_fail_memory(pattern->err);
    } else if (result < 0 && result != PCRE2_ERROR_NOMATCH) {
        struct message message = describe(result);
        tt_fail(pattern->err, TT_ERROR_USAGE, "%s: cannot match '%s': %s; simplify the pattern",
                pattern->option, pattern->source, message.text);
    }
    return result >= 0;
}

void tt_pattern_free(struct tt_pattern *pattern)
{
    if (!pattern)
        return;
    pcre2_match_context_free(pattern->context);
    pcre2_match_data_free(pattern->match);
    pcre2_code_free(pattern->code);
    free(pattern);
}
