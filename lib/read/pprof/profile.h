/* A pprof profile being read. Its samples come before the tables that they refer to, so the file is
 * held whole and walked once for each kind of record. */
#ifndef TT_READ_PPROF_PROFILE_H
#define TT_READ_PPROF_PROFILE_H

#include "base/input.h"
#include "model/weights.h"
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
};

enum { PPROF_LAST_FIELD = 15 };

struct pprof_type {
    uint32_t name, unit;
};

struct pprof_line {
    uint32_t frame, line; /* a frame of 0 ends a location's lines */
};

struct pprof {
    struct tt_trace *trace;
    struct tt_input *in;
    struct tt_weigher weigher;

    struct tt_wire parts[PPROF_LAST_FIELD + 1]; /* from the first to the last of each field */
    tt_ids strings;
    struct tt_id_map files;     /* the path of each mapping */
    struct tt_id_map functions; /* their frames */
    struct tt_id_map locations; /* the place of each one's first line, from 1 */
    TT_VECTOR(struct pprof_line) lines;
    TT_VECTOR(struct pprof_type) types;

    size_t weight_column, count_column; /* SIZE_MAX for no count */
    int64_t scale;
    struct tt_id_map threads; /* by the string of their labels */
    tt_ids frames;            /* of the current sample */
    char labels[512];         /* likewise */
};

/* A cursor over the part of the file that has records with this tag. */
static inline struct tt_wire pprof_records(const struct pprof *pprof, enum pprof_tag tag)
{
    return pprof->parts[tag >> 3];
}

/* Counts a record as broken. */
void pprof_reject(struct pprof *pprof, const struct tt_field *record);

/* The trace's string for an index into the file's table; 0 if there is none. */
uint32_t pprof_string(const struct pprof *pprof, int64_t index);

void pprof_read_tables(struct pprof *pprof);
void pprof_read_samples(struct pprof *pprof);

#endif
