#include "record/rounds.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "record/directory.h"
#include "record/redirect.h"

static const char *const side_names[] = {"base", "new"};

/* Makes the worktree $1 of the commit $2, and a link $1.here to the folder in it that matches the
 * working directory. With no $2, it is a copy of the user's tree, less what git ignores. */
static const char check_out_script[] =
    "set -e\n"
    "folder=$(git rev-parse --show-prefix)\n"
    "git -c core.hooksPath=/dev/null worktree add --quiet --detach -- \"$1\" \"${2:-HEAD}\"\n"
    "mkdir -p \"$1/$folder\"\n"
    "ln -s \"$1/$folder\" \"$1.here\"\n"
    "[ -z \"$2\" ] || exit 0\n"
    "cd \"$(git rev-parse --show-toplevel)\"\n"
    "git diff-index --patch --binary --ignore-submodules HEAD >\"$1.patch\"\n"
    "[ ! -s \"$1.patch\" ] || git -C \"$1\" apply --whitespace=nowarn \"$1.patch\"\n"
    "git ls-files -z --others --exclude-standard | tar -cf - --null -T - | tar -xf - -C \"$1\"\n";

/* When memory runs out, the text is empty and the error is set. */
TT_PRINTF(2) static const char *format(struct tt_rounds *rounds, const char *pattern, ...)
{
    va_list args;
    va_start(args, pattern);
    const char *text = tt_arena_format(&rounds->text, pattern, args).ptr;
    va_end(args);
    return text || tt_fail_memory(rounds->err) ? text : "";
}

static const char *absolute(struct tt_rounds *rounds, const char *path)
{
    return *path == '/' ? path : format(rounds, "%s/%s", rounds->home, path);
}

static void say(const struct tt_rounds *rounds, const char *sentence)
{
    const struct tt_record_options *recording = &rounds->options->recording;
    recording->say(recording->context, false, sentence);
}

static off_t size_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_size : 0;
}

/* Keeps the last whole lines of what a side has logged since the offset `from`. */
static void keep_output(struct tt_rounds *rounds, const char *log, off_t from)
{
    enum { MOST_BYTES = 4000 };
    off_t start = TT_MAX(from, size_of(log) - MOST_BYTES);
    char *text = tt_arena_allocate(&rounds->text, MOST_BYTES);
    int descriptor = open(log, O_RDONLY);
    ssize_t length = text ? pread(descriptor, text, MOST_BYTES, start) : 0;
    close(descriptor);
    rounds->output = (struct tt_str){text, (size_t)TT_MAX(length, 0)};
    const char *line_end = start > from ? tt_str_find(rounds->output, "\n") : NULL;
    if (line_end)
        rounds->output = tt_str_after(rounds->output, (size_t)(line_end + 1 - text));
}

/* Whether a program succeeded. An ending signal ends it, and so does whatever it leaves running. */
static bool run(struct tt_rounds *rounds, const struct tt_round_side *side, const char *const *argv)
{
    struct tt_redirection before;
    struct tt_child child = {0};
    off_t logged = size_of(side->log);
    bool ok = tt_redirect(&before, side->workplace, side->log, rounds->err) &&
              tt_child_start(&child, &(struct tt_child_options){argv}, rounds->err);
    while (ok && !tt_child_wait(&child, TT_SECONDS(1) / 10) && !tt_interruption())
        continue;
    tt_end_started(&rounds->inherited, &child, TT_SECONDS(2));
    ok = tt_undo_redirection(&before, rounds->err) && ok;
    if (tt_interruption())
        return tt_fail(rounds->err, TT_ERROR_INPUT, "interrupted before the first round");
    if (ok && child.status)
        keep_output(rounds, side->log, logged);
    return ok && !child.status;
}

static bool check_out(struct tt_rounds *rounds, size_t index)
{
    struct tt_round_side *side = &rounds->sides[index];
    const char *commit = index == TT_BASE_SIDE ? rounds->options->against : "";
    /* Names of one length give both sides paths, and so strings, of one length. */
    side->checkout = format(rounds, "%s/%s", rounds->scratch, *commit ? "old" : "new");
    const char *argv[] = {"/bin/sh", "-c", check_out_script, "sh", side->checkout, commit, NULL};
    if (!run(rounds, side, argv))
        return tt_fail(rounds->err, TT_ERROR_USAGE, "git could not check out %s",
                       *commit ? commit : "a copy of the working tree");
    side->workplace = format(rounds, "%s.here", side->checkout);
    return true;
}

static bool prepare(struct tt_rounds *rounds, size_t index)
{
    const char *argv[] = {"/bin/sh", "-c", rounds->options->prepare, NULL};
    say(rounds, format(rounds, "Preparing the %s side.", side_names[index]));
    if (run(rounds, &rounds->sides[index], argv))
        return true;
    rounds->side_failed = rounds->err->code == TT_OK;
    return tt_fail(rounds->err, TT_ERROR_INPUT, "--prepare failed on the %s side",
                   side_names[index]);
}

static bool make_directories(struct tt_rounds *rounds)
{
    char path[PATH_MAX];
    const char *keep = rounds->options->keep;
    bool was_made;
    if (!getcwd(path, sizeof path))
        return tt_fail_errno(rounds->err, TT_ERROR_INPUT, ".", errno);
    rounds->home = format(rounds, "%s", path);
    if (!tt_make_scratch_directory(path, rounds->err))
        return false;
    rounds->scratch = format(rounds, "%s", path);
    keep = keep ? keep : format(rounds, "%s/runs", path);
    for (size_t i = 0; i < TT_SIDES; i++) {
        const char *runs = format(rounds, "%s/%s", keep, side_names[i]);
        rounds->sides[i] = (struct tt_round_side){
            runs, absolute(rounds, format(rounds, "%s.log", runs)), .workplace = rounds->home};
    }
    return rounds->err->code == TT_OK && tt_make_empty_directory(keep, &was_made, rounds->err);
}

bool tt_rounds_begin(struct tt_rounds *rounds, const struct tt_rounds_options *options,
                     struct tt_error *err)
{
    *rounds = (struct tt_rounds){options, err};
    tt_catch_signals(&rounds->signals);
    if (!tt_adopt_orphans(&rounds->inherited))
        return tt_fail_memory(err);
    if (!make_directories(rounds))
        return false;
    if (!options->against)
        return !options->prepare || prepare(rounds, TT_NEW_SIDE);
    /* Preparing would change the user's tree, so the new side then needs a copy too. */
    return check_out(rounds, TT_BASE_SIDE) &&
           (!options->prepare || (check_out(rounds, TT_NEW_SIDE) && prepare(rounds, TT_BASE_SIDE) &&
                                  prepare(rounds, TT_NEW_SIDE)));
}

static const char *run_directory(struct tt_rounds *rounds, size_t index)
{
    return absolute(rounds,
                    format(rounds, "%s/%03zu", rounds->sides[index].runs, rounds->count + 1));
}

/* The recordings' own warnings are in their manifests, and their progress is of no interest. */
static void say_nothing(void *context, bool is_warning, const char *sentence)
{
    (void)context;
    (void)is_warning;
    (void)sentence;
}

static bool record_side(struct tt_rounds *rounds, size_t index, int64_t deadline)
{
    const struct tt_round_side *side = &rounds->sides[index];
    const char *argv[] = {"/bin/sh", "-c", rounds->options->commands[index]};
    struct tt_record_options options = rounds->options->recording;
    options.command = (tt_texts){argv, argv[2] ? TT_COUNT(argv) : 0};
    options.page = rounds->options->pages[index];
    options.directory = run_directory(rounds, index);
    options.load_directory = rounds->home;
    options.deadline = deadline;
    options.say = say_nothing;
    if (options.browser && strchr(options.browser, '/'))
        options.browser = absolute(rounds, options.browser);

    struct tt_redirection before;
    struct tt_record_result result = {0};
    struct tt_error cause = {0};
    off_t logged = size_of(side->log);
    if (tt_redirect(&before, side->workplace, side->log, rounds->err))
        tt_record(&options, &result, &cause);
    if (!tt_undo_redirection(&before, rounds->err) || rounds->err->code != TT_OK)
        return false;
    rounds->is_cut_short = tt_interruption() || (deadline && tt_now() >= deadline);
    if (rounds->is_cut_short || (cause.code == TT_OK && !*result.failure))
        return true;
    keep_output(rounds, side->log, logged);
    rounds->side_failed = *result.failure;
    if (cause.code == TT_ERROR_USAGE || cause.code == TT_ERROR_MEMORY) {
        *rounds->err = cause;
        return false;
    }
    bool is_bare = side->checkout && !rounds->options->prepare && !rounds->count;
    return tt_fail(rounds->err, TT_ERROR_INPUT, "the %s side failed in round %zu: %s%s%s%s",
                   side_names[index], rounds->count + 1, cause.file, *cause.file ? ": " : "",
                   *result.failure ? result.failure : cause.message,
                   is_bare ? ". Its worktree has none of the files that git ignores, such as "
                             "node_modules. --prepare can make them."
                           : "");
}

/* Chance decides which side goes first in an odd round, and the next round has the other order. So
 * neither a drift of the machine nor going second favours a side. */
bool tt_rounds_add(struct tt_rounds *rounds, int64_t deadline)
{
    size_t by_chance = (size_t)(tt_now() / 1000 % TT_SIDES);
    size_t first = rounds->first_side = rounds->count % 2 ? 1 - rounds->first_side : by_chance;
    bool ok = record_side(rounds, first, deadline) &&
              (rounds->is_cut_short || record_side(rounds, 1 - first, deadline));
    for (size_t i = 0; ok && rounds->is_cut_short && i < TT_SIDES; i++)
        tt_remove_directory(run_directory(rounds, i), true);
    rounds->count += ok && !rounds->is_cut_short;
    return ok;
}

/* It is apart from our process group, so that another Ctrl-C cannot leave it half done. */
static void remove_checkout(const char *checkout)
{
    const char *argv[] = {"git", "worktree", "remove", "--force", "--force", checkout, NULL};
    struct tt_child git;
    if (tt_child_start(&git, &(struct tt_child_options){argv, .is_apart = true, .is_quiet = true},
                       &(struct tt_error){0}))
        tt_child_wait(&git, TT_SECONDS(600));
}

void tt_rounds_end(struct tt_rounds *rounds)
{
    for (size_t i = 0; i < TT_SIDES; i++)
        if (rounds->sides[i].checkout)
            remove_checkout(rounds->sides[i].checkout);
    if (rounds->scratch)
        tt_remove_directory(rounds->scratch, true);
    tt_restore_signals(&rounds->signals);
    free(rounds->inherited.items);
    tt_arena_release(&rounds->text);
}
