#include "browser.h"

#include <errno.h>
#include <limits.h>

#include "base/str.h"
#include "record/child.h"

#ifdef __APPLE__
static const char system_opener[] = "open";
#else
static const char system_opener[] = "xdg-open";
#endif

/* An opener ends at once, but a browser that was not yet running does not end at all. */
static const int64_t failure_wait_ns = TT_SECONDS(2);

/* Cuts `command` into words. The path takes the place of a word "%s", or else comes last. */
static bool list_arguments(char *command, const char *path, tt_texts *argv)
{
    bool ok = true, has_path = false;
    char *rest = NULL;
    for (char *word = strtok_r(command, " ", &rest); ok && word;
         word = strtok_r(NULL, " ", &rest)) {
        bool is_path = argv->count && strcmp(word, "%s") == 0;
        has_path |= is_path;
        ok = TT_PUSH(argv, is_path ? path : word);
    }
    return ok && (has_path || TT_PUSH(argv, path)) && TT_PUSH(argv, NULL);
}

static bool run_opener(const char *const *argv, struct tt_error *err)
{
    struct tt_child child;
    struct tt_child_options options = {argv, .is_apart = true, .is_quiet = true};
    return tt_child_start(&child, &options, err) &&
           (!tt_child_wait(&child, failure_wait_ns) || child.status == 0 ||
            tt_fail(err, TT_ERROR_OUTPUT, "the command '%s' could not open the picture", argv[0]));
}

static bool try_command(struct tt_str command, const char *path, struct tt_error *err)
{
    char *words = tt_allocate(command.len + 1, 1);
    tt_texts argv = {0};
    if (words)
        memcpy(words, command.ptr, command.len);
    bool ok = words && list_arguments(words, path, &argv) ? run_opener(argv.items, err)
                                                          : tt_fail_memory(err);
    free(argv.items);
    free(words);
    return ok;
}

bool cli_open_in_browser(const char *path, struct tt_error *err)
{
    /* A relative path could be taken for an option, or for the address of a site. */
    char absolute[PATH_MAX];
    if (!realpath(path, absolute))
        return tt_fail_errno(err, TT_ERROR_OUTPUT, path, errno);
    const char *commands = getenv("BROWSER");
    struct tt_error failure = {0};
    for (struct tt_str rest = tt_str_of(commands ? commands : ""), command;
         tt_str_split(&rest, ':', &command);) {
        if (tt_str_trim(command).len && try_command(command, absolute, &failure))
            return true;
    }
    if (failure.code == TT_OK)
        return try_command(tt_str_of(system_opener), absolute, err);
    *err = failure;
    return false;
}
