#include "record/manifest.h"

#include <jansson.h>
#include <stdio.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/parallel.h"
#include "record/message.h"
#include "json/dom.h"
#include "json/writer.h"

enum { VERSION = 1 };

/* jansson refuses text that is not UTF-8, as a path or an argument may be. Our writer repairs it.
 */
static json_t *text_or_null(const char *text)
{
    if (!text)
        return json_null();
    struct tt_output quoted = {.descriptor = TT_TO_MEMORY};
    tt_write_json_string(&quoted, tt_str_of(text));
    json_t *value = tt_json_dom_load(tt_output_text(&quoted), JSON_DECODE_ANY).root;
    tt_output_release(&quoted);
    return value;
}

static json_t *integer_or_null(int64_t value)
{
    return value ? json_integer(value) : json_null();
}

static void set(struct tt_manifest *manifest, const char *key, json_t *value)
{
    manifest->out_of_memory |= json_object_set_new(manifest->root, key, value) != 0;
}

static void append(struct tt_manifest *manifest, const char *list, json_t *value)
{
    manifest->out_of_memory |=
        json_array_append_new(json_object_get(manifest->root, list), value) != 0;
}

/* The first line that a fixed command prints, or null. */
static json_t *first_line_of(const char *command)
{
    char line[256] = "";
    FILE *output = popen(command, "r"); /* NOLINT(cert-env33-c): it holds nothing of the user's */
    bool found = output && fgets(line, sizeof line, output);
    if (output)
        pclose(output);
    line[strcspn(line, "\n")] = '\0';
    return text_or_null(found ? line : NULL);
}

static json_t *describe_machine(void)
{
    struct utsname system = {0};
    uname(&system);
    return json_pack(
        "{so so so so sI sI}", "os", text_or_null(system.sysname), "release",
        text_or_null(system.release), "arch", text_or_null(system.machine), "cpu",
        first_line_of("sed -n '/^model name/{s/.*: //p;q;}' /proc/cpuinfo 2>/dev/null"),
        "processors", (json_int_t)tt_processors(), "memory",
        (json_int_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
}

static json_t *describe_commit(void)
{
    json_t *commit = first_line_of("git rev-parse -q --verify HEAD 2>/dev/null");
    if (!json_is_string(commit))
        return commit;
    json_t *change = first_line_of("git --no-optional-locks status --porcelain -uno 2>/dev/null");
    bool is_modified = json_is_string(change);
    json_decref(change);
    return json_pack("{so sb so}", "commit", commit, "modified", is_modified, "root",
                     first_line_of("git rev-parse --show-toplevel 2>/dev/null"));
}

void tt_manifest_init(struct tt_manifest *manifest, const struct tt_record_options *options,
                      const char *runtime)
{
    char created[32];
    struct tm utc;
    strftime(created, sizeof created, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&(time_t){time(NULL)}, &utc));
    *manifest = (struct tt_manifest){
        json_pack("{si ss ss ss s[] so so so s[] so so sn sn sn s[] s[] s[] s[]}", "version",
                  VERSION, "tool", "trace-tool " TT_VERSION, "created", created, "runtime", runtime,
                  "command", "attach", text_or_null(options->attach), "page",
                  text_or_null(options->page), "load", text_or_null(options->load), "versions",
                  "machine", describe_machine(), "git", describe_commit(), "interval",
                  "warmup_until", "ended_by", "processes", "files", "sources", "warnings")};
    manifest->out_of_memory = !manifest->root;
    for (size_t i = 0; i < options->command.count; i++)
        append(manifest, "command", text_or_null(options->command.items[i]));
}

void tt_manifest_release(struct tt_manifest *manifest)
{
    json_decref(manifest->root);
}

void tt_manifest_add_file(struct tt_manifest *manifest, struct tt_recorded_file file)
{
    append(manifest, "files",
           json_pack("{so ss so so so so sb}", "path", text_or_null(file.path), "type", file.type,
                     "pid", integer_or_null(file.pid), "tid",
                     file.pid ? json_integer(file.tid) : json_null(), "name",
                     text_or_null(file.name), "worker", text_or_null(file.worker), "launcher",
                     file.is_launcher));
}

size_t tt_manifest_file_count(const struct tt_manifest *manifest)
{
    return json_array_size(json_object_get(manifest->root, "files"));
}

void tt_manifest_add_source(struct tt_manifest *manifest, const char *url, const char *path,
                            const char *map)
{
    append(manifest, "sources",
           json_pack("{so so so}", "url", text_or_null(url), "path", text_or_null(path), "map",
                     text_or_null(map)));
}

bool tt_manifest_has_source(const struct tt_manifest *manifest, const char *url)
{
    const json_t *sources = json_object_get(manifest->root, "sources");
    for (size_t i = 0; i < json_array_size(sources); i++)
        if (strcmp(tt_message_text(json_array_get(sources, i), "url"), url) == 0)
            return true;
    return false;
}

void tt_manifest_add_version(struct tt_manifest *manifest, const char *runtime, const char *version)
{
    const json_t *known = json_object_get(manifest->root, "versions");
    json_t *pair = json_pack("{ss so}", "name", runtime, "version", text_or_null(version));
    for (size_t i = 0; i < json_array_size(known); i++) {
        if (json_equal(json_array_get(known, i), pair)) {
            json_decref(pair);
            return;
        }
    }
    append(manifest, "versions", pair);
}

void tt_manifest_add_process(struct tt_manifest *manifest, const char *role,
                             const struct tt_child *child)
{
    bool has_exited = child->has_ended && WIFEXITED(child->status);
    append(manifest, "processes",
           json_pack("{ss sI so so sb sI sI}", "role", role, "pid", (json_int_t)child->pid,
                     "exit_status",
                     has_exited ? json_integer(WEXITSTATUS(child->status)) : json_null(), "signal",
                     integer_or_null(WIFSIGNALED(child->status) ? WTERMSIG(child->status) : 0),
                     "stopped", child->was_signalled, "cpu_time", (json_int_t)child->cpu_ns,
                     "peak_memory", (json_int_t)child->peak_bytes));
}

void tt_manifest_add_warning(struct tt_manifest *manifest, const char *sentence)
{
    append(manifest, "warnings", text_or_null(sentence));
}

void tt_manifest_set_text(struct tt_manifest *manifest, const char *key, const char *text)
{
    set(manifest, key, text_or_null(text));
}

void tt_manifest_set_integer(struct tt_manifest *manifest, const char *key, int64_t value)
{
    set(manifest, key, json_integer(value));
}

void tt_manifest_set_real(struct tt_manifest *manifest, const char *key, double value)
{
    set(manifest, key, json_real(value));
}

char *tt_manifest_text(const struct tt_manifest *manifest)
{
    size_t length =
        manifest->out_of_memory ? 0 : json_dumpb(manifest->root, NULL, 0, JSON_INDENT(2));
    char *text = length ? tt_allocate(length + 2, 1) : NULL;
    if (text)
        text[json_dumpb(manifest->root, text, length, JSON_INDENT(2))] = '\n';
    return text;
}
