/* What Chrome does to keep a busy page on the screen, before it is written in either format. */
#ifndef CLI_DEV_BENCH_WEB_PAGE_H
#define CLI_DEV_BENCH_WEB_PAGE_H

#include "dev/bench/packet_writer.h"

enum { PAGE_THREADS = 8, PAGE_START_US = 2000000000 };

struct page_thread {
    uint32_t pid, tid;
    const char *name;
};

extern const struct page_thread page_threads[PAGE_THREADS];

/* In `event`, a track is a small number, the same for the begin and the end of an async slice. */
struct page_event {
    struct track_event event;
    int64_t dur; /* of a begin */
    uint32_t thread;
};

typedef void page_writer(void *context, struct page_event *events, size_t count);

/* Hands `write` half a second of events at a time, thread after thread, each in order of time. */
void play_page(struct generator *gen, size_t frames, page_writer *write, void *context);

#endif
