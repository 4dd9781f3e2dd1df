#include "option.h"

#include <math.h>
#include <stdio.h>

#include "base/nearest.h"

struct parser {
    const struct cli_binding *bindings;
    size_t count;
    struct tt_error *err;
    const tt_texts *operands;
    tt_texts given; /* the names of options that take one value, once they have it */
};

bool cli_choose(const char *label, const char *choices, const char *word, int *choice,
                struct tt_error *err)
{
    struct tt_nearest nearest = {.typed = tt_str_of(word)};
    struct tt_str rest = tt_str_of(choices), known;
    for (*choice = 0; tt_str_split(&rest, '|', &known); ++*choice) {
        if (tt_str_is(known, word))
            return true;
        tt_nearest_consider(&nearest, known);
    }
    return tt_fail(err, TT_ERROR_USAGE, "%s: '%s' is not one of %s%s%s", label, word, choices,
                   nearest.count ? "; " : "", tt_nearest_hint(&nearest).text);
}

static struct tt_mistake parse_count(struct tt_str text, size_t *count)
{
    uint64_t value = 0;
    bool ok = tt_parse_unsigned(text, &value) && value <= INT32_MAX;
    *count = (size_t)value;
    return (struct tt_mistake){ok ? NULL : "expected a whole number, 0 or more", 0};
}

static struct tt_mistake parse_number(struct tt_str text, bool is_percent, double *number)
{
    text.len -= is_percent && tt_str_ends_with(text, "%");
    if (!tt_parse_double(text, number) || !isfinite(*number) || *number < 0 ||
        (is_percent && *number > 100))
        return (struct tt_mistake){
            is_percent ? "expected a percentage from 0 to 100" : "expected a number, 0 or more", 0};
    *number /= is_percent ? 100 : 1;
    return (struct tt_mistake){0};
}

static struct tt_mistake parse_value(struct cli_binding found, const char *text)
{
    struct tt_str value = tt_str_of(text);
    switch (found.option->value) {
    case CLI_COUNT:
        return parse_count(value, found.member);
    case CLI_NUMBER:
    case CLI_PERCENT:
        return parse_number(value, found.option->value == CLI_PERCENT, found.member);
    case CLI_DURATION:
        return tt_parse_duration(value, found.member);
    case CLI_TIME_POINT:
        return tt_parse_time_point(value, found.member);
    case CLI_LIMITS:
        return tt_limits_parse(value, found.member);
    case CLI_METRIC:
        tt_filters_set_metric(found.member, text);
        return (struct tt_mistake){0};
    default:
        *(const char **)found.member = text;
        return (struct tt_mistake){0};
    }
}

static const char *advice_for_repeat(const struct cli_option *option)
{
    struct tt_str argument = tt_str_of(option->argument);
    if (tt_str_matches(argument, "RE,P,T"))
        return "join the patterns with |";
    return tt_str_is(argument, "LIST") ? "join the items with commas" : "it takes one value";
}

static bool set_value(struct parser *parser, struct cli_binding found, const char *text)
{
    const struct cli_option *option = found.option;
    struct tt_error *err = parser->err;
    if (option->value == CLI_STEPS && !TT_PUSH((tt_texts *)found.member, option->name))
        return tt_fail_memory(err);
    if (cli_option_repeats(option))
        return TT_PUSH((tt_texts *)found.member, text) || tt_fail_memory(err);
    /* Letting the last one win would silently drop a filter. */
    for (size_t i = 0; i < parser->given.count; i++)
        if (parser->given.items[i] == option->name)
            return tt_fail(err, TT_ERROR_USAGE, "--%s is given twice; %s", option->name,
                           advice_for_repeat(option));
    if (option->value == CLI_TEXT && !TT_PUSH(&parser->given, option->name))
        return tt_fail_memory(err);

    char label[64];
    snprintf(label, sizeof label, "--%s", option->name);
    if (option->value == CLI_CHOICE)
        return cli_choose(label, option->argument, text, found.member, err);
    struct tt_mistake mistake = parse_value(found, text);
    return !mistake.problem || tt_fail_pointing(err, label, mistake.problem, text, mistake.at);
}

/* Finds an option by `letter`, or by `name` if that is 0. */
static struct cli_binding find_option(const struct parser *parser, struct tt_str name, char letter)
{
    for (size_t i = 0; i < parser->count; i++) {
        const struct cli_option *option = parser->bindings[i].option;
        if (letter ? option->letter == letter : tt_str_is(name, option->name))
            return parser->bindings[i];
    }
    return (struct cli_binding){0};
}

/* `word` is the option as typed, without its value, and `name` is that without its dashes. */
static bool fail_unknown_option(const struct parser *parser, struct tt_str word, struct tt_str name)
{
    struct tt_nearest nearest = {.typed = name};
    for (size_t i = 0; i < parser->count && name.len > 1; i++)
        tt_nearest_consider(&nearest, tt_str_of(parser->bindings[i].option->name));
    if (nearest.count)
        return tt_fail(parser->err, TT_ERROR_USAGE, "unknown option %.*s; did you mean --%.*s?",
                       TT_STR_ARGS(word), TT_STR_ARGS(nearest.words[0]));
    return tt_fail(parser->err, TT_ERROR_USAGE,
                   "unknown option %.*s; --help lists the options of this command",
                   TT_STR_ARGS(word));
}

/* Parses `--name`, `--name VALUE`, `--name=VALUE`, `-x VALUE` or `-xVALUE`, and returns how many
 * words that was, or 0. */
static size_t parse_option(struct parser *parser, char *const *argv)
{
    const char *word = argv[0];
    bool is_long = word[1] == '-';
    struct tt_str spelling = {word, strcspn(word, "=")}, name = tt_str_after(spelling, 1 + is_long);
    struct cli_binding found = find_option(parser, name, 0);
    /* -output lacks a dash: it does not name the file "utput". */
    if (!is_long)
        found = found.option ? (struct cli_binding){0} : find_option(parser, name, word[1]);
    if (!found.option)
        return fail_unknown_option(parser, spelling, name);

    size_t length = is_long ? spelling.len : 2;
    const char *attached = word[length] ? word + length + is_long : NULL;
    if (found.option->value == CLI_DIVIDER && *(size_t *)found.member)
        return tt_fail(parser->err, TT_ERROR_USAGE, "%s is given twice", word);
    if (!found.option->argument) {
        if (found.option->value == CLI_DIVIDER)
            *(size_t *)found.member = parser->operands->count + 1;
        else
            *(bool *)found.member = true;
        return !attached ||
               tt_fail(parser->err, TT_ERROR_USAGE, "%.*s takes no value", (int)length, word);
    }
    if (!attached && !argv[1])
        return tt_fail(parser->err, TT_ERROR_USAGE, "%s needs a value: %s", word,
                       found.option->argument);
    return !set_value(parser, found, attached ? attached : argv[1]) ? 0 : attached ? 1 : 2;
}

bool cli_parse(const struct cli_binding *bindings, size_t count, char *const *argv,
               tt_texts *operands, struct tt_error *err)
{
    struct parser parser = {bindings, count, err, operands, {0}};
    bool options_ended = false;
    for (size_t used = 1; used && *argv; argv += used) {
        const char *word = *argv;
        used = 1;
        if (options_ended || word[0] != '-' || !word[1])
            used = TT_PUSH(operands, word) || tt_fail_memory(err);
        else if (strcmp(word, "--") == 0)
            options_ended = true;
        else
            used = parse_option(&parser, argv);
    }
    free(parser.given.items);
    return err->code == TT_OK;
}

void cli_binding_release(struct cli_binding binding)
{
    if (cli_option_repeats(binding.option)) {
        tt_texts *texts = binding.member;
        free(texts->items);
        *texts = (tt_texts){0};
    }
}
