/* Perfetto traces that have very many of one thing, to show what grows faster than it should. */
#include <stdio.h>

#include "dev/bench/packet_writer.h"

static struct sequence start(struct generator *gen, size_t tid)
{
    struct sequence seq = {gen, 1, (uint32_t)tid, "worker"};
    sequence_start(&seq, (int64_t)tid * 1000);
    return seq;
}

static void add(struct sequence *seq, struct track_event event)
{
    event.ts = seq->now + 1000 + random_below(seq->gen, 100000);
    sequence_event(seq, &event);
}

static void begin(struct sequence *seq, uint64_t track, size_t name_number)
{
    char name[32];
    snprintf(name, sizeof name, "step %zu", name_number);
    add(seq, (struct track_event){0, BEGIN, "app", name, .track = track});
}

static void end(struct sequence *seq, uint64_t track)
{
    add(seq, (struct track_event){0, END, .track = track});
}

/* A slice with another in it. */
static void work(struct sequence *seq, uint64_t track, size_t name_number)
{
    begin(seq, track, 0);
    begin(seq, track, name_number);
    end(seq, track);
    end(seq, track);
}

void write_names(struct generator *gen, size_t count)
{
    struct sequence seq = start(gen, 1);
    for (size_t name = 1; name <= count; name++)
        work(&seq, 0, name);
    sequence_release(&seq);
}

void write_tracks(struct generator *gen, size_t count)
{
    struct sequence seq = start(gen, 1);
    for (size_t track = 1; track <= count; track++) {
        char name[32];
        snprintf(name, sizeof name, "job %zu", track);
        sequence_track(&seq, track, 0, name);
        work(&seq, track, track % 100);
    }
    sequence_release(&seq);
}

/* Each is a thread. */
void write_sequences(struct generator *gen, size_t count)
{
    for (size_t tid = 1; tid <= count; tid++) {
        struct sequence seq = start(gen, tid);
        work(&seq, 0, tid % 100);
        sequence_release(&seq);
    }
}

/* All begin before the first one ends. */
void write_open_async(struct generator *gen, size_t count)
{
    struct sequence seq = start(gen, 1);
    for (size_t track = 1; track <= count; track++) {
        sequence_track(&seq, track, 0, "wait");
        begin(&seq, track, track % 100);
    }
    for (size_t track = 1; track <= count; track++)
        end(&seq, track);
    sequence_release(&seq);
}

void write_deep_slices(struct generator *gen, size_t depth)
{
    struct sequence seq = start(gen, 1);
    for (size_t i = 0; i < depth; i++)
        begin(&seq, 0, i % 100);
    for (size_t i = 0; i < depth; i++)
        end(&seq, 0);
    sequence_release(&seq);
}
