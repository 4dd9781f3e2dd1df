/* What the files that Node writes by itself say of the process that wrote them. The functions that
 * look into a file report no fault, since reading it as a trace will. */
#ifndef TT_LOAD_PROCESS_FILES_H
#define TT_LOAD_PROCESS_FILES_H

#include "model/trace.h"

enum tt_process_file { TT_OTHER_FILE, TT_CPU_FILE, TT_HEAP_FILE, TT_EVENTS_FILE, TT_TICKS_FILE };

/* What a file's name says. Its text is borrowed from the path. */
struct tt_writer {
    enum tt_process_file sort;
    struct tt_str id; /* of the process; in a container, every run may have the same */
    bool starts_process;
};

struct tt_writer tt_writer_of(const char *path);

/* Where the kernel put its own library in the process that wrote a tick log, which tells apart two
 * processes with one id. 0 if the log does not say. */
uint64_t tt_tick_log_address(const char *path, const struct tt_limits *limits);

/* When a process ran. */
struct tt_lifetime {
    struct tt_interval interval; /* on its machine's monotonic clock */
    int64_t clock_start;         /* the date of that clock's zero, to within a second or two */
};

/* For a TT_CPU_FILE. False if the file does not say. */
bool tt_lifetime_of(const char *path, const struct tt_limits *limits, struct tt_lifetime *lifetime);

/* Whether the two ran at the same time on one machine. */
bool tt_lifetimes_overlap(struct tt_lifetime a, struct tt_lifetime b);

#endif
