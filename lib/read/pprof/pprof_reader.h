/* A pprof profile being read. Its records may come in any order, and the strings mostly come last.
 * So the tables are kept as they are, and the samples as sums, until the file ends. */
#ifndef TT_READ_PPROF_PPROF_READER_H
#define TT_READ_PPROF_PPROF_READER_H

#include "io/input.h"
#include "model/profile_builder.h"
#include "pprof.pb-c.h"
#include "read/perfetto/wire.h"

enum pprof_tag {
    PPROF_SAMPLE_TYPE = TT_TAG(1, TT_BYTES),
    PPROF_SAMPLE = TT_TAG(2, TT_BYTES),
    PPROF_MAPPING = TT_TAG(3, TT_BYTES),
    PPROF_LOCATION = TT_TAG(4, TT_BYTES),
    PPROF_FUNCTION = TT_TAG(5, TT_BYTES),
    PPROF_STRING = TT_TAG(6, TT_BYTES),
    PPROF_DEFAULT_TYPE = TT_TAG(14, TT_VARINT),
    /* Of a sample, and of its labels. */
    PPROF_LOCATION_ID = TT_TAG(1, TT_VARINT),
    PPROF_VALUE = TT_TAG(2, TT_VARINT),
    PPROF_LABEL = TT_TAG(3, TT_BYTES),
    PPROF_LABEL_KEY = TT_TAG(1, TT_VARINT),
    PPROF_LABEL_TEXT = TT_TAG(2, TT_VARINT),
};

enum { PPROF_LAST_FIELD = 15 };

struct pprof_type {
    uint32_t name, unit;
};

struct pprof_line {
    uint32_t frame, line; /* a frame of 0 ends a location's lines */
};

struct pprof_record {
    struct tt_str bytes;
    int64_t offset;
};

/* Samples that differ only in their values. Their other fields follow `values` in memory. */
struct pprof_sum {
    int64_t offset; /* of the first */
    size_t records, value_count, fields_length;
    int64_t values[];
};

/* Samples on their way into the sums. Each has a stretch of `keys` and one of `values`. */
struct pprof_batch {
    tt_chars keys;
    tt_integers values;
    size_t count;
    struct pprof_waiting {
        int64_t offset;
        uint64_t hash;
        size_t key_at, key_length, values_at, value_count;
    } samples[64];
};

struct pprof {
    struct tt_trace *trace;
    struct tt_input *in;
    struct tt_profile_builder profile_builder;

    struct tt_arena kept; /* the bytes of records, and the sums */
    TT_VECTOR(struct pprof_record) records[PPROF_STRING >> 3]; /* by the number of their field */
    TT_VECTOR(struct pprof_sum *) sums;
    struct tt_index sum_index;
    struct pprof_batch batch;
    int64_t default_type;

    tt_ids strings;
    struct tt_id_map files;     /* the path of each mapping */
    struct tt_id_map functions; /* their frames */
    struct tt_id_map locations; /* the index of each one's first line, from 1 */
    TT_VECTOR(struct pprof_line) lines;
    TT_VECTOR(struct pprof_type) types;

    size_t weight_column, count_column; /* SIZE_MAX for no count */
    int64_t scale;
    bool has_samples;
    struct tt_id_map threads; /* by the string of their labels */
    tt_ids frames;            /* of the current sample */
    char labels[512];         /* likewise */
};

static inline struct tt_str pprof_sum_fields(const struct pprof_sum *sum)
{
    return (struct tt_str){(const char *)(sum->values + sum->value_count), sum->fields_length};
}

/* Counts a record as broken. */
void pprof_reject(struct pprof *pprof, int64_t offset);

/* The trace's string for an index into the file's table; 0 if there is none. */
uint32_t pprof_string(const struct pprof *pprof, int64_t index);

void pprof_sum_sample(struct pprof *pprof, struct pprof_record record);

/* For when the file has ended, in this order. */
void pprof_sum_batch(struct pprof *pprof);
void pprof_read_tables(struct pprof *pprof);
void pprof_read_samples(struct pprof *pprof);

#endif
