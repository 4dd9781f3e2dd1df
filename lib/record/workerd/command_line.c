#include "record/workerd/command_line.h"

#include <stdio.h>

#include "io/output.h"
#include "io/whole_file.h"
#include "record/message.h"
#include "record/workerd/stand_in.h"
#include "symbols/url.h"

#define SEPARATORS " \t\n;&|()\"'`"

/* How many scripts may lie between the command and the server. */
enum { DEEPEST_SCRIPT = 3 };

static bool next_word(struct tt_str *rest, struct tt_str *word)
{
    while (rest->len && strchr(SEPARATORS, *rest->ptr))
        *rest = tt_str_after(*rest, 1);
    *word = (struct tt_str){rest->ptr, 0};
    while (word->len < rest->len && !strchr(SEPARATORS, rest->ptr[word->len]))
        word->len++;
    *rest = tt_str_after(*rest, word->len);
    return word->len;
}

static bool is_workerd(struct tt_str path)
{
    return tt_str_matches(tt_last_part(path), "workerd,workerd@*,workerd-*");
}

static bool shell_serves(struct tt_str text, int depth);

/* NOLINTBEGIN(misc-no-recursion): to a depth of DEEPEST_SCRIPT */
static bool package_script_serves(const char *name, int depth)
{
    tt_chars package = {0};
    tt_read_whole_file("package.json", &package);
    json_t *script = tt_message_parse(
        tt_message_member(tt_message_member(tt_chars_text(&package), "scripts"), name));
    bool serves =
        json_is_string(script) && shell_serves(tt_str_of(json_string_value(script)), depth + 1);
    json_decref(script);
    free(package.items);
    return serves;
}

static bool file_serves(const char *path, int depth)
{
    bool is_javascript = tt_str_matches(tt_str_of(path), "*.js,*.mjs,*.cjs,*.ts,*.mts");
    tt_chars bytes = {0};
    if (is_javascript || tt_str_matches(tt_str_of(path), "*.sh"))
        tt_read_whole_file(path, &bytes);
    struct tt_str text = tt_chars_text(&bytes);
    bool serves =
        is_javascript ? tt_str_find(text, "new Miniflare(") != NULL : shell_serves(text, depth + 1);
    free(bytes.items);
    return serves;
}

static bool shell_serves(struct tt_str text, int depth)
{
    bool after_wrangler = false, after_package_manager = false;
    for (struct tt_str word, previous = {0}; depth <= DEEPEST_SCRIPT && next_word(&text, &word);
         previous = word) {
        char name[256];
        snprintf(name, sizeof name, "%.*s", TT_STR_ARGS(word));
        if ((is_workerd(previous) && tt_str_is(word, "serve")) ||
            (after_wrangler && tt_str_is(word, "dev")) ||
            (after_package_manager && package_script_serves(name, depth)) ||
            file_serves(name, depth))
            return true;
        after_wrangler |= tt_str_matches(tt_last_part(word), "wrangler,wrangler@*,wrangler.js");
        after_package_manager = tt_str_matches(tt_last_part(word), "npm,pnpm,yarn,run,--run") ||
                                (after_package_manager && *name == '-');
    }
    return false;
}
/* NOLINTEND(misc-no-recursion) */

bool tt_command_serves_workers(const tt_texts *command)
{
    struct tt_output line = {.descriptor = TT_TO_MEMORY};
    for (size_t i = 0; i < command->count; i++)
        tt_write_format(&line, "%s ", command->items[i]);
    bool serves = shell_serves(tt_output_text(&line), 0);
    tt_output_release(&line);
    return serves;
}

/* Where the shell word begins whose last part is `word`. */
static const char *start_with_quote(const char *text, struct tt_str word)
{
    char quote = word.ptr[word.len];
    const char *start = word.ptr;
    if (quote == '"' || quote == '\'')
        while (start > text && *--start != quote)
            continue;
    return start;
}

static const char *insert_in_shell_text(struct tt_recorder *recorder, const char *text)
{
    struct tt_str rest = tt_str_of(text), word, path = tt_str_of("");
    while (next_word(&rest, &word) &&
           !(tt_str_is(word, "serve") && is_workerd(path) && tt_str_find(path, "/")))
        path = word;
    if (!word.len)
        return text;
    const char *start = start_with_quote(text, path);
    return tt_recorder_format(recorder, "%.*s\"$" TT_RECORDER_VARIABLE "\"/" TT_STAND_IN_NAME " %s",
                              (int)(start - text), text, start);
}

bool tt_insert_stand_in(struct tt_recorder *recorder, tt_texts *argv)
{
    const char *stand_in = tt_recorder_format(recorder, "%s/" TT_STAND_IN_NAME, recorder->scratch);
    const tt_texts *command = &recorder->options->command;
    bool ok = true;
    for (size_t i = 0; ok && i < command->count; i++) {
        const char *word = command->items[i];
        bool serves = i + 1 < command->count && strcmp(command->items[i + 1], "serve") == 0;
        if (serves && is_workerd(tt_str_of(word)) && (i == 0 || strchr(word, '/')))
            ok = TT_PUSH(argv, stand_in);
        else if (i && tt_str_matches(tt_str_of(command->items[i - 1]), "-*c"))
            word = insert_in_shell_text(recorder, word);
        ok = ok && TT_PUSH(argv, word);
    }
    return ok && TT_PUSH(argv, NULL);
}
