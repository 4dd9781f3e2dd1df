/* What the makers of traces share. The bytes depend on the kind, the scale and the seed alone. */
#ifndef CLI_DEV_BENCH_GENERATOR_H
#define CLI_DEV_BENCH_GENERATOR_H

#include <err.h>

#include "io/output.h"

struct generator {
    struct tt_output out;
    uint64_t random;
    size_t slices, instants, samples; /* written so far */
};

struct kind {
    const char *name;
    void (*write)(struct generator *gen, size_t count);
    size_t count; /* of requests, frames, nodes or whatever it grows by, at scale 1 */
};

/* The first RECORDED_KINDS imitate real recordings. A row with no name ends the table. */
enum { RECORDED_KINDS = 6 };
extern const struct kind kinds[];

/* Ends the program if there is none. */
const struct kind *kind_named(const char *name);

uint64_t random_bits(struct generator *gen);
uint32_t random_below(struct generator *gen, size_t limit);

/* As random_below(), but most often small, as a program has a few hot spots and a long tail. */
uint32_t random_skewed(struct generator *gen, size_t limit);

/* Writes a template of JSON, with " for each ' and a random number for each #. */
void write_template(struct generator *gen, struct tt_output *out, const char *template);

/* Writes a template that has no #, and then `number`. */
void write_numbered(struct tt_output *out, const char *template, uint64_t number);

/* The name of a made-up function. */
void write_function_name(struct tt_output *out, uint32_t function);

static inline void need_memory(bool allocated)
{
    if (!allocated) {
        warnx("out of memory");
        exit(1);
    }
}

void write_workerd(struct generator *gen, size_t requests);
void write_workerd_profile(struct generator *gen, size_t requests);
void write_chrome_perfetto(struct generator *gen, size_t frames);
void write_chrome_json(struct generator *gen, size_t frames);
void write_many_nodes(struct generator *gen, size_t nodes);
void write_many_samples(struct generator *gen, size_t samples);
void write_server_profile(struct generator *gen, size_t samples);
void write_heap_snapshot(struct generator *gen, size_t users);
void write_pprof(struct generator *gen, size_t samples);
void write_names(struct generator *gen, size_t count);
void write_tracks(struct generator *gen, size_t count);
void write_sequences(struct generator *gen, size_t count);
void write_open_async(struct generator *gen, size_t count);
void write_deep_slices(struct generator *gen, size_t depth);
void write_deep_samples(struct generator *gen, size_t depth);

#endif
