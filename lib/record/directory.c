#include "record/directory.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/path.h"

/* What the recording is of, in a word: "server" for `node --inspect dist/server.js`. */
static struct tt_str subject_of(const struct tt_record_options *options)
{
    for (size_t i = 0; i < options->command.count; i++) {
        const char *word = tt_base_name(options->command.items[i]);
        size_t length = 0;
        while (isalnum((unsigned char)word[length]) ||
               (length && word[length] && strchr("-_", word[length])))
            length++;
        struct tt_str stem = {word, length};
        bool is_last = i + 1 == options->command.count;
        if (length &&
            (is_last || !tt_str_matches(stem, "node,npm,npx,pnpm,yarn,tsx,run,exec,env,sh")))
            return stem;
    }
    return tt_str_of(options->page ? "page" : options->attach ? "attached" : "program");
}

static const char *make_fresh_directory(struct tt_recorder *recorder)
{
    char when[32];
    struct tm local;
    strftime(when, sizeof when, "%Y%m%d-%H%M%S", localtime_r(&(time_t){time(NULL)}, &local));
    const char *first = tt_recorder_format(recorder, "recording-%.*s-%s",
                                           TT_STR_ARGS(subject_of(recorder->options)), when);
    const char *name = first;
    for (int attempt = 2; mkdir(name, S_IRWXU) != 0; attempt++) {
        if (errno != EEXIST) {
            tt_fail_errno(recorder->err, TT_ERROR_OUTPUT, name, errno);
            return NULL;
        }
        name = tt_recorder_format(recorder, "%s-%d", first, attempt);
    }
    return name;
}

static bool is_empty_directory(const char *path)
{
    DIR *directory = opendir(path);
    size_t entries = 0;
    while (directory && readdir(directory))
        entries++;
    if (directory)
        closedir(directory);
    return entries == 2;
}

bool tt_make_empty_directory(const char *path, bool *was_made, struct tt_error *err)
{
    char parent[PATH_MAX];
    for (const char *slash = path;
         *slash && (slash = strchr(slash + 1, '/')) && slash[strspn(slash, "/")];) {
        snprintf(parent, sizeof parent, "%.*s", (int)(slash - path), path);
        mkdir(parent, S_IRWXU | S_IRWXG | S_IRWXO);
    }
    *was_made = mkdir(path, S_IRWXU) == 0;
    if (!*was_made && errno == EEXIST && !is_empty_directory(path))
        return tt_fail(err, TT_ERROR_USAGE,
                       "%s exists already, and a recording needs a new or empty directory", path);
    return *was_made || (is_empty_directory(path) && chmod(path, S_IRWXU) == 0) ||
           tt_fail_errno(err, TT_ERROR_OUTPUT, path, errno);
}

static bool make_private_directory(const char *parent, char *path, struct tt_error *err)
{
    snprintf(path, PATH_MAX, "%s/trace-tool-XXXXXX", parent);
    return mkdtemp(path) || tt_fail_errno(err, TT_ERROR_OUTPUT, path, errno);
}

static const char *temporary_directory(void)
{
    const char *chosen = getenv("TMPDIR");
    return chosen && *chosen == '/' ? chosen : "/tmp";
}

bool tt_make_scratch_directory(char *path, struct tt_error *err)
{
    return make_private_directory(temporary_directory(), path, err);
}

/* The path of a socket has room for about 100 bytes, and Chromium's takes 63 below this directory.
 */
static const char *directory_for_sockets(void)
{
    enum { LONGEST = 40 };
    const char *usual = temporary_directory();
    return strlen(usual) > LONGEST && access("/tmp", W_OK) == 0 ? "/tmp" : usual;
}

const char *tt_make_directories(struct tt_recorder *recorder, bool *was_made)
{
    char scratch[PATH_MAX], absolute[PATH_MAX];
    const char *name = recorder->options->directory;
    if (!make_private_directory(directory_for_sockets(), scratch, recorder->err))
        return NULL;
    recorder->scratch = tt_recorder_format(recorder, "%s", scratch);
    *was_made = true;
    if (name ? !tt_make_empty_directory(name, was_made, recorder->err)
             : !(name = make_fresh_directory(recorder)))
        return NULL;
    if (!realpath(name, absolute)) {
        tt_fail_errno(recorder->err, TT_ERROR_OUTPUT, name, errno);
        return NULL;
    }
    recorder->directory = tt_recorder_format(recorder, "%s", absolute);
    return recorder->err->code == TT_OK ? name : NULL;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *position)
{
    (void)status;
    (void)type;
    if (position->level)
        remove(path);
    return 0;
}

void tt_remove_directory(const char *path, bool itself)
{
    enum { OPEN_DIRECTORIES = 16 };
    nftw(path, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
    if (itself)
        rmdir(path);
}
