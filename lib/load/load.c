#include "load/load.h"

#include "load/annotate.h"
#include "load/rotation.h"
#include "read/reader.h"
#include "runtime/classify.h"
#include "runtime/cut_stacks.h"
#include "runtime/duplicate_threads.h"
#include "runtime/exported_spans.h"
#include "runtime/node.h"
#include "runtime/project_root.h"
#include "runtime/roles.h"
#include "runtime/sample_gaps.h"
#include "runtime/workerd/workerd.h"
#include "symbols/demangle.h"
#include "symbols/symbols.h"

static uint32_t *find_depths(const struct tt_trace *trace)
{
    uint32_t *depths = tt_allocate(trace->stacks.count, sizeof *depths);
    for (size_t id = 1; depths && id < trace->stacks.count; id++)
        depths[id] = depths[trace->stacks.items[id].parent] + 1;
    return depths;
}

/* A profile names each stack once, however often it is sampled. Visiting every frame of every
 * sample can therefore cost the square of the file's size, and has a limit. */
static bool check_depth(const struct tt_trace *trace, struct tt_needs needs, struct tt_error *err)
{
    uint32_t *depths = NULL;
    int64_t frames = 0, stacks = 0;
    for (size_t id = 1; id < trace->threads.count; id++) {
        const struct tt_thread *thread = &trace->threads.items[id];
        if (!needs.stacks && !thread->sampled_in_trace) /* merging with slices takes each frame */
            continue;
        if (!depths && !(depths = find_depths(trace)))
            return tt_fail_memory(err);
        for (size_t i = 0; i < thread->samples.count; i++)
            frames += depths[thread->samples.items[i].stack];
        for (size_t i = 0; i < thread->hints.count; i++)
            frames += depths[thread->hints.items[i].stack];
        stacks += (int64_t)(thread->samples.count + thread->hints.count);
    }
    free(depths);
    return !tt_stacks_are_too_deep(&trace->limits, frames, stacks) ||
           tt_trace_fail_limit(trace, TT_LIMIT_DEPTH, err);
}

static bool has_categories(const char *format)
{
    return tt_str_matches(tt_str_of(format), "perfetto,trace-event-json");
}

static void explain_empty_file(struct tt_trace *trace, const char *path, const char *format)
{
    uint32_t key = tt_pool_find(&trace->strings, tt_str_of(TT_SETTING_CATEGORIES));
    const struct tt_setting *asked = NULL;
    for (size_t i = 0; i < trace->settings.count; i++)
        if (trace->settings.items[i].name == key)
            asked = &trace->settings.items[i];

    struct tt_warnings *warnings = &trace->warnings;
    if (!has_categories(format))
        tt_warn(warnings, TT_WARN_NO_EVENTS, 1,
                "%s; was the program at work while it was recorded?", path);
    else if (!asked)
        tt_warn(warnings, TT_WARN_NO_EVENTS, 1, "%s; check which categories were recorded", path);
    else if (!asked->value)
        tt_warn(warnings, TT_WARN_NO_EVENTS, 1, "%s asked for no categories; %s", path,
                TT_WORKERD_CATEGORY_ADVICE);
    else
        tt_warn(warnings, TT_WARN_NO_EVENTS, 1,
                "%s asked for the categories '%.200s', in which nothing was written; %s", path,
                tt_trace_text(trace, asked->value).ptr, TT_WORKERD_CATEGORY_ADVICE);
}

static const char *unit_name(const struct tt_trace *trace, uint32_t unit)
{
    return unit ? tt_trace_text(trace, unit).ptr : "time";
}

static bool adopt_weights(struct tt_trace *trace, const struct tt_builder_file *file, bool is_first,
                          const struct tt_input *in)
{
    if (!is_first && file->unit != trace->weights.unit)
        return tt_fail(in->err, TT_ERROR_USAGE,
                       "%s measures %s, and the files before it %s; one view cannot mix them",
                       in->name, unit_name(trace, file->unit),
                       unit_name(trace, trace->weights.unit));
    trace->weights.unit = file->unit;
    trace->weights.metric = is_first || trace->weights.metric ? file->metric : 0;
    return true;
}

struct loader {
    struct tt_builder builder; /* first, so that open_next_part() can find the rest */
    struct tt_annotator annotator;
    const struct tt_load_options *options;
    struct tt_error *err;
    const struct tt_paths *paths;
    struct tt_rotation *rotations;
    bool has_skipped_snapshot;

    /* What is being read. */
    const struct tt_path *path;
    struct tt_input in;
};

static const struct tt_rotation *rotation_of(const struct loader *loader,
                                             const struct tt_path *path)
{
    return &loader->rotations[path - loader->paths->list.items];
}

static bool open_path(struct loader *loader, const struct tt_path *path)
{
    loader->path = path;
    bool ok = tt_input_open(&loader->in, path->text, &loader->options->progress, loader->err);
    loader->in.guard.limits = loader->options->limits;
    return ok;
}

static const struct tt_reader *start_reading(struct loader *loader)
{
    struct tt_input *in = &loader->in;
    const struct tt_reader *reader = tt_reader_detect(in);
    if (!reader || !tt_read_ahead(in, loader->options->ahead, reader->preparse))
        return NULL;
    in->guard.events = &loader->builder.trace->events_read;
    tt_input_need(in, 1);
    return reader;
}

static bool list_file(struct loader *loader, const char *format)
{
    struct tt_trace *trace = loader->builder.trace;
    const struct tt_input *in = &loader->in;
    struct tt_file file = {tt_trace_intern(trace, tt_str_of(in->name)), format, in->encoding,
                           tt_input_offset(in, in->end)};
    return TT_PUSH(&trace->files, file) || tt_fail_memory(in->err);
}

static struct tt_input *open_next_part(struct tt_builder *builder)
{
    struct loader *loader = (struct loader *)builder;
    const struct tt_path *next = rotation_of(loader, loader->path)->next;
    if (!next || !list_file(loader, "perfetto"))
        return NULL;
    tt_input_close(&loader->in);
    builder->path = next->text;
    return open_path(loader, next) && start_reading(loader) ? &loader->in : NULL;
}

/* A heap snapshot is read only alone, since the sum of two would count most objects twice. It may
 * be large, so it is refused before it is read. */
static bool suits_heap_snapshot(struct loader *loader)
{
    const char *name = loader->in.name;
    loader->has_skipped_snapshot = loader->path->directory && loader->paths->list.count > 1;
    if (loader->has_skipped_snapshot)
        return tt_fail_unsupported(loader->err, name,
                                   "a heap snapshot, which is read only by itself; name this file, "
                                   "or give its directory to heap");
    if (loader->options->needs.program_run)
        return tt_fail(loader->err, TT_ERROR_USAGE,
                       "%s is a heap snapshot, which holds objects and no events, times or code; "
                       "use heap, top, tree, flamegraph, or convert --to pprof",
                       name);
    return loader->paths->list.count == 1 ||
           tt_fail(loader->err, TT_ERROR_USAGE,
                   "%s is a heap snapshot, which cannot be added to other files; to compare "
                   "snapshots, use heap or diff",
                   name);
}

static const char *read_format(struct loader *loader)
{
    struct tt_input *in = &loader->in;
    const struct tt_reader *reader = start_reading(loader);
    if (!reader || (reader->read == tt_heap_snapshot_read && !suits_heap_snapshot(loader)))
        return NULL;
    const char *format = reader->read(&loader->builder, in);
    if (loader->builder.trace->events_read > tt_limit(&loader->options->limits, TT_LIMIT_EVENTS))
        tt_input_fail_limit(in, in->end, TT_LIMIT_EVENTS);
    return in->err->code == TT_OK ? format : NULL;
}

static bool read_input(struct loader *loader, const struct tt_path *path)
{
    const struct tt_input *in = &loader->in;
    struct tt_builder *builder = &loader->builder;
    struct tt_trace *trace = builder->trace;
    tt_builder_begin_file(builder, in->name);
    if (path->listed) {
        builder->file.pid = path->listed->pid;
        builder->file.tid = path->listed->tid;
    }
    const char *format = read_format(loader);
    if (path->listed)
        tt_annotate_file(&loader->annotator, path);
    const struct tt_builder_file read = builder->file;
    bool is_first = trace->start == TT_NONE;
    bool has_events = tt_builder_end_file(builder);
    if (!format || (has_events && !adopt_weights(trace, &read, is_first, in)))
        return false;
    if (!has_events && !path->listed) /* in a recording, a thread may well have had nothing to do */
        explain_empty_file(trace, in->name, format);
    return list_file(loader, format);
}

/* A directory may hold other things beside its traces, but a damaged trace is never passed over,
 * and nor is a file that a manifest calls a trace or a profile. */
static bool read_path(struct loader *loader, const struct tt_path *path)
{
    const struct tt_load_options *options = loader->options;
    struct tt_warnings *warnings = &loader->builder.trace->warnings;
    struct tt_error *err = loader->err;
    if (rotation_of(loader, path)->is_later_part)
        return true;
    const struct tt_warnings before = *warnings;
    bool ok = open_path(loader, path);
    if (ok && options->claim && !path->directory && options->claim(options->context, &loader->in))
        ok = err->code == TT_OK;
    else
        ok = ok && read_input(loader, path);
    tt_input_close(&loader->in);
    if (err->code == TT_ERROR_UNSUPPORTED && path->listed)
        err->code = TT_ERROR_INPUT;
    if (ok || err->code != TT_ERROR_UNSUPPORTED || !path->directory)
        return ok;
    *warnings = before;
    tt_warn(warnings, TT_WARN_FILES_SKIPPED, 1, "first %s", path->text);
    err->code = TT_OK;
    return true;
}

/* Reads the heap profiles among `count` paths, or the other files. */
static bool read_sort(struct loader *loader, const struct tt_path *paths, size_t count,
                      bool of_heap)
{
    for (const struct tt_path *path = paths; path < paths + count; path++) {
        if (tt_path_is_heap_profile(path) != of_heap)
            continue;
        if (path->listed && path->listed->content == TT_UNKNOWN_CONTENT)
            tt_warn(&loader->builder.trace->warnings, TT_WARN_FILES_SKIPPED, 1, "first %s",
                    path->text);
        else if (!read_path(loader, path))
            return false;
    }
    return true;
}

static bool fail_no_traces(const struct loader *loader, const char *directory)
{
    if (!loader->has_skipped_snapshot)
        return tt_fail_no_traces(loader->err, directory);
    return tt_fail(loader->err, TT_ERROR_USAGE,
                   "%s holds heap snapshots and no traces; name one of them, or compare them with "
                   "heap or diff",
                   directory);
}

static bool read_directory(struct loader *loader, const struct tt_path *paths, size_t count)
{
    struct tt_trace *trace = loader->builder.trace;
    size_t files_before = trace->files.count;
    int64_t events_before = trace->events_read;
    bool of_heap = tt_metric_is_of_heap(loader->options->needs.metric);
    if (!read_sort(loader, paths, count, of_heap))
        return false;
    if (trace->files.count == files_before && of_heap && paths->recording)
        return tt_fail(loader->err, TT_ERROR_USAGE,
                       "--metric bytes: %s has no heap profile; record it with --allocations",
                       paths->directory);
    if (trace->files.count == files_before)
        return read_sort(loader, paths, count, !of_heap) &&
               (trace->files.count > files_before || fail_no_traces(loader, paths->directory));
    for (size_t i = 0; !of_heap && i < count; i++)
        tt_note(&trace->warnings, TT_NOTE_HEAP_PROFILES, tt_path_is_heap_profile(&paths[i]));
    if (paths->recording && trace->events_read == events_before)
        explain_empty_file(trace, paths->directory, TT_LAST(&trace->files).format);
    return true;
}

static bool read_paths(struct loader *loader)
{
    const struct tt_paths *paths = loader->paths;
    loader->rotations = tt_find_rotations(paths, &loader->options->limits);
    if (!loader->rotations)
        return tt_fail_memory(loader->err);
    for (size_t first = 0, count; first < paths->list.count; first += count) {
        const struct tt_path *path = &paths->list.items[first];
        count = 1;
        while (path->directory && first + count < paths->list.count &&
               path[count].directory == path->directory)
            count++;
        if (!(path->directory ? read_directory(loader, path, count) : read_path(loader, path)))
            return false;
    }
    return true;
}

/* Only fitting a profile to turns needs them. */
static void free_stackless_samples(struct tt_trace *trace)
{
    for (size_t id = 1; id < trace->threads.count; id++) {
        tt_samples *samples = &trace->threads.items[id].stackless_samples;
        free(samples->items);
        *samples = (tt_samples){0};
    }
}

static bool finish(struct loader *loader, const struct tt_symbol_path *symbol_path)
{
    struct tt_builder *builder = &loader->builder;
    struct tt_error *err = loader->err;
    struct tt_trace *trace = builder->trace;
    if (tt_builder_finish(builder)) {
        tt_annotate_trace(&loader->annotator);
        tt_node_join_profiles(trace);
        if (builder->salvage) {
            tt_clang_set_totals_aside(trace);
            tt_link_exported_spans(trace);
        }
        if (builder->needs.waits && builder->salvage)
            tt_workerd_list_waits(trace);
        tt_classify_trace(trace);
        tt_node_fit_turns(trace);
        if (builder->salvage) {
            tt_chrome_end_tasks(trace);
            tt_workerd_merge_profiles(trace);
            tt_mark_sample_gaps(trace);
        }
        free_stackless_samples(trace);
        tt_check_cut_stacks(trace, builder->salvage);
        tt_annotate_warmups(&loader->annotator);
        tt_apply_symbols(trace, symbol_path, builder->salvage);
        if (builder->salvage)
            tt_demangle_frames(trace);
        tt_find_project_root(trace);
        tt_check_sample_quality(trace);
        tt_note(&trace->warnings, TT_WARN_INVALID_TEXT, (int64_t)trace->strings.repaired);
    }
    if (trace->out_of_memory)
        return tt_fail_memory(err);
    return !tt_symbols_pass_limit(trace) || tt_trace_fail_limit(trace, TT_LIMIT_SYMBOLS, err);
}

struct tt_trace *tt_load(const struct tt_paths *paths, const struct tt_load_options *options,
                         struct tt_error *err)
{
    struct tt_trace *trace = tt_trace_new();
    struct loader loader = {
        .annotator.builder = &loader.builder, .options = options, .err = err, .paths = paths};
    loader.builder = (struct tt_builder){
        .trace = trace,
        .needs = options->needs,
        .salvage = !options->as_recorded,
        .policy = options->as_recorded ? NULL : &tt_workerd_policy,
        .keeps = tt_role_keeps,
        .next_part = open_next_part,
    };
    struct tt_symbol_path symbol_path = {0};
    bool ok = trace || tt_fail_memory(err);
    if (ok)
        trace->limits = options->limits;
    for (size_t i = 0; ok && i < options->symbol_count; i++)
        ok = tt_symbol_path_add(&symbol_path, options->symbols[i], err);
    ok = ok && read_paths(&loader) && finish(&loader, &symbol_path) &&
         check_depth(trace, options->needs, err);
    tt_symbol_path_release(&symbol_path);
    tt_builder_release(&loader.builder);
    free(loader.annotator.files.items);
    free(loader.rotations);
    if (ok)
        return trace;
    tt_trace_free(trace);
    return NULL;
}
