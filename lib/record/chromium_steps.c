/* What is done to a page: it is loaded, and then each --click and --eval follows. */
#include <limits.h>
#include <unistd.h>

#include "record/chromium_tab.h"
#include "record/snapshot.h"

#define STEP_VALUES "trace-tool"

enum { SELECTOR_SECONDS = 5, LONGEST_MARK = 80 };

/* Gives the point to click, or why there is none. */
static const char find_point[] =
    "(selector => {"
    " const element = document.querySelector(selector);"
    " if (!element) return 'no element matches';"
    " if (element.disabled) return 'the element is disabled';"
    " element.scrollIntoViewIfNeeded();"
    " const box = [...element.getClientRects()].find(box => box.width && box.height);"
    " if (!box) return 'the element is not visible';"
    " const x = (Math.max(box.left, 0) + Math.min(box.right, innerWidth)) / 2;"
    " const y = (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2;"
    " const top = document.elementFromPoint(x, y);"
    " if (!top) return 'the element is not visible';"
    " return element.contains(top) ? {x, y} : `the element is covered by a <${top.localName}>`;"
    "})";

static const json_t *result_of(const json_t *answer)
{
    return json_object_get(answer, "result");
}

static const char *refusal_of(const json_t *answer)
{
    return tt_message_text(json_object_get(answer, "error"), "message");
}

static bool check_exception(struct tt_tab *tab, const char *what, const json_t *answer)
{
    const json_t *details = json_object_get(result_of(answer), "exceptionDetails");
    if (details)
        return tt_fail(tab->recorder->err, TT_ERROR_INPUT, "%s: %s", what,
                       tt_tab_describe_exception(tab, details));
    return answer;
}

static bool send_mouse(struct tt_tab *tab, const char *what, const char *type, double x, double y)
{
    bool is_move = strcmp(type, "mouseMoved") == 0;
    return tt_tab_call(tab, what, "Input.dispatchMouseEvent",
                       json_pack("{ss sf sf ss si}", "type", type, "x", x, "y", y, "button",
                                 is_move ? "none" : "left", "clickCount", !is_move));
}

/* The point lasts until the next call. */
static const json_t *wait_for_element(struct tt_tab *tab, const char *what, const char *selector)
{
    enum { RETRY_NS = 100000000 };
    struct tt_recorder *recorder = tab->recorder;
    json_t *string = json_string(selector);
    char *quoted = json_dumps(string, JSON_ENCODE_ANY);
    const char *script = tt_recorder_format(recorder, "%s(%s)", find_point, quoted ? quoted : "''");
    json_decref(string);
    free(quoted);
    for (int64_t deadline = tt_now() + TT_SECONDS(SELECTOR_SECONDS);; tt_sleep(RETRY_NS)) {
        const json_t *answer =
            tt_tab_call(tab, what, "Runtime.evaluate",
                        json_pack("{ss sb}", "expression", script, "returnByValue", true));
        if (!check_exception(tab, what, answer))
            return NULL;
        const json_t *value = json_object_get(result_of(result_of(answer)), "value");
        if (json_is_object(value))
            return value;
        if (tt_now() > deadline) {
            tt_fail(recorder->err, TT_ERROR_INPUT, "%s: %s, after waiting %d s", what,
                    json_is_string(value) ? json_string_value(value) : refusal_of(answer),
                    SELECTOR_SECONDS);
            return NULL;
        }
    }
}

static bool begin_mark(struct tt_tab *tab, const char *name)
{
    return TT_PUSH(&tab->marks, (struct tt_mark){name, tt_now()}) ||
           tt_fail_memory(tab->recorder->err);
}

/* Ends the mark that was begun, even if the step failed. */
static bool finish_step(struct tt_tab *tab, const char *what, bool ok)
{
    TT_LAST(&tab->marks).end = tt_now();
    ok = ok && tt_tab_settle(tab, what);
    TT_LAST(&tab->marks).quiet_at = tt_now();
    return ok;
}

static bool click(struct tt_tab *tab, const char *what, const char *mark, const char *selector)
{
    const json_t *point = wait_for_element(tab, what, selector);
    double x = json_number_value(json_object_get(point, "x"));
    double y = json_number_value(json_object_get(point, "y"));
    return point && send_mouse(tab, what, "mouseMoved", x, y) && begin_mark(tab, mark) &&
           finish_step(tab, what,
                       send_mouse(tab, what, "mousePressed", x, y) &&
                           send_mouse(tab, what, "mouseReleased", x, y));
}

/* As in the console, `await` may stand at the top. If the script navigates, the call is refused,
 * which is no fault. */
static bool evaluate(struct tt_tab *tab, const char *what, const char *script)
{
    const json_t *answer =
        tt_tab_call(tab, what, "Runtime.evaluate",
                    json_pack("{ss ss sb sb sb}", "expression", script, "objectGroup", STEP_VALUES,
                              "replMode", true, "userGesture", true, "awaitPromise", true));
    const json_t *value = result_of(result_of(answer));
    if (!check_exception(tab, what, answer))
        return false;
    if (strcmp(tt_message_text(value, "subtype"), "promise") != 0)
        return true;
    answer = tt_tab_call(tab, what, "Runtime.awaitPromise",
                         json_pack("{ss}", "promiseObjectId", tt_message_text(value, "objectId")));
    return check_exception(tab, what, answer);
}

/* The start of its first line, with no character cut in two. */
static const char *abridge(struct tt_recorder *recorder, const char *text)
{
    text += strspn(text, " \n");
    size_t length = TT_MIN(strcspn(text, "\n"), LONGEST_MARK);
    while (length && ((unsigned char)text[length] & 0xC0) == 0x80)
        length--;
    return tt_recorder_format(recorder, "%.*s", (int)length, text);
}

static bool do_step(struct tt_tab *tab, const char *kind, const char *text)
{
    struct tt_recorder *recorder = tab->recorder;
    const char *start = abridge(recorder, text);
    const char *what = tt_recorder_format(recorder, "--%s '%s'", kind, start);
    const char *mark = tt_recorder_format(recorder, "%s %s", kind, start);
    bool ok = strcmp(kind, "click") == 0
                  ? click(tab, what, mark, text)
                  : begin_mark(tab, mark) && finish_step(tab, what, evaluate(tab, what, text));
    if (!ok && recorder->err->code == TT_OK)
        tt_recorder_warn(recorder, "The recording ended during %s.", what);
    return ok;
}

/* As an address bar would: "localhost:5173" is a server, and "index.html" a file. */
static const char *complete_url(struct tt_recorder *recorder, const char *page)
{
    char path[PATH_MAX];
    if (tt_str_matches(tt_str_of(page), "*://*,data:*,about:*"))
        return page;
    if (!realpath(page, path))
        return tt_recorder_format(recorder, "http://%s", page);
    const char *url = "file://";
    for (const char *c = path; *c; c++)
        url = strchr("%#?\\", *c) || (unsigned char)*c >= 0x80
                  ? tt_recorder_format(recorder, "%s%%%02X", url, (unsigned char)*c)
                  : tt_recorder_format(recorder, "%s%c", url, *c);
    return url;
}

static bool navigate(struct tt_tab *tab, const char *url, bool *has_loaded)
{
    const json_t *answer = tt_tab_call(tab, url, "Page.navigate", json_pack("{ss}", "url", url));
    if (!answer)
        return false;
    const char *problem =
        *refusal_of(answer) ? refusal_of(answer) : tt_message_text(result_of(answer), "errorText");
    problem = tt_recorder_format(tab->recorder, "%s", problem);
    while (!*problem && tab->is_loading && !tab->status &&
           tt_str_starts_with(tt_str_of(url), "http"))
        if (!tt_tab_poll(tab))
            return false;
    if (tab->status >= TT_HTTP_FIRST_ERROR)
        problem = tt_recorder_format(tab->recorder, "the HTTP status is %d", tab->status);
    *has_loaded = !*problem;
    return !*problem ||
           tt_fail(tab->recorder->err, TT_ERROR_INPUT, "%s did not load: %s", url, problem);
}

static bool do_steps(struct tt_tab *tab)
{
    const tt_texts *steps = &tab->recorder->options->steps;
    bool ok = true;
    for (size_t i = 0; ok && i < steps->count; i += 2)
        ok = do_step(tab, steps->items[i], steps->items[i + 1]);
    return ok;
}

/* The inspector holds the value of each --eval until it is told to let go. */
static bool take_snapshot(struct tt_tab *tab)
{
    struct tt_recorder *recorder = tab->recorder;
    for (int64_t end = tt_now() + recorder->options->duration; tt_now() < end;)
        if (!tt_tab_poll(tab))
            return false;
    tt_begin_snapshots(recorder);
    return tt_target_command(tab->page, "Runtime.releaseObjectGroup",
                             json_pack("{ss}", "objectGroup", STEP_VALUES), recorder->err) &&
           tt_take_snapshot(recorder, tab->page, (struct tt_recorded_file){"page", .name = "page"});
}

bool tt_tab_run_steps(struct tt_tab *tab, bool *has_loaded)
{
    const struct tt_record_options *options = tab->recorder->options;
    const char *url = complete_url(tab->recorder, options->page);
    int64_t warm_at = tt_now() + options->warmup;
    bool ok = begin_mark(tab, "page load") &&
              finish_step(tab, "the load", navigate(tab, url, has_loaded));
    if (!ok && tab->recorder->err->code == TT_OK && options->steps.count)
        tt_recorder_warn(tab->recorder, "The recording ended before the first step.");
    while (ok && options->steps.count && tt_now() < warm_at)
        ok = tt_tab_poll(tab);
    if (!options->snapshots)
        return ok && do_steps(tab);
    while (ok && tab->recorder->round < options->snapshots)
        ok = do_steps(tab) && take_snapshot(tab);
    return ok;
}
