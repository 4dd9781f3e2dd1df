/* The page as Chrome's Perfetto trace: long runs of one sequence, whose state is often cleared. */
#include "base/hash.h"
#include "dev/bench/web_page.h"

/* Chrome's ids take all 64 bits. 0 stays 0. */
static uint64_t scramble(uint64_t id)
{
    return tt_scramble(id);
}

static void write_batch(void *context, struct page_event *events, size_t count)
{
    struct sequence *sequences = context;
    for (size_t i = 0; i < count; i++) {
        struct sequence *seq = &sequences[events[i].thread];
        struct track_event event = events[i].event;
        if (i == 0 || events[i].thread != events[i - 1].thread)
            sequence_start(seq, event.ts);
        event.track = scramble(event.track << 32);
        event.flow = scramble(event.flow);
        event.ended_flow = scramble(event.ended_flow);
        if (event.type == END)
            event.name = NULL;
        else if (event.track)
            sequence_track(seq, event.track, 0, event.name);
        sequence_event(seq, &event);
    }
}

void write_chrome_perfetto(struct generator *gen, size_t frames)
{
    struct sequence sequences[PAGE_THREADS];
    for (size_t i = 0; i < PAGE_THREADS; i++) {
        const struct page_thread *thread = &page_threads[i];
        sequences[i] = (struct sequence){gen, thread->pid, thread->tid, thread->name, true};
    }
    play_page(gen, frames, write_batch, sequences);
    for (size_t i = 0; i < PAGE_THREADS; i++)
        sequence_release(&sequences[i]);
}
