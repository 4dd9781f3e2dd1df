/* recording.json, which says what the files of a recording are. trace-tool-recording(5) has its
 * keys. */
#ifndef TT_RECORD_MANIFEST_H
#define TT_RECORD_MANIFEST_H

#include "base/arena.h"
#include "base/str.h"
#include "record/child.h"
#include "record/record.h"

/* When memory runs out, the functions below set the flag and carry on. */
struct tt_manifest {
    struct json_t *root;
    bool out_of_memory;
};

/* What is not known is NULL or 0. */
struct tt_recorded_file {
    const char *path; /* within the directory */
    const char *type; /* "cpu-profile", "heap-profile", "heap-snapshot" or "trace" */
    int64_t pid, tid; /* the tid is a Node worker thread's number */
    const char *name; /* of its thread, such as the script that it runs */
    const char *worker;
    bool is_launcher; /* a package manager or the like, which views leave out by default */
};

/* Fills in the command, the machine and the git commit. */
void tt_manifest_init(struct tt_manifest *manifest, const struct tt_record_options *options,
                      const char *runtime);
void tt_manifest_release(struct tt_manifest *manifest);

void tt_manifest_add_file(struct tt_manifest *manifest, struct tt_recorded_file file);
size_t tt_manifest_file_count(const struct tt_manifest *manifest);

/* `path` and `map` are within the directory, and either may be NULL. */
void tt_manifest_add_source(struct tt_manifest *manifest, const char *url, const char *path,
                            const char *map);
bool tt_manifest_has_source(const struct tt_manifest *manifest, const char *url);

/* Such as "node" and "20.20.2". A pair that is there already is not added again. */
void tt_manifest_add_version(struct tt_manifest *manifest, const char *runtime,
                             const char *version);

/* `role` is "program" or "load". */
void tt_manifest_add_process(struct tt_manifest *manifest, const char *role,
                             const struct tt_child *child);

void tt_manifest_add_warning(struct tt_manifest *manifest, const char *sentence);
void tt_manifest_set_text(struct tt_manifest *manifest, const char *key, const char *text);
void tt_manifest_set_integer(struct tt_manifest *manifest, const char *key, int64_t value);
void tt_manifest_set_real(struct tt_manifest *manifest, const char *key, double value);

/* The caller frees the text. NULL if memory ran out, now or earlier. */
char *tt_manifest_text(const struct tt_manifest *manifest);

#endif
