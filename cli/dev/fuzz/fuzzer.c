/* libFuzzer's entry points. An input goes through the tool's own main(), and what that prints must
 * parse. Its size picks the command, so that a mutation in place keeps to the same one. */
#include <fcntl.h>
#include <libfyaml.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "dev/fuzz/targets.h"
#include "io/whole_file.h"
#include "testing/chunks.h"
#include "tool.h"

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* libFuzzer passes no context, and neither do the functions that are wrapped. */
static struct {
    const struct fuzz_target *target;
    bool runs_every_command, expects_results;
    char folder[PATH_MAX / 2], file[PATH_MAX], copy[PATH_MAX], companion[PATH_MAX];
    FILE *output, *log;
    size_t chunk;
    bool has_preparsers;
} fuzzer;

static _Noreturn void give_up(const char *subject, const char *problem)
{
    fprintf(fuzzer.log ? fuzzer.log : stderr, "%s: %s\n", subject, problem);
    fflush(NULL);
    abort();
}

/* The linker's --wrap puts these between the tool and some functions that it calls. */

__typeof__(tt_reader_detect) real_detect __asm__("__real_tt_reader_detect"), detect_for_target
    __asm__("__wrap_tt_reader_detect");
__typeof__(tt_read_ahead) real_read_ahead __asm__("__real_tt_read_ahead"), read_in_chunks
    __asm__("__wrap_tt_read_ahead");
__typeof__(tt_read_whole_file) real_read_symbols __asm__("__real_tt_read_whole_file"),
    read_own_symbols __asm__("__wrap_tt_read_whole_file");
__typeof__(fy_token_get_text) real_token_text __asm__("__real_fy_token_get_text"), leaky_token_text
    __asm__("__wrap_fy_token_get_text");

void overlook_leaks(void) __asm__("__lsan_disable");
void watch_leaks(void) __asm__("__lsan_enable");

const struct tt_reader *detect_for_target(struct tt_input *in)
{
    const struct tt_reader *reader = real_detect(in);
    if (reader && fuzzer.target->read && reader->read != fuzzer.target->read) {
        tt_fail_unsupported(in->err, in->name, "for another target");
        return NULL;
    }
    return reader;
}

/* Small blocks make items straddle them. With no blocks, the sanitizers see the window's end. */
bool read_in_chunks(struct tt_input *in, struct tt_ahead_options options, tt_preparse_fn *preparse)
{
    options.jobs = 1;
    if (strcmp(in->name, fuzzer.file) != 0)
        return real_read_ahead(in, options, preparse);
    options.block_bytes = fuzzer.chunk;
    return fuzzer.has_preparsers ? real_read_ahead(in, options, preparse)
                                 : tt_test_read_in_chunks(in, fuzzer.chunk);
}

/* A trace names the scripts to look beside, and no run may depend on what else the machine has. */
enum tt_file_status read_own_symbols(const char *path, tt_chars *bytes)
{
    bool is_own = strcmp(path, fuzzer.file) == 0 || strcmp(path, fuzzer.companion) == 0;
    return is_own ? real_read_symbols(path, bytes) : TT_FILE_ABSENT;
}

/* libfyaml 0.7 loses a buffer of its own for a scalar with many escapes. */
const char *leaky_token_text(struct fy_token *token, size_t *length)
{
    overlook_leaks();
    const char *text = real_token_text(token, length);
    watch_leaks();
    return text;
}

static void remove_folder(void)
{
    unlink(fuzzer.file);
    unlink(fuzzer.copy);
    unlink(fuzzer.companion);
    rmdir(fuzzer.folder);
}

static void make_folder(void)
{
    const struct fuzz_target *target = fuzzer.target;
    const char *parent = getenv("TMPDIR");
    snprintf(fuzzer.folder, sizeof fuzzer.folder, "%s/trace-tool-fuzz-XXXXXX",
             parent ? parent : "/tmp");
    if (!mkdtemp(fuzzer.folder) || atexit(remove_folder) != 0)
        give_up(fuzzer.folder, "cannot be made");
    snprintf(fuzzer.file, PATH_MAX, "%s/%s", fuzzer.folder, target->file ? target->file : "input");
    snprintf(fuzzer.copy, PATH_MAX, "%s/copy", fuzzer.folder);
    if (target->companion)
        snprintf(fuzzer.companion, PATH_MAX, "%s/%s", fuzzer.folder, target->companion);
}

/* libFuzzer leaves alone the options that start with two dashes. */
int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
    for (int i = 1; i < *argc; i++) {
        const char *word = (*argv)[i];
        if (tt_str_starts_with(tt_str_of(word), "--target="))
            fuzzer.target = fuzz_find_target(strchr(word, '=') + 1);
        fuzzer.runs_every_command |= strcmp(word, "--every-command") == 0;
        fuzzer.expects_results |= strcmp(word, "--expect-results") == 0;
    }
    if (!fuzzer.target)
        give_up("--target=NAME", "expected one of those in cli/dev/fuzz/targets.c");
    make_folder();
    fuzzer.log = fdopen(dup(STDERR_FILENO), "w");
    fuzzer.output = tmpfile();
    if (!fuzzer.output || dup2(fileno(fuzzer.output), STDOUT_FILENO) < 0)
        give_up("standard output", "cannot be captured");
    return 0;
}

static void write_file(const char *path, struct tt_str bytes)
{
    unlink(path); /* truncating makes some file systems write to disk */
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL, 0600);
    if (descriptor < 0 || write(descriptor, bytes.ptr, bytes.len) != (ssize_t)bytes.len)
        give_up(path, "cannot be written");
    close(descriptor);
}

static void write_input(struct tt_str bytes)
{
    const char *nul = *fuzzer.companion ? memchr(bytes.ptr, 0, bytes.len) : NULL;
    size_t length = nul ? (size_t)(nul - bytes.ptr) : bytes.len;
    write_file(fuzzer.file, (struct tt_str){bytes.ptr, length});
    if (nul)
        write_file(fuzzer.companion, tt_str_after(bytes, length + 1));
    else if (*fuzzer.companion)
        unlink(fuzzer.companion);
}

static void check_output(const struct fuzz_command *command)
{
    size_t size = (size_t)lseek(STDOUT_FILENO, 0, SEEK_CUR);
    char *text = tt_allocate(size, 1);
    if (!text || pread(STDOUT_FILENO, text, size, 0) != (ssize_t)size)
        give_up("standard output", "cannot be read back");
    struct tt_syntax_fault fault = tt_test_syntax(command->syntax, (struct tt_str){text, size});
    if (*fault.text)
        give_up(command->line, fault.text);
    free(text);
}

static void run(const struct fuzz_command *command, struct tt_str bytes)
{
    enum { MOST_WORDS = 24, LAST_STATUS_WITH_A_RESULT = 1 };
    char line[256], *argv[MOST_WORDS + 1] = {0}, *rest;
    int argc = 0;
    /* libzstd reserves the window that a header asks for, though it touches only what it fills. */
    snprintf(line, sizeof line, "trace-tool %s --allow window=16M", command->line);
    for (char *word; argc < MOST_WORDS && (word = strtok_r(argc ? NULL : line, " ", &rest));)
        argv[argc++] = strcmp(word, "FILE") == 0     ? fuzzer.file
                       : strcmp(word, "COPY") == 0   ? fuzzer.copy
                       : strcmp(word, "FOLDER") == 0 ? fuzzer.folder
                                                     : word;
    if (strstr(command->line, "COPY"))
        write_file(fuzzer.copy, bytes);
    lseek(STDOUT_FILENO, 0, SEEK_SET);
    if (cli_main(argc, argv) <= LAST_STATUS_WITH_A_RESULT)
        check_output(command);
    else if (fuzzer.expects_results)
        give_up(command->line, "no result");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct fuzz_target *target = fuzzer.target;
    struct tt_str bytes = {(const char *)data, size};
    /* Fast paths want room, so most inputs get a window that they fill exactly. */
    const size_t chunks[] = {size, 1, size, 61, size, 509, size, size / 2, size, size, size};
    fuzzer.chunk = TT_MAX(chunks[size % TT_COUNT(chunks)], 1);
    fuzzer.has_preparsers = size / TT_COUNT(chunks) % 4 != 0;
    if (target->check) {
        target->check(bytes, fuzzer.chunk);
        return 0;
    }
    size_t count = 1;
    while (target->commands[count].line)
        count++;
    write_input(bytes);
    for (size_t i = 0; i < count; i++)
        if (fuzzer.runs_every_command || i == size % count)
            run(&target->commands[i], bytes);
    return 0;
}
