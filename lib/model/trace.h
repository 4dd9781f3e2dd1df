/* The event model: what every reader fills, through the builder, and every analysis reads.
 *
 * Times are int64 nanoseconds on the trace's own clock. Records refer to each other by their index
 * in the trace's tables, and to text by string id. Index 0 of every table is a blank record that
 * means "none", so following an id needs no check. When memory runs out, the functions here return
 * 0 and set `out_of_memory`; the caller may carry on and check that once, at the end. */
#ifndef TT_MODEL_TRACE_H
#define TT_MODEL_TRACE_H

#include "base/limits.h"
#include "base/number.h"
#include "base/string_pool.h"
#include "model/warning.h"

enum tt_frame_type {
    TT_FRAME_EVENT,    /* names slices, instants and counters */
    TT_FRAME_FUNCTION, /* names sampled code */
    TT_FRAME_WASM,     /* a function that the profile marks as WebAssembly */
    TT_FRAME_GROUP,    /* names a row that stands for many frames, such as a file or a thread */
};

/* What sort of work a frame is. lib/runtime decides. */
enum tt_kind {
    TT_KIND_OTHER,
    TT_KIND_CODE, /* the user's own */
    TT_KIND_DEPENDENCY,
    TT_KIND_RUNTIME, /* the engine, and its built-in modules */
    TT_KIND_NATIVE,
    TT_KIND_WASM,
    TT_KIND_BOUNDARY, /* wrappers between JavaScript and Wasm */
    TT_KIND_GC,
    TT_KIND_COMPILE,
    TT_KIND_LAYOUT,
    TT_KIND_PAINT,
    TT_KIND_IDLE,
    TT_KINDS
};

/* What lib/runtime knows of a frame, so that no analysis has to test for a name. */
enum tt_trait {
    TT_TRAIT_INNER = 1 << 0,       /* an engine's inner slice, which folds into its parent */
    TT_TRAIT_NO_SCRIPT = 1 << 1,   /* a slice directly in which no JavaScript runs */
    TT_TRAIT_FRESH_STACK = 1 << 2, /* a slice that starts with an empty JavaScript stack */
    TT_TRAIT_PSEUDO = 1 << 3,      /* a sampled state, not code: (program), (idle) and the like */
    TT_TRAIT_TASK = 1 << 4,        /* one turn of an event loop */
    TT_TRAIT_GC_PAUSE = 1 << 5,
    TT_TRAIT_USER_TIMING = 1 << 6,
    TT_TRAIT_KEEPS_FLOWS = 1 << 7, /* the pairing policy needs the flows of such slices */
};

/* What is read of a frame's events, though the command does not need it of all events. */
enum tt_keep {
    TT_KEEP_ARGS = 1 << 0,
    TT_KEEP_FLOWS = 1 << 1,
    TT_KEEP_CPU_READING = 1 << 2,
    TT_KEEP_PROFILE = 1 << 3,     /* even as instants, they hold parts of a V8 profile */
    TT_KEEP_NO_INSTANTS = 1 << 4, /* less than usual: on an async track, they may be left out */
    TT_KEEP_NO_TRACK = 1 << 5,    /* and so may all of an async track that has their name */
};

/* How the name of an event starts if the file gives only an id for it. */
#define TT_LOST_NAME "(unnamed #"

/* The categories of sampled machine code, whose `url` is a binary. */
#define TT_CATEGORY_NATIVE "native"
#define TT_CATEGORY_KERNEL "kernel"

/* What a function without a name is shown as. */
#define TT_ANONYMOUS "(anonymous)"

/* What an event or a function is called. Ids stand for strings; lines and columns count from 1. */
struct tt_frame {
    uint32_t name, category, url;
    uint32_t line, column;
    uint8_t type;    /* enum tt_frame_type */
    uint8_t kind;    /* enum tt_kind */
    uint8_t traits;  /* enum tt_trait */
    uint8_t keeps;   /* enum tt_keep */
    uint32_t symbol; /* its recorded name, if that was mangled or TT_ANONYMOUS and is replaced */
    uint32_t module; /* of a Wasm function whose `url` a source map has replaced, or 0 */
};

enum tt_event_type {
    TT_SLICE,
    TT_INSTANT,
    TT_COUNTER,
    TT_FLOW, /* a point of a flow that was recorded apart from any slice */
    /* The builder resolves these, so a finished trace has none. */
    TT_BEGIN,
    TT_END,
    TT_GAP, /* events were lost here, so nothing may pair across it */
};

struct tt_event {
    int64_t ts;
    union {
        int64_t dur;  /* of an unfinished slice: how long it counts for */
        double value; /* of a counter */
    };
    uint32_t frame;
    uint32_t detail;
    uint32_t depth;
    uint8_t type;    /* enum tt_event_type */
    bool unfinished; /* its end was never recorded */
    bool paired;     /* made from a begin, not recorded whole */
};

/* The parts of an event that only some commands ask for. */
struct tt_detail {
    uint32_t args, flows;    /* the first of each list */
    int64_t cpu_ts, cpu_dur; /* on the thread's CPU clock, or TT_NONE */
};

struct tt_flow {
    int64_t ts;
    uint64_t id;
    uint32_t next;
    bool terminates;
};

enum tt_arg_type {
    TT_ARG_NULL,
    TT_ARG_BOOL,
    TT_ARG_INTEGER,
    TT_ARG_UNSIGNED,
    TT_ARG_POINTER,
    TT_ARG_DOUBLE,
    TT_ARG_STRING,
    TT_ARG_OBJECT,
    TT_ARG_ARRAY,
};

enum { TT_ARG_ID_BITS = 28 };

struct tt_arg {
    uint32_t key; /* 0 in an array */
    unsigned next : TT_ARG_ID_BITS;
    unsigned type : 4; /* enum tt_arg_type */
    union {
        int64_t integer; /* a bool too */
        uint64_t bits;   /* an unsigned number or a pointer */
        double real;
        uint32_t string;
        uint32_t first; /* member of an object or an array */
    };
};

/* A call stack is its leaf and the stack above it, which has a lower id. */
struct tt_stack {
    uint32_t parent, frame;
};

struct tt_sample {
    int64_t ts;
    int64_t dur; /* or its weight, if the trace's weights have a unit */
    uint32_t stack;
    uint32_t count; /* 1, unless the profile has only sums */
};

/* The exact stack when an event started. */
struct tt_stack_hint {
    int64_t ts;
    uint32_t stack;
};

/* How many of a stack's samples were taken for another reason than that an interval had passed. */
struct tt_extra_samples {
    uint32_t stack, count;
};

/* How much CPU time a thread had used when it recorded an event. */
struct tt_cpu_reading {
    int64_t ts, cpu_ts;
    uint32_t thread;
};

/* How often a function was sampled on one of its lines. */
struct tt_line_hits {
    uint32_t frame, line; /* 0 if the line is not known */
    int64_t hits;
    uint32_t column; /* as recorded, or 0 */
};

/* Whose work an event is, and with it all that is nested in it. 0 where that is not known. */
struct tt_owner {
    uint32_t worker;  /* a string */
    uint32_t request; /* its index in the list of tt_find_requests(), from 1 */
};

/* A time in which JavaScript waited, under the stack that started the operation. */
struct tt_wait {
    struct tt_event event; /* a copy of the operation's slice, which is the leaf of the stack */
    uint32_t track, stack;
};

typedef TT_VECTOR(struct tt_event) tt_events;
typedef TT_VECTOR(struct tt_sample) tt_samples;

enum tt_track_type {
    TT_TRACK_ASYNC,  /* slices here may be waiting */
    TT_TRACK_THREAD, /* slices here are what a thread was doing */
    TT_TRACK_COUNTER,
};

struct tt_track {
    tt_events events; /* by time, a parent before its children; a child fits in its parent */
    int64_t end_ts;   /* when the recording that holds it ends */
    uint32_t name, parent;
    uint32_t process, thread;
    uint32_t worker;  /* a string: the Worker whose work its events are, if that is known */
    uint32_t run;     /* shared by files that continue each other; two runs may share a pid */
    uint8_t type;     /* enum tt_track_type */
    bool holds_spans; /* its slices are linked spans, whose children may be on other tracks */

    /* While it is built. See model/track.h. */
    uint8_t state; /* enum tt_track_state */
    bool may_overlap;
    uint32_t innermost;
};

/* The most events that a track keeps in the trace's arena. See model/track.h. */
enum { TT_SHORT_TRACK = 64 };

enum tt_span_kind { TT_SPAN_INTERNAL, TT_SPAN_SERVER, TT_SPAN_CLIENT };

/* A slice that names its parent, as in OpenTelemetry, or an instant that belongs to one. It may
 * overlap its siblings and outlive its parent. See tt_builder_add_span(). */
struct tt_linked_span {
    struct tt_event event;               /* its `depth` counts ancestors */
    uint64_t trace_id[2], id, parent_id; /* 0 if there is none */
    uint32_t parent;                     /* its index in the list, from 1 */
    uint32_t process, track;
    uint8_t kind; /* enum tt_span_kind */
    bool failed;
};

struct tt_thread {
    int64_t tid; /* or TT_NONE */
    uint32_t name, process, track;
    bool sampled_in_trace; /* its samples were recorded beside events, and merge with them */
    bool is_main;          /* runs a page's or a server's event loop; lib/runtime decides */
    bool has_given_name;   /* from a recording's manifest */
    bool is_implied;       /* by a profile on a track that belongs to no thread */
    tt_samples samples;    /* by time */
    TT_VECTOR(struct tt_stack_hint) hints; /* by time */

    bool runs_workers;
    /* Each sample is known to hold for just as long as it lasts, so no slice overrules it. */
    bool has_bounded_samples;
    int64_t monotonic_offset; /* from CLOCK_MONOTONIC to the trace's clock */

    /* Of a .cpuprofile, and 0 for other threads. The end is the start if it was not recorded. */
    int64_t profile_start, profile_end;
    uint32_t profile_path;   /* a string */
    uint32_t profile_worker; /* a string, if a manifest says whose it is */
    bool is_workerd_profile; /* workerd wrote it, so it has no samples while the Worker waits */
    TT_VECTOR(struct tt_extra_samples) extra_samples; /* of a workerd profile */
    /* While the trace is loaded: its samples that were given an earlier stack, as recorded. */
    tt_samples stackless_samples;
};

struct tt_process {
    int64_t pid; /* or TT_NONE */
    uint32_t name;
    bool is_launcher; /* a package manager or the like, which is left out by default */
    bool was_stopped; /* its recording ended before it did, as a manifest says */
};

struct tt_file {
    uint32_t path;
    const char *format, *encoding; /* static text; no encoding is NULL */
    int64_t bytes;                 /* once decoded */
};

/* A source map that came with the trace. Each member is a string. */
struct tt_saved_map {
    uint32_t script_url, url, text;
};

/* A script that is stored in a recording, with the paths of its text and its map. Each member is a
 * string, and either path may be 0. */
struct tt_stored_source {
    uint32_t url, path, map;
};

/* The source at a sampled function's URL, as far as the search for symbols came across it. The
 * first three members are strings. */
struct tt_known_source {
    uint32_t url;
    uint32_t text;  /* from the trace or from a source map, or 0 */
    uint32_t path;  /* of a file that --symbols offers and that may be it, or 0 */
    bool is_mapped; /* a source map gave functions this URL */
};

/* From `start` up to, but not including, `end`. */
struct tt_interval {
    int64_t start, end;
};

/* A fact about the recording, such as the categories it asked for. */
struct tt_setting {
    uint32_t name, value;
};

#define TT_SETTING_CATEGORIES "categories"
#define TT_SETTING_CPU_THROTTLING "cpuThrottling"
#define TT_SETTING_METRIC "metric"
#define TT_SETTING_HEAP "heap " /* starts the names of a heap snapshot's figures */
#define TT_UNIT_SAMPLES "samples"

enum { TT_MILLION = 1000000 };

/* What the samples of a trace weigh. Zero is time on a clock. */
struct tt_weights {
    uint32_t unit;      /* a string; 0 for nanoseconds */
    uint32_t metric;    /* a string: the one that was asked for by name, if the files have it */
    bool are_untimed;   /* each sample is laid after the last, so `ts` means nothing */
    bool in_millionths; /* of the unit, since some weight is not whole */
};

struct tt_trace {
    int64_t start, end; /* of all events and samples, or TT_NONE if there are none */
    TT_VECTOR(struct tt_process) processes;
    TT_VECTOR(struct tt_thread) threads;
    TT_VECTOR(struct tt_track) tracks;
    TT_VECTOR(struct tt_frame) frames;
    TT_VECTOR(struct tt_stack) stacks;
    TT_VECTOR(struct tt_detail) details;
    TT_VECTOR(struct tt_flow) flows;
    TT_VECTOR(struct tt_arg) args;

    /* Plain lists, with no blank record. */
    TT_VECTOR(struct tt_line_hits) line_hits;
    TT_VECTOR(struct tt_cpu_reading) cpu_readings; /* as read */
    TT_VECTOR(struct tt_file) files;
    TT_VECTOR(struct tt_linked_span) spans; /* by depth, then by time */
    TT_VECTOR(struct tt_setting) settings;
    TT_VECTOR(struct tt_saved_map) saved_maps;
    TT_VECTOR(struct tt_stored_source) stored_sources;
    TT_VECTOR(struct tt_known_source) known_sources;
    TT_VECTOR(struct tt_interval) warmups; /* in order and apart; left out by default */
    TT_VECTOR(struct tt_wait) waits;
    TT_VECTOR(struct tt_owner) owners; /* by detail, as far as any has one */

    struct tt_limits limits;
    int64_t events_read, symbol_bytes_read; /* for their limits; samples count as events */
    struct tt_weights weights;
    uint32_t project_root; /* a string: the directory that locations are shown from, or 0 */
    struct tt_pool strings;
    struct tt_index frame_index;
    struct tt_arena short_tracks;
    struct tt_spare_events *spare_events[TT_SHORT_TRACK + 1]; /* in that arena, by capacity */
    struct tt_warnings warnings;
    bool out_of_memory;
};

/* NULL when memory runs out. */
struct tt_trace *tt_trace_new(void);
void tt_trace_free(struct tt_trace *trace);

/* Passes on whether an allocation succeeded, and remembers if it did not. */
static inline bool tt_trace_allocated(struct tt_trace *trace, bool succeeded)
{
    trace->out_of_memory |= !succeeded;
    return succeeded;
}

/* For a limit that the trace passes as a whole. Returns false. */
bool tt_trace_fail_limit(const struct tt_trace *trace, enum tt_limit_kind which,
                         struct tt_error *err);

/* Appends a record to one of the trace's tables, and yields its id. */
#define TT_TRACE_ADD(trace, table, ...)                                           \
    (tt_trace_allocated((trace), (trace)->table.count < UINT32_MAX &&             \
                                     TT_PUSH_AMPLY(&(trace)->table, __VA_ARGS__)) \
         ? (uint32_t)(trace)->table.count - 1                                     \
         : 0)

uint32_t tt_trace_intern(struct tt_trace *trace, struct tt_str text);

/* For a name that is made of others: a long one must not be copied whole into many. */
#define TT_NAME_PART "%.1000s"
TT_PRINTF(2) uint32_t tt_trace_intern_format(struct tt_trace *trace, const char *format, ...);

static inline struct tt_str tt_trace_text(const struct tt_trace *trace, uint32_t string)
{
    return tt_pool_get(&trace->strings, string);
}

/* The id of the frame like `frame`, added if it is new. Its kind and traits do not count. */
uint32_t tt_trace_frame(struct tt_trace *trace, struct tt_frame frame);

/* For the events with `detail`, unless that is 0. */
void tt_trace_set_owner(struct tt_trace *trace, uint32_t detail, struct tt_owner owner);

static inline struct tt_owner tt_owner_of(const struct tt_trace *trace,
                                          const struct tt_event *event)
{
    return event->detail < trace->owners.count ? trace->owners.items[event->detail]
                                               : (struct tt_owner){0};
}

/* Records a fact about the recording, unless the same one is there already. */
void tt_trace_set(struct tt_trace *trace, struct tt_str name, struct tt_str value);

/* Names as users see them. A frame is "(anonymous)" or "(unnamed)" if it has none; a track or
 * thread is then empty. */
struct tt_str tt_frame_name(const struct tt_trace *trace, uint32_t frame);
struct tt_str tt_track_name(const struct tt_trace *trace, const struct tt_track *track);

/* V8 shows the code of a script itself as a function without a name, at its very start. */
static inline bool tt_is_top_level(const struct tt_frame *frame)
{
    return !frame->name && frame->line == 1 && frame->column == 1;
}

static inline bool tt_frame_is_wasm(const struct tt_frame *frame)
{
    return frame->kind == TT_KIND_WASM || frame->kind == TT_KIND_BOUNDARY;
}

/* The script or Wasm module that a function is part of. */
static inline uint32_t tt_frame_script(const struct tt_frame *frame)
{
    return frame->module ? frame->module : frame->url;
}

/* Whether a frame's line and column mean anything to a reader. In Wasm without a source map they
 * are 1 and a byte offset. */
static inline bool tt_frame_has_source_line(const struct tt_frame *frame)
{
    return frame->line && (frame->module || !tt_frame_is_wasm(frame));
}

/* Whether samples say when they were taken and how long they lasted, so that pauses can be seen. */
static inline bool tt_trace_has_clock(const struct tt_trace *trace)
{
    return !trace->weights.unit && !trace->weights.are_untimed &&
           !trace->warnings.of[TT_WARN_HIT_COUNTS_ONLY].count;
}

static inline int64_t tt_event_end(const struct tt_event *event)
{
    return event->type == TT_SLICE ? tt_add(event->ts, event->dur) : event->ts;
}

/* If they have no time in common, the result does not end after its start. */
static inline struct tt_interval tt_interval_intersection(struct tt_interval a,
                                                          struct tt_interval b)
{
    return (struct tt_interval){TT_MAX(a.start, b.start), TT_MIN(a.end, b.end)};
}

static inline struct tt_interval tt_event_interval(const struct tt_event *event)
{
    return (struct tt_interval){event->ts, tt_event_end(event)};
}

static inline struct tt_interval tt_sample_interval(const struct tt_sample *sample)
{
    return (struct tt_interval){sample->ts, tt_add(sample->ts, sample->dur)};
}

#endif
