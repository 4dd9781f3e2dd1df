#include "symbols/source_text.h"

#include <limits.h>

#include "base/utf8.h"
#include "symbols/code_units.h"
#include "symbols/source_lines.h"
#include "symbols/url.h"

struct tt_source_file {
    uint32_t text; /* a string; 0 if the file cannot be read */
    TT_VECTOR(struct tt_str) lines;
};

/* A trace may be a stranger's, and must not get a key or a password quoted by naming its file.
 * So the name that counts is the file's own, not that of a link to it. */
static bool is_program_text(const char *path, struct tt_str text)
{
    char real_path[PATH_MAX];
    struct tt_str first_line = {0};
    tt_str_split(&text, '\n', &first_line);
    return tt_str_matches(tt_str_of(realpath(path, real_path) ? real_path : ""),
                          "*.js,*.mjs,*.cjs,*.jsx,*.ts,*.mts,*.cts,*.tsx,*.vue,*.svelte,"
                          "*.astro,*.html,*.c,*.h,*.cc,*.cpp,*.c++,*.hpp,*.rs,*.go,*.zig") ||
           tt_str_matches(first_line, "#!*node*");
}

static uint32_t read_text(struct tt_trace *trace, uint32_t path, bool is_stored)
{
    const char *name = tt_trace_text(trace, path).ptr;
    tt_chars bytes = {0};
    bool ok = tt_symbols_read(trace, name, &bytes) &&
              (is_stored || is_program_text(name, tt_chars_text(&bytes)));
    uint32_t text = ok ? tt_trace_intern(trace, tt_chars_text(&bytes)) : 0;
    free(bytes.items);
    return text;
}

/* JavaScript also ends a line at a lone carriage return, and at U+2028 and U+2029. */
static size_t line_end_length(struct tt_str rest)
{
    if (rest.ptr[0] == '\n' || rest.ptr[0] == '\r')
        return tt_str_starts_with(rest, "\r\n") ? 2 : 1;
    bool is_separator = rest.ptr[0] == '\xE2' && (tt_str_starts_with(rest, "\xE2\x80\xA8") ||
                                                  tt_str_starts_with(rest, "\xE2\x80\xA9"));
    return is_separator ? 3 : 0;
}

static bool split_lines(struct tt_str text, struct tt_source_file *file)
{
    text = tt_str_after(text, tt_str_starts_with(text, "\xEF\xBB\xBF") ? 3 : 0);
    while (text.len) {
        struct tt_str line = {text.ptr, 0};
        size_t end = 0;
        while (line.len < text.len && !(end = line_end_length(tt_str_after(text, line.len))))
            line.len++;
        if (!TT_PUSH(&file->lines, line))
            return false;
        text = tt_str_after(text, line.len + end);
    }
    return true;
}

/* One of `text` and `path` is 0. */
static struct tt_source_text load(struct tt_source_finder *finder, uint32_t text, uint32_t path,
                                  enum tt_source_status status)
{
    struct tt_trace *trace = finder->trace;
    struct tt_key key = {text, path, status};
    uint32_t index = tt_map_get(&finder->indexes, key);
    if (!index) {
        struct tt_source_file file = {
            path ? read_text(trace, path, status == TT_SOURCE_FROM_RECORDING) : text};
        index = (uint32_t)finder->files.count + 1;
        if (!tt_trace_allocated(
                trace, TT_PUSH(&finder->files, file) &&
                           split_lines(tt_trace_text(trace, file.text), &TT_LAST(&finder->files)) &&
                           tt_map_put(&finder->indexes, key, index)))
            return (struct tt_source_text){TT_SOURCE_NOT_FOUND};
    }
    const struct tt_source_file *file = &finder->files.items[index - 1];
    return (struct tt_source_text){file->text ? status : TT_SOURCE_NOT_FOUND, file->lines.items,
                                   file->lines.count};
}

struct tt_str tt_from_column(struct tt_str line, uint32_t column)
{
    for (uint64_t at = 1; at < column && line.len;)
        at += tt_utf8_next(&line) > UINT16_MAX ? 2 : 1;
    return line;
}

/* V8 places a function at its parameters, and a class at a keyword or at its first field. A source
 * map may be less exact, and other profilers give no column. */
static bool has_function(const struct tt_trace *trace, struct tt_source_text text,
                         const struct tt_frame *frame, bool is_mapped)
{
    struct tt_str name = tt_trace_text(trace, frame->name);
    struct tt_str line = tt_source_line(text, frame->line);
    struct tt_str start = tt_from_column(line, frame->column);
    if (frame->line > text.line_count)
        return false;
    if (!frame->column || frame->module || tt_is_top_level(frame) || tt_str_starts_with(name, "<"))
        return true;
    if (tt_str_matches(start, "(*,async*,class*,static*") || tt_starts_with_arrow(start) ||
        (!name.len && tt_starts_with_field(start)))
        return true;
    return is_mapped && (name.len ? tt_mentions(line, tt_called_name(name)) != TT_NOT_MENTIONED
                                  : tt_str_matches(line, "*function*,*=>*"));
}

/* A file may have been edited since, and the scripts in a page share its URL. */
static struct tt_source_text checked(const struct tt_trace *trace, struct tt_source_text text,
                                     const struct tt_frame *frame, bool is_mapped)
{
    if (text.line_count && !has_function(trace, text, frame, is_mapped))
        return (struct tt_source_text){TT_SOURCE_CHANGED};
    return text;
}

static struct tt_source_text from_own_url(struct tt_source_finder *finder,
                                          const struct tt_frame *frame, bool is_mapped)
{
    struct tt_trace *trace = finder->trace;
    struct tt_output local = {.descriptor = TT_TO_MEMORY};
    uint32_t path = tt_write_local_path(&local, tt_trace_text(trace, frame->url)) &&
                            tt_trace_allocated(trace, !local.failure)
                        ? tt_trace_intern(trace, tt_output_text(&local))
                        : 0;
    tt_output_release(&local);
    return path ? checked(trace, load(finder, 0, path, TT_SOURCE_FROM_DISK), frame, is_mapped)
                : (struct tt_source_text){TT_SOURCE_NOT_FOUND};
}

/* Frames do not say which version of a script they are from. Equal texts are one string. */
static struct tt_source_text from_recording(struct tt_source_finder *finder, uint32_t url)
{
    const struct tt_trace *trace = finder->trace;
    struct tt_source_text found = {TT_SOURCE_NOT_FOUND};
    for (size_t i = 0; i < trace->stored_sources.count; i++) {
        struct tt_stored_source stored = trace->stored_sources.items[i];
        if (stored.url != url || !stored.path)
            continue;
        struct tt_source_text text = load(finder, 0, stored.path, TT_SOURCE_FROM_RECORDING);
        if (found.line_count && text.line_count && found.lines->ptr != text.lines->ptr)
            return (struct tt_source_text){TT_SOURCE_SEVERAL_VERSIONS};
        found = text.line_count ? text : found;
    }
    return found;
}

/* A loader such as tsx gives what it compiled the URL of the original, so a source that a map names
 * is never taken from the recording. */
static const struct tt_known_source *find_mapped(const struct tt_trace *trace, uint32_t url)
{
    for (size_t i = 0; i < trace->known_sources.count; i++)
        if (trace->known_sources.items[i].url == url && trace->known_sources.items[i].is_mapped)
            return &trace->known_sources.items[i];
    return NULL;
}

static struct tt_source_text from_script(struct tt_source_finder *finder,
                                         const struct tt_frame *frame)
{
    const struct tt_trace *trace = finder->trace;
    struct tt_source_text text = from_recording(finder, frame->url);
    if (text.status != TT_SOURCE_NOT_FOUND)
        return checked(trace, text, frame, false);
    for (size_t i = 0; !text.line_count && i < trace->known_sources.count; i++) {
        struct tt_known_source known = trace->known_sources.items[i];
        if (known.url == frame->url)
            text = checked(trace,
                           load(finder, known.text, known.path,
                                known.text ? TT_SOURCE_FROM_TRACE : TT_SOURCE_FROM_DISK),
                           frame, false);
    }
    if (text.line_count)
        return text;
    struct tt_source_text local = from_own_url(finder, frame, false);
    return local.status == TT_SOURCE_NOT_FOUND ? text : local;
}

struct tt_source_text tt_find_source(struct tt_source_finder *finder, uint32_t frame)
{
    const struct tt_frame function = finder->trace->frames.items[frame];
    if (tt_is_built_in(&function))
        return (struct tt_source_text){TT_SOURCE_BUILT_IN};
    const struct tt_known_source *mapped = find_mapped(finder->trace, function.url);
    if (mapped && mapped->text)
        return load(finder, mapped->text, 0, TT_SOURCE_FROM_MAP);
    return mapped ? from_own_url(finder, &function, true) : from_script(finder, &function);
}

void tt_source_finder_release(struct tt_source_finder *finder)
{
    for (size_t i = 0; i < finder->files.count; i++)
        free(finder->files.items[i].lines.items);
    free(finder->files.items);
    tt_map_release(&finder->indexes);
}
