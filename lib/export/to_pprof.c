/* pprof's profile.proto, in gzip as its specification asks. */
#define ZLIB_CONST
#include <zlib.h>

#include "export/protobuf_output.h"
#include "export/weighted_stacks.h"
#include "pprof.pb-c.h"

enum { CHUNK_BYTES = 1 << 14, GZIP_WINDOW_BITS = 15 + 16, MEMORY_LEVEL = 8 };

struct writer {
    struct tt_output *out;
    struct tt_export_profile *profile;
    struct tt_pool strings; /* its ids index the string table, where 0 is empty too */
    struct tt_output packed;
    z_stream gzip;
    TT_VECTOR(uint64_t) locations;
    bool ok;
};

static void compress_packed(struct writer *writer, int flush)
{
    struct tt_str bytes = tt_output_text(&writer->packed);
    writer->gzip.next_in = (const Bytef *)bytes.ptr;
    writer->gzip.avail_in = (uInt)bytes.len;
    do {
        char chunk[CHUNK_BYTES];
        writer->gzip.next_out = (Bytef *)chunk;
        writer->gzip.avail_out = sizeof chunk;
        deflate(&writer->gzip, flush);
        tt_write(writer->out, (struct tt_str){chunk, sizeof chunk - writer->gzip.avail_out});
    } while (!writer->gzip.avail_out);
    writer->packed.buffer.count = 0;
}

static void write_part(struct writer *writer, const Pprof__Profile *part)
{
    tt_write_message(&writer->packed, &part->base);
    if (writer->packed.buffer.count >= CHUNK_BYTES)
        compress_packed(writer, Z_NO_FLUSH);
}

static int64_t string_of(struct writer *writer, struct tt_str text)
{
    uint32_t id = 0;
    writer->ok &= tt_pool_intern(&writer->strings, text, &id);
    return id;
}

static void write_type(struct writer *writer, const char *name, const char *unit)
{
    Pprof__ValueType type = PPROF__VALUE_TYPE__INIT, *types = &type;
    TT_SET_FIELD(&type, type, string_of(writer, tt_str_of(name)));
    TT_SET_FIELD(&type, unit, string_of(writer, tt_str_of(unit)));
    Pprof__Profile part = PPROF__PROFILE__INIT;
    part.n_sample_type = 1;
    part.sample_type = &types;
    write_part(writer, &part);
}

/* Time is written after a count of samples or slices, since the last value is the default. */
static bool has_counts(const struct tt_export_profile *profile)
{
    return strcmp(profile->unit, "ns") == 0;
}

static void write_types(struct writer *writer)
{
    const struct tt_export_profile *profile = writer->profile;
    if (has_counts(profile)) {
        write_type(writer, "samples", "count");
        write_type(writer, profile->selection->filters->metric == TT_METRIC_CPU ? "cpu" : "wall",
                   "nanoseconds");
    } else if (strcmp(profile->unit, "bytes") == 0) {
        write_type(writer, "space", "bytes");
    } else {
        write_type(writer, profile->unit, "count");
    }
}

static void write_sample(struct writer *writer, uint32_t node)
{
    struct tt_export_profile *profile = writer->profile;
    const struct tt_node *leaf = tt_export_profile_read_stack(profile, node);
    writer->locations.count = 0;
    for (size_t i = 0; i < profile->stack.count; i++)
        writer->ok &= TT_PUSH(&writer->locations, profile->indexes.items[profile->stack.items[i]]);
    int64_t values[] = {leaf->count, leaf->self};

    Pprof__Sample sample = PPROF__SAMPLE__INIT, *samples = &sample;
    sample.n_location_id = writer->locations.count;
    sample.location_id = writer->locations.items;
    sample.n_value = has_counts(profile) ? 2 : 1;
    sample.value = has_counts(profile) ? values : values + 1;
    Pprof__Label label = PPROF__LABEL__INIT, *labels = &label;
    if (profile->thread) {
        TT_SET_FIELD(&label, key, string_of(writer, tt_str_of("thread")));
        TT_SET_FIELD(&label, str,
                     string_of(writer, tt_frame_name(profile->trace, profile->thread)));
        sample.n_label = 1;
        sample.label = &labels;
    }
    Pprof__Profile part = PPROF__PROFILE__INIT;
    part.n_sample = 1;
    part.sample = &samples;
    write_part(writer, &part);
}

/* A function has no system name, or pprof would take "f(x)" for C++ and shorten it. */
static void write_frame(struct writer *writer, uint32_t frame_id)
{
    const struct tt_trace *trace = writer->profile->trace;
    const struct tt_frame *frame = &trace->frames.items[frame_id];
    uint64_t id = writer->profile->indexes.items[frame_id];
    Pprof__Function function = PPROF__FUNCTION__INIT, *functions = &function;
    TT_SET_FIELD(&function, id, id);
    TT_SET_FIELD(&function, name, string_of(writer, tt_frame_name(trace, frame_id)));
    TT_SET_FIELD(&function, filename, string_of(writer, tt_trace_text(trace, frame->url)));
    TT_SET_FIELD(&function, start_line, frame->line);
    Pprof__Line line = PPROF__LINE__INIT, *lines = &line;
    TT_SET_FIELD(&line, function_id, id);
    TT_SET_FIELD(&line, line, frame->line);
    TT_SET_FIELD(&line, column, frame->column);
    Pprof__Location location = PPROF__LOCATION__INIT, *locations = &location;
    TT_SET_FIELD(&location, id, id);
    location.n_line = 1;
    location.line = &lines;

    Pprof__Profile part = PPROF__PROFILE__INIT;
    part.n_function = part.n_location = 1;
    part.function = &functions;
    part.location = &locations;
    write_part(writer, &part);
}

static void write_strings(struct writer *writer)
{
    for (uint32_t id = 0; id <= writer->strings.strings.count; id++) {
        ProtobufCBinaryData text = tt_protobuf_bytes(tt_pool_get(&writer->strings, id));
        Pprof__Profile part = PPROF__PROFILE__INIT;
        part.n_string_table = 1;
        part.string_table = &text;
        write_part(writer, &part);
    }
}

bool tt_write_pprof(struct tt_output *out, struct tt_export_profile *profile)
{
    struct writer writer = {out, profile, .packed.descriptor = TT_TO_MEMORY, .ok = true};
    if (deflateInit2(&writer.gzip, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS,
                     MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        return false;
    write_types(&writer);
    for (size_t i = 0; i < profile->leaves.count && !out->failure; i++)
        write_sample(&writer, profile->leaves.items[i]);
    for (size_t i = 0; i < profile->frames.count; i++)
        write_frame(&writer, profile->frames.items[i]);
    write_strings(&writer);
    compress_packed(&writer, Z_FINISH);

    bool ok = writer.ok && !writer.packed.failure;
    deflateEnd(&writer.gzip);
    tt_pool_release(&writer.strings);
    tt_output_release(&writer.packed);
    free(writer.locations.items);
    return ok;
}
