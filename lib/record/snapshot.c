#include "record/snapshot.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/output.h"

/* V8 takes about ten seconds for each 100 MB of the file. */
enum { SNAPSHOT_SECONDS = 1800 };

void tt_begin_snapshots(struct tt_recorder *recorder)
{
    tt_recorder_say(recorder, "Taking heap snapshot %zu of %zu.", ++recorder->round,
                    recorder->options->snapshots);
}

static void write_chunk(void *out, const char *method, json_t *message)
{
    if (strcmp(method, "HeapProfiler.addHeapSnapshotChunk") == 0)
        tt_write_text(out, tt_message_text(json_object_get(message, "params"), "chunk"));
}

static bool receive(struct tt_target target, struct tt_output *out, struct tt_error *err)
{
    /* An inspector keeps what was logged, which the program alone would not. */
    tt_target_command(target, "Runtime.discardConsoleEntries", NULL, &(struct tt_error){0});
    struct tt_inspector_call call = tt_call_to(target, "HeapProfiler.takeHeapSnapshot",
                                               json_pack("{sb}", "reportProgress", false));
    call.timeout_ns = TT_SECONDS(SNAPSHOT_SECONDS);
    call.on_event = write_chunk;
    call.context = out;
    return tt_inspector_command(target.inspector, call, err);
}

bool tt_take_snapshot(struct tt_recorder *recorder, struct tt_target target,
                      struct tt_recorded_file file)
{
    file.type = "heap-snapshot";
    file.path = tt_recorder_format(recorder, "%s-%zu.heapsnapshot", file.path, recorder->round);
    const char *path = tt_recorder_format(recorder, "%s/%s", recorder->directory, file.path);
    struct tt_output out = {open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR)};
    if (out.descriptor < 0)
        return tt_fail_errno(recorder->err, TT_ERROR_OUTPUT, path, errno);
    bool ok =
        receive(target, &out, recorder->err) &&
        (tt_output_flush(&out) || tt_fail_errno(recorder->err, TT_ERROR_OUTPUT, path, out.failure));
    tt_output_release(&out);
    if (close(out.descriptor) != 0 && ok)
        ok = tt_fail_errno(recorder->err, TT_ERROR_OUTPUT, path, errno);
    if (ok)
        tt_manifest_add_file(&recorder->manifest, file);
    else
        unlink(path);
    return ok;
}
