#include "read/text/perf_line.h"

static struct tt_str parse_first_word(struct tt_str *text)
{
    *text = tt_str_trim(*text);
    const char *space = tt_str_find(*text, " ");
    struct tt_str word = {text->ptr, space ? (size_t)(space - text->ptr) : text->len};
    *text = tt_str_after(*text, word.len);
    return word;
}

static struct tt_str last_word(struct tt_str text)
{
    size_t start = text.len;
    while (start && text.ptr[start - 1] != ' ')
        start--;
    return tt_str_after(text, start);
}

static struct tt_str without_last_word(struct tt_str text)
{
    return tt_str_trim((struct tt_str){text.ptr, text.len - last_word(text).len});
}

static bool parse_ids(struct tt_str word, struct tt_perf_header *header)
{
    struct tt_str first = {0};
    tt_str_split(&word, '/', &first);
    if (!word.len)
        return tt_parse_integer(first, &header->tid);
    return tt_parse_integer(first, &header->pid) && tt_parse_integer(word, &header->tid);
}

/* From the right, since a thread's name may hold spaces, digits and brackets. */
static bool parse_thread(struct tt_str text, struct tt_perf_header *header)
{
    int64_t cpu;
    struct tt_str word = last_word(text);
    if (tt_str_matches(word, "[*]") &&
        tt_parse_integer((struct tt_str){word.ptr + 1, word.len - 2}, &cpu))
        text = without_last_word(text);
    bool has_ids = parse_ids(last_word(text), header);
    header->comm = has_ids ? without_last_word(text) : text;
    return has_ids;
}

/* With no time before it, a period is told from a thread's id by its column, which is ten wide. */
static struct tt_str parse_period_from_end(struct tt_str text, int64_t *period)
{
    enum { PERIOD_WIDTH = 10 };
    struct tt_str before = without_last_word(text);
    bool is_period =
        text.len - before.len > PERIOD_WIDTH && tt_parse_integer(last_word(text), period);
    return is_period ? before : text;
}

static void parse_after_time(struct tt_str text, struct tt_perf_header *header)
{
    struct tt_str rest = text, word = parse_first_word(&rest);
    /* An address, which may come next instead, stands in a column that is sixteen wide. */
    if (text.len - rest.len < 16 && tt_parse_integer(word, &header->period)) {
        text = rest;
        word = parse_first_word(&rest);
    }
    bool is_event = tt_str_ends_with(word, ":");
    if (is_event)
        header->event = (struct tt_str){word.ptr, word.len - 1};
    header->rest = is_event ? rest : text;
}

bool tt_perf_parse_header(struct tt_str line, bool is_due, struct tt_perf_header *header)
{
    const struct tt_perf_header blank = {
        .pid = TT_NONE, .tid = TT_NONE, .ts = TT_NONE, .period = TT_NONE};
    line = tt_str_trim(line);
    for (struct tt_str rest = line, word; (word = parse_first_word(&rest)).len;) {
        if (!tt_str_ends_with(word, ":"))
            continue;
        *header = blank;
        word.len--;
        struct tt_str before =
            tt_str_trim((struct tt_str){line.ptr, (size_t)(word.ptr - line.ptr)});
        if (tt_str_find(word, ".") && tt_parse_scaled(word, 9, &header->ts)) {
            parse_thread(before, header);
            parse_after_time(rest, header);
            return header->period == TT_NONE || header->period >= 0;
        }
        header->event = word;
        header->rest = rest;
        bool is_name = word.len && (word.ptr[0] < '0' || word.ptr[0] > '9');
        if (is_name && parse_thread(parse_period_from_end(before, &header->period), header))
            return header->period == TT_NONE || header->period >= 0;
    }
    *header = blank;
    return is_due && parse_thread(parse_period_from_end(line, &header->period), header) &&
           (header->period == TT_NONE || header->period >= 0);
}

/* The index of the bracket that opens the last group, as in "f(int) (/lib/a.so (deleted))". */
static size_t find_object(struct tt_str text)
{
    size_t open = 0;
    for (size_t at = text.len; tt_str_ends_with(text, ")") && at-- > 0;) {
        open += text.ptr[at] == ')';
        if (text.ptr[at] == '(' && --open == 0)
            return !at || text.ptr[at - 1] == ' ' ? at : text.len;
    }
    return text.len;
}

static struct tt_str without_offset(struct tt_str symbol)
{
    size_t start = symbol.len;
    while (start && symbol.ptr[start - 1] != '+')
        start--;
    uint64_t offset;
    struct tt_str tail = tt_str_after(symbol, start);
    if (start && tt_str_starts_with(tail, "0x") && tt_parse_hex(tt_str_after(tail, 2), &offset))
        symbol.len = start - 1;
    return symbol;
}

bool tt_perf_parse_frame(struct tt_str line, struct tt_perf_frame *frame)
{
    uint64_t address;
    line = tt_str_after(line, tt_str_starts_with(line, "\t"));
    if (!tt_parse_hex(parse_first_word(&line), &address))
        return false;
    line = tt_str_trim(line);
    size_t open = find_object(line);
    frame->symbol = without_offset(tt_str_trim((struct tt_str){line.ptr, open}));
    frame->object = open < line.len ? (struct tt_str){line.ptr + open + 1, line.len - open - 2}
                                    : (struct tt_str){0};
    return true;
}
