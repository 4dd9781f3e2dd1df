/* A key may be missing or null, and one that is not known is ignored, so that version 1 can grow.
 * A value of the wrong type is an error. */
#include "load/recording.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/map.h"
#include "base/path.h"
#include "io/whole_file.h"
#include "json/dom.h"

enum { NEWEST_VERSION = 1, HEAD_BYTES = 4096, LARGEST_MANIFEST = 32 << 20 };

struct reader {
    struct tt_recording *recording;
    struct tt_arena *arena;
    struct tt_error *err;
    char real_directory[PATH_MAX];
};

/* Someone may have given a trace the manifest's name. Anything else is a manifest, if a broken one.
 */
static bool is_manifest(const char *path)
{
    static const char *const trace_keys[] = {"\"traceEvents\"", "\"ph\"",     "\"callFrame\"",
                                             "\"metadata\"",    "\"format\"", "\"resourceSpans\""};
    struct stat status;
    char bytes[HEAD_BYTES];
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    FILE *file = fopen(path, "rb");
    struct tt_str head = {bytes, file ? fread(bytes, 1, sizeof bytes, file) : 0};
    if (file)
        fclose(file);
    for (size_t i = 0; i < TT_COUNT(trace_keys); i++)
        if (tt_str_find(head, trace_keys[i]))
            return tt_str_find(head, "\"ended_by\"") || tt_str_find(head, "\"created\"");
    return true;
}

static bool names_manifest(const char *path)
{
    return strcmp(tt_base_name(path), TT_MANIFEST_NAME) == 0 && is_manifest(path);
}

bool tt_is_recording(const char *path)
{
    char inside[PATH_MAX];
    return names_manifest(path) ||
           (*path && snprintf(inside, sizeof inside, "%s/" TT_MANIFEST_NAME, path) < PATH_MAX &&
            is_manifest(inside));
}

static bool fail_key(const struct reader *reader, const char *key, const char *expected)
{
    return tt_fail_input(reader->err, reader->recording->manifest, TT_NO_OFFSET,
                         "the manifest is broken: \"%s\" must be %s", key, expected);
}

static void *allocate(const struct reader *reader, size_t count, size_t size)
{
    void *items = tt_arena_allocate(reader->arena, TT_MAX(count * size, 1));
    if (!items)
        tt_fail_memory(reader->err);
    return items;
}

static const char *copy(const struct reader *reader, struct tt_str text)
{
    char *copied = allocate(reader, text.len + 1, 1);
    if (copied)
        snprintf(copied, text.len + 1, "%.*s", TT_STR_ARGS(text));
    return copied;
}

/* NULL for a member that is missing, null or, after filling the error, of another type. */
static const json_t *member(const struct reader *reader, const json_t *object, const char *key,
                            json_type type)
{
    static const char *const names[] = {
        [JSON_OBJECT] = "an object",   [JSON_ARRAY] = "a list",  [JSON_STRING] = "a string",
        [JSON_INTEGER] = "an integer", [JSON_REAL] = "a number", [JSON_TRUE] = "true or false"};
    const json_t *value = json_object_get(object, key);
    if (!value || json_is_null(value))
        return NULL;
    if (json_typeof(value) == type || (type == JSON_TRUE && json_is_false(value)) ||
        (type == JSON_REAL && json_is_integer(value)))
        return value;
    fail_key(reader, key, names[type]);
    return NULL;
}

static const char *text_at(const struct reader *reader, const json_t *object, const char *key)
{
    const char *text = json_string_value(member(reader, object, key, JSON_STRING));
    return text && *text ? copy(reader, tt_str_of(text)) : NULL;
}

static int64_t integer_at(const struct reader *reader, const json_t *object, const char *key)
{
    const json_t *value = member(reader, object, key, JSON_INTEGER);
    if (json_integer_value(value) < 0)
        fail_key(reader, key, "at least 0");
    return value ? json_integer_value(value) : TT_NONE;
}

static bool flag_at(const struct reader *reader, const json_t *object, const char *key)
{
    const json_t *value = member(reader, object, key, JSON_TRUE);
    return json_is_true(value);
}

static bool climbs(const char *path)
{
    return tt_str_matches(tt_str_of(path), "/*,..,../*,*/..,*/../*");
}

static bool is_inside(const struct reader *reader, const char *real_path)
{
    size_t length = strlen(reader->real_directory);
    return length == 1 ||
           (strncmp(real_path, reader->real_directory, length) == 0 && real_path[length] == '/');
}

/* A recording may come from anyone, so neither ".." nor a link may lead out of it. */
static const char *path_at(const struct reader *reader, const json_t *object, const char *key)
{
    const char *name = json_string_value(member(reader, object, key, JSON_STRING));
    if (!name)
        return NULL;
    char real_path[PATH_MAX];
    const char *path = tt_join_path(reader->arena, reader->recording->directory, name);
    if (!path)
        tt_fail_memory(reader->err);
    else if (climbs(name) || (realpath(path, real_path) && !is_inside(reader, real_path)))
        tt_fail_input(reader->err, reader->recording->manifest, TT_NO_OFFSET,
                      "the path '%.500s' leads out of the recording's directory", name);
    return path;
}

static void read_text(const struct reader *reader, const json_t *item, void *to)
{
    *(const char **)to = copy(reader, tt_str_of(json_string_value(item)));
}

static void read_version(const struct reader *reader, const json_t *item, void *to)
{
    *(struct tt_recording_version *)to = (struct tt_recording_version){
        text_at(reader, item, "name"), text_at(reader, item, "version")};
}

static void read_process(const struct reader *reader, const json_t *item, void *to)
{
    *(struct tt_recording_process *)to = (struct tt_recording_process){
        text_at(reader, item, "role"),           integer_at(reader, item, "pid"),
        integer_at(reader, item, "exit_status"), integer_at(reader, item, "signal"),
        flag_at(reader, item, "stopped"),        integer_at(reader, item, "cpu_time"),
        integer_at(reader, item, "peak_memory")};
}

static void read_file(const struct reader *reader, const json_t *item, void *to)
{
    static const char *const types[] = {[TT_CPU_PROFILE] = "cpu-profile",
                                        [TT_HEAP_PROFILE] = "heap-profile",
                                        [TT_TRACE] = "trace",
                                        [TT_HEAP_SNAPSHOT] = "heap-snapshot"};
    struct tt_recording_file *file = to;
    *file = (struct tt_recording_file){.path = path_at(reader, item, "path"),
                                       .pid = integer_at(reader, item, "pid"),
                                       .tid = integer_at(reader, item, "tid"),
                                       .name = text_at(reader, item, "name"),
                                       .worker = text_at(reader, item, "worker"),
                                       .is_launcher = flag_at(reader, item, "launcher")};
    const char *type = text_at(reader, item, "type");
    if (!file->path || !type)
        fail_key(reader, "files", "a list of objects that each have a \"path\" and a \"type\"");
    while (type && file->content < TT_UNKNOWN_CONTENT && strcmp(type, types[file->content]) != 0)
        file->content++;
}

static void read_source(const struct reader *reader, const json_t *item, void *to)
{
    *(struct tt_recording_source *)to = (struct tt_recording_source){
        text_at(reader, item, "url"), path_at(reader, item, "path"), path_at(reader, item, "map")};
}

typedef void read_item_fn(const struct reader *reader, const json_t *item, void *to);

static void *read_items(const struct reader *reader, const json_t *root, const char *key,
                        read_item_fn *read, size_t size, size_t *count)
{
    const json_t *list = member(reader, root, key, JSON_ARRAY);
    bool of_strings = read == read_text;
    char *items = allocate(reader, json_array_size(list), size);
    for (; reader->err->code == TT_OK && *count < json_array_size(list); ++*count) {
        const json_t *item = json_array_get(list, *count);
        if (json_typeof(item) == (of_strings ? JSON_STRING : JSON_OBJECT))
            read(reader, item, items + *count * size);
        else
            fail_key(reader, key, of_strings ? "a list of strings" : "a list of objects");
    }
    return items;
}

#define READ_LIST(list, read)                                                                     \
    (recording->list.items = read_items(reader, root, #list, read, sizeof *recording->list.items, \
                                        &recording->list.count))

static void read_keys(const struct reader *reader, const json_t *root)
{
    struct tt_recording *recording = reader->recording;
    const json_t *machine = member(reader, root, "machine", JSON_OBJECT);
    const json_t *git = member(reader, root, "git", JSON_OBJECT);
    recording->tool = text_at(reader, root, "tool");
    recording->created = text_at(reader, root, "created");
    recording->runtime = text_at(reader, root, "runtime");
    recording->ended_by = text_at(reader, root, "ended_by");
    recording->attach = text_at(reader, root, "attach");
    recording->page = text_at(reader, root, "page");
    recording->load = text_at(reader, root, "load");
    recording->machine.os = text_at(reader, machine, "os");
    recording->machine.release = text_at(reader, machine, "release");
    recording->machine.arch = text_at(reader, machine, "arch");
    recording->machine.cpu = text_at(reader, machine, "cpu");
    recording->machine.processors = integer_at(reader, machine, "processors");
    recording->machine.memory_bytes = integer_at(reader, machine, "memory");
    recording->commit = text_at(reader, git, "commit");
    recording->root = text_at(reader, git, "root");
    recording->is_modified = flag_at(reader, git, "modified");
    recording->interval = integer_at(reader, root, "interval");
    recording->warmup_until = integer_at(reader, root, "warmup_until");
    recording->throttle = json_number_value(member(reader, root, "throttle", JSON_REAL));
    READ_LIST(command, read_text);
    READ_LIST(warnings, read_text);
    READ_LIST(versions, read_version);
    READ_LIST(processes, read_process);
    READ_LIST(files, read_file);
    READ_LIST(sources, read_source);
}

static bool check_version(const struct reader *reader, const json_t *root)
{
    int64_t version = json_integer_value(json_object_get(root, "version"));
    if (version > NEWEST_VERSION)
        return tt_fail_input(reader->err, reader->recording->manifest, TT_NO_OFFSET,
                             "this recording has version %" PRId64 ", but this trace-tool reads "
                             "only version %d; use a newer release",
                             version, NEWEST_VERSION);
    return version > 0 || fail_key(reader, "version", "a positive integer");
}

static bool check_file(const struct reader *reader, const char *path, struct tt_map *seen)
{
    const char *manifest = reader->recording->manifest;
    struct stat status;
    if (stat(path, &status) != 0)
        return tt_fail_input(reader->err, path, TT_NO_OFFSET, "%s, but %s lists it",
                             strerror(errno), manifest);
    if (!S_ISREG(status.st_mode))
        return tt_fail_input(reader->err, path, TT_NO_OFFSET, "not a regular file, but %s lists it",
                             manifest);
    struct tt_key identity = {(uint64_t)status.st_dev, (uint64_t)status.st_ino, 0};
    if (tt_map_get(seen, identity))
        return tt_fail_input(reader->err, manifest, TT_NO_OFFSET,
                             "the manifest is broken: it lists %s twice", path);
    return tt_map_put(seen, identity, 1) || tt_fail_memory(reader->err);
}

static bool check_files(const struct reader *reader)
{
    const struct tt_recording *recording = reader->recording;
    struct tt_map seen = {0};
    bool ok = recording->files.count || fail_key(reader, "files", "a list of at least one file");
    for (size_t i = 0; ok && i < recording->files.count; i++)
        ok = check_file(reader, recording->files.items[i].path, &seen);
    tt_map_release(&seen);
    return ok;
}

static json_t *parse_manifest(const char *path, struct tt_error *err)
{
    tt_chars bytes = {0};
    struct tt_json_dom tree = {0};
    enum tt_file_status status = tt_read_whole_file(path, &bytes);
    if (status == TT_FILE_ABSENT)
        tt_fail_errno(err, TT_ERROR_INPUT, path, errno);
    else if (status == TT_FILE_TOO_LARGE || bytes.count > LARGEST_MANIFEST)
        tt_fail_input(err, path, TT_NO_OFFSET, "the manifest is larger than %d MiB",
                      LARGEST_MANIFEST >> 20);
    else if (status == TT_FILE_READ)
        tree = tt_json_dom_load(tt_chars_text(&bytes), JSON_REJECT_DUPLICATES);
    if (status == TT_FILE_NO_MEMORY || tree.out_of_memory)
        tt_fail_memory(err);
    else if (!tree.root)
        tt_fail_input(err, path, tree.error.position, "the manifest is not valid JSON: %s",
                      tree.error.text);
    free(bytes.items);
    return tree.root;
}

static bool find_manifest(struct reader *reader, const char *path)
{
    struct tt_recording *recording = reader->recording;
    struct tt_str directory = tt_str_of(path);
    if (names_manifest(path))
        directory.len -= strlen(TT_MANIFEST_NAME);
    while (directory.len > 1 && tt_str_ends_with(directory, "/"))
        directory.len--;
    *recording = (struct tt_recording){copy(reader, directory.len ? directory : tt_str_of("."))};
    if (!recording->directory || !(recording->manifest = tt_join_path(
                                       reader->arena, recording->directory, TT_MANIFEST_NAME)))
        return tt_fail_memory(reader->err);
    return realpath(recording->directory, reader->real_directory) ||
           tt_fail_errno(reader->err, TT_ERROR_INPUT, recording->directory, errno);
}

const struct tt_recording *tt_recording_read(const char *path, struct tt_arena *arena,
                                             struct tt_error *err)
{
    struct reader reader = {.arena = arena, .err = err};
    reader.recording = allocate(&reader, 1, sizeof *reader.recording);
    if (!reader.recording || !find_manifest(&reader, path))
        return NULL;
    json_t *root = parse_manifest(reader.recording->manifest, err);
    if (root && check_version(&reader, root))
        read_keys(&reader, root);
    json_decref(root);
    return err->code == TT_OK && check_files(&reader) ? reader.recording : NULL;
}

/* Ctrl-C reaches the program as well, which may then end with any status. */
const struct tt_recording_process *tt_recording_failure(const struct tt_recording *recording)
{
    if (recording->ended_by && strcmp(recording->ended_by, "signal") == 0)
        return NULL;
    for (size_t i = 0; i < recording->processes.count; i++) {
        const struct tt_recording_process *process = &recording->processes.items[i];
        if (!process->was_stopped && (process->exit_status > 0 || process->signal > 0))
            return process;
    }
    return NULL;
}
