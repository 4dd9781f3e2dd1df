/* workerd under load. Requests take turns on one thread, each with a context and a track for every
 * wait, and leave their slices open on the thread's track while the others run. */
#include <inttypes.h>
#include <stdio.h>

#include "dev/bench/packet_writer.h"
#include "runtime/workerd/workerd.h"

enum { IN_FLIGHT = 8, SAMPLE_INTERVAL_US = 100 };
#define START_NS INT64_C(1973460965223)

enum slot { THREAD, CONNECTION, CONTEXT, FETCH, TIMER, AWAIT_JS, AWAIT_IO, SLOTS };

enum step_flag {
    OPENS_FLOW = 1, /* the one that the next step with ENDS_FLOW ends */
    ENDS_FLOW = 2,
    OF_REQUEST = 4, /* the flow is the request's own */
    FIRST_ON_TRACK = 8,
    DYNAMIC = 16, /* its name is not interned */
    THEN_WAITS = 32,
};

struct step {
    enum event_type type;
    enum slot slot;
    unsigned flags;
    const char *name, *args;
};

/* clang-format off */
#define SLICE(slot, ...) {BEGIN, slot, __VA_ARGS__}, {END, slot}
#define RESOURCE(slot, name)                                              \
    {INSTANT, FETCH, OPENS_FLOW, "create"},                                \
    {BEGIN, slot, FIRST_ON_TRACK | DYNAMIC | ENDS_FLOW, name,             \
     "{'kind':'kj_to_js','id':1#,'trigger':1#,'exec':1#}"}
#define TURN {BEGIN, CONTEXT, 0, "turn", "{'cause':1#}"}, SLICE(CONTEXT, 0, "lock")
#define RESUME(slot)                                                      \
    {END, slot, OPENS_FLOW, NULL, "{'outcome':'ok'}"},                    \
    TURN,                                                                  \
    {BEGIN, slot, ENDS_FLOW, "run"},                                      \
    {BEGIN, THREAD, 0, "RunMicrotasks"}
#define SUSPEND(slot) {END, THREAD, 0, NULL, "{'microtask_count':#}"}, {END, slot}
/* clang-format on */

static const struct step script[] = {
    {BEGIN, CONNECTION, 0, TT_WORKERD_CONNECTION},
    {BEGIN, THREAD, 0, "worker_start_request()"},
    {BEGIN, THREAD, 0, "WorkerEntrypoint::construct()"},
    {BEGIN, THREAD, 0, "WorkerEntrypoint::init()"},
    SLICE(THREAD, 0, "WorkerEntrypoint::init() create new IoContext"),
    {END},
    {END},
    {END},
    {BEGIN, THREAD, OPENS_FLOW | OF_REQUEST, TT_WORKERD_REQUEST,
     "{'url':'http://127.0.0.1:18790/products?id=#'}"},
    {BEGIN, CONTEXT, FIRST_ON_TRACK, "turn", "{'cause':1#}"},
    SLICE(CONTEXT, 0, "lock"),
    {BEGIN, FETCH, FIRST_ON_TRACK | DYNAMIC, "fetch", "{'kind':'request','id':1#,'trigger':0}"},
    {BEGIN, THREAD, OPENS_FLOW | OF_REQUEST, TT_WORKERD_REQUEST " run"},
    {BEGIN, THREAD, 0, "ServiceWorkerGlobalScope::request()"},
    {BEGIN, FETCH, 0, "run"},
    RESOURCE(TIMER, "setTimeout"),
    {INSTANT, TIMER, DYNAMIC, "delayMs", "{'value':'20'}"},
    RESOURCE(AWAIT_JS, "awaitJs"),
    {END, FETCH},
    {END},
    {END},
    {END, CONTEXT, THEN_WAITS},

    RESUME(TIMER),
    RESOURCE(AWAIT_IO, "awaitIo"),
    {INSTANT, FETCH, DYNAMIC, "url.full", "{'value':'http://inventory/stock?id=#'}"},
    {INSTANT, FETCH, DYNAMIC, "http.request.method", "{'value':'GET'}"},
    SUSPEND(TIMER),
    {END, CONTEXT, THEN_WAITS},

    RESUME(AWAIT_IO),
    {INSTANT, FETCH, DYNAMIC, "http.response.status_code", "{'value':'200'}"},
    {INSTANT, FETCH, DYNAMIC, "http.response.body.size", "{'value':'#'}"},
    SLICE(THREAD, 0, "WorkerEntrypoint::ResponseSentTracker::send()", "{'statusCode':200}"),
    SUSPEND(AWAIT_IO),
    {END, CONTEXT, THEN_WAITS},

    {END, AWAIT_JS, OPENS_FLOW, NULL, "{'outcome':'ok'}"},
    TURN,
    SLICE(AWAIT_JS, ENDS_FLOW, "run"),
    {END, CONTEXT},
    {END, FETCH, 0, NULL, "{'outcome':'ok'}"},
    {INSTANT, CONTEXT, 0, "stats",
     "{'created':4,'leaked':0,'dropped':0,'unknown':0,'unbalanced':0,'ambiguous':0,'foreign':0}"},
    SLICE(THREAD, ENDS_FLOW | OF_REQUEST, TT_WORKERD_REQUEST " finish proxying"),
    {END},
    {END, CONNECTION, THEN_WAITS},
};

struct request {
    size_t number, next_step;
    uint64_t tracks[SLOTS];
    uint64_t own_flow, open_flow;
};

static const char *category_of(const struct step *step)
{
    if (step->slot > CONNECTION)
        return "workerd.async";
    return step->name && strcmp(step->name, "RunMicrotasks") == 0 ? "v8.execute" : "workerd";
}

static void add_track(struct sequence *seq, struct request *request, const struct step *step)
{
    uint64_t track = request->tracks[step->slot] = random_bits(seq->gen);
    char context[40];
    snprintf(context, sizeof context, "storefront ctx %zu", request->number);
    if (step->slot == CONTEXT)
        sequence_track(seq, track, 0, context);
    else
        sequence_track(seq, track, request->tracks[CONTEXT], step->name);
}

static void run_step(struct sequence *seq, struct request *request, const struct step *step,
                     int64_t ts)
{
    if (step->flags & FIRST_ON_TRACK)
        add_track(seq, request, step);
    if (step->flags & OPENS_FLOW)
        request->open_flow = random_bits(seq->gen);
    uint64_t flow = step->flags & OF_REQUEST ? request->own_flow : request->open_flow;
    sequence_event(seq, &(struct track_event){
                            ts,
                            step->type,
                            category_of(step),
                            step->name,
                            step->args,
                            .track = request->tracks[step->slot],
                            .flow = step->flags & OPENS_FLOW ? flow : 0,
                            .ended_flow = step->flags & ENDS_FLOW ? flow : 0,
                            .names_inline = step->flags & DYNAMIC,
                            .is_absolute = step->slot == CONTEXT,
                        });
}

/* Also appends to `samples` the times, in microseconds, at which a profile would sample the turns.
 */
static void serve(struct generator *gen, size_t requests, tt_integers *samples)
{
    struct sequence seq = {gen, 957, 957, "workerd"};
    struct request in_flight[IN_FLIGHT] = {0};
    int64_t now = START_NS;
    sequence_start(&seq, now);
    for (size_t i = 0; i < IN_FLIGHT; i++) { /* these ids are addresses, and are used again */
        in_flight[i].tracks[CONNECTION] = random_bits(gen);
        in_flight[i].own_flow = random_bits(gen);
    }
    for (size_t begun = 0, ended = 0; ended < requests;) {
        struct request *request = &in_flight[random_below(gen, IN_FLIGHT)];
        if (!request->next_step && begun == requests)
            continue;
        if (!request->next_step)
            request->number = ++begun;
        const struct step *step;
        bool is_running = false;
        do {
            step = &script[request->next_step++];
            int64_t before = now / 1000 / SAMPLE_INTERVAL_US;
            now += 200 + random_skewed(gen, 400000);
            for (; samples && is_running && before < now / 1000 / SAMPLE_INTERVAL_US; before++)
                need_memory(TT_PUSH(samples, (before + 1) * SAMPLE_INTERVAL_US));
            is_running ^=
                step->slot == CONTEXT && step->type == END; /* of a lock, or of its turn */
            run_step(&seq, request, step, now);
        } while (!(step->flags & THEN_WAITS));
        request->next_step %= TT_COUNT(script);
        ended += !request->next_step;
    }
    sequence_release(&seq);
}

void write_workerd(struct generator *gen, size_t requests)
{
    serve(gen, requests, NULL);
}

/* As workerd writes them: each node before its last child, and ticks even where there are none. */
static void write_nodes(struct tt_output *out, int functions)
{
    tt_write_text(out, "{\"nodes\":[");
    for (int id = 1; id <= functions + 1; id++) {
        tt_write_format(out, "%s{\"id\":%d,\"callFrame\":{\"functionName\":\"", id > 1 ? "," : "",
                        id);
        if (id > 1)
            write_function_name(out, (uint32_t)id);
        tt_write_format(
            out, "%s\",\"url\":\"index.js\",\"lineNumber\":%d},\"hitCount\":0,\"children\":[",
            id > 1 ? "" : "(root)", id);
        if (id <= functions)
            tt_write_integer(out, id + 1);
        tt_write_text(out, "],\"positionTicks\":[]}");
    }
}

/* The CPU profile of the run that write_workerd() traces, given the same count and seed. */
void write_workerd_profile(struct generator *gen, size_t requests)
{
    enum { FUNCTIONS = 12 };
    struct generator traced = {.out.descriptor = TT_TO_MEMORY, .random = gen->random};
    tt_integers times = {0};
    serve(&traced, requests, &times);
    tt_output_release(&traced.out);
    int64_t start = times.count ? times.items[0] : 0, end = times.count ? TT_LAST(&times) : 0;
    write_nodes(&gen->out, FUNCTIONS);
    tt_write_format(&gen->out, "],\"startTime\":%" PRId64 ",\"endTime\":%" PRId64 ",\"samples\":[",
                    start, end);
    for (size_t i = 0; i < times.count; i++)
        tt_write_format(&gen->out, "%s%d", i ? "," : "",
                        FUNCTIONS + 1 - (int)random_skewed(gen, FUNCTIONS));
    tt_write_text(&gen->out, "],\"timeDeltas\":[");
    for (size_t i = 0; i < times.count; i++)
        tt_write_format(&gen->out, "%s%" PRId64, i ? "," : "",
                        times.items[i] - (i ? times.items[i - 1] : start));
    tt_write_text(&gen->out, "]}");
    gen->samples = times.count;
    free(times.items);
}
