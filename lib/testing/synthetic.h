/* Random, well-nested events whose every value is known, and the files that each producer would
 * write of them. */
#ifndef TT_TESTING_SYNTHETIC_H
#define TT_TESTING_SYNTHETIC_H

#include "model/trace.h"
#include "testing/testing.h"

enum { TT_SYNTHETIC_PID = 7, TT_SYNTHETIC_THREADS = 3, TT_SYNTHETIC_MARKS = 360 };

/* A begin, an end or an instant. Names, categories and texts are indexes in tt_synthetic_text(). */
struct tt_synthetic_mark {
    enum tt_event_type type;
    size_t thread; /* from 0; its tid is one more */
    int64_t ts, cpu_ts;
    size_t name, category;
    bool has_args; /* {"number": number, "inner": {"text": text}} */
    int64_t number;
    size_t text;
    uint32_t depth;
    int64_t dur, cpu_dur, self; /* of a begin */
};

struct tt_synthetic {
    /* Each thread's are in order, and threads take turns in bursts. */
    struct tt_synthetic_mark marks[TT_SYNTHETIC_MARKS];
    size_t count;
    int64_t tick; /* every time is a multiple of it: 1 or 1000 */
    uint64_t seed;
};

/* Plain names, then ones that are hard to escape in one medium or another. */
enum { TT_SYNTHETIC_TEXTS = 32, TT_SYNTHETIC_PLAIN_TEXTS = 8 };
struct tt_str tt_synthetic_text(size_t place);

void tt_synthetic_init(struct tt_synthetic *synthetic, uint64_t seed);

enum tt_dialect {
    TT_AS_CHROME_JSON, /* whole slices, with keys in the order of the alphabet */
    TT_AS_NODE_JSON,   /* begins and ends, with `args` last */
    TT_AS_ODD_JSON,    /* slices and keys in any order, with white space and needless escapes */
    TT_AS_WORKERD_PERFETTO,
    TT_AS_CHROME_PERFETTO, /* the same, with CPU time, and microseconds if the tick allows */
    TT_AS_ODD_PERFETTO,    /* fields in any order, and by chance interned or not */
    TT_DIALECTS
};

struct tt_str tt_synthetic_json(const struct tt_synthetic *synthetic, enum tt_dialect dialect);
struct tt_str tt_synthetic_perfetto(const struct tt_synthetic *synthetic, enum tt_dialect dialect);

static inline struct tt_str tt_synthetic_file(const struct tt_synthetic *synthetic,
                                              enum tt_dialect dialect)
{
    return dialect <= TT_AS_ODD_JSON ? tt_synthetic_json(synthetic, dialect)
                                     : tt_synthetic_perfetto(synthetic, dialect);
}

/* Any bytes as a JSON string. Those that are not UTF-8 stay as they are. */
const char *tt_synthetic_quote(struct tt_str text);

void tt_synthetic_shuffle(struct tt_str *parts, size_t count, uint64_t *seed);

#endif
