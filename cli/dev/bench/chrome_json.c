/* The page as Chrome's JSON: an event a line, all threads in order of time, and keys in order of
 * the alphabet, so that `args` comes before `name`. */
#include "base/sort.h"
#include "dev/bench/web_page.h"

static char phase_of(const struct track_event *event)
{
    if (event->profile)
        return 'P';
    if (event->track)
        return event->type == BEGIN ? 'b' : 'e';
    return event->type == BEGIN ? 'X' : 'I';
}

static void write_args(struct generator *gen, const struct track_event *event, bool is_flow)
{
    struct tt_output *out = &gen->out;
    tt_write_text(out, ",\n{\"args\":");
    if (event->profile)
        tt_write_format(out, "{\"data\":%s}", event->profile);
    else
        write_template(gen, out, event->args && !is_flow ? event->args : "{}");
}

static void write_text_member(struct tt_output *out, const char *key, struct tt_str value)
{
    tt_write_text(out, ",\"");
    tt_write_text(out, key);
    tt_write_text(out, "\":\"");
    tt_write(out, value);
    tt_write_char(out, '"');
}

static void write_record(struct generator *gen, const struct page_event *record, char phase)
{
    const struct track_event *event = &record->event;
    struct tt_output *out = &gen->out;
    bool is_flow = phase == 's' || phase == 'f';
    uint64_t ts = (uint64_t)event->ts / 1000, dur = (uint64_t)record->dur / 1000;
    write_args(gen, event, is_flow);
    if (phase == 'f')
        write_template(gen, out, ",'bp':'e'");
    write_text_member(out, "cat", tt_str_of(is_flow ? "toplevel.flow" : event->categories));
    if (phase == 'X')
        write_numbered(out, ",'dur':", dur);
    if (is_flow)
        write_numbered(out, ",'id':", event->flow | event->ended_flow);
    if (phase == 'P')
        write_template(gen, out, ",'id':'0x1'");
    if (event->track)
        tt_write_format(out, ",\"id2\":{\"local\":\"0x%x\"}", (unsigned)event->track);
    write_text_member(out, "name", tt_str_of(is_flow ? "SequenceManager PostTask" : event->name));
    write_text_member(out, "ph", (struct tt_str){&phase, 1});
    write_numbered(out, ",'pid':", page_threads[record->thread].pid);
    if (phase == 'I')
        write_template(gen, out, ",'s':'t'");
    if (phase == 'X')
        write_numbered(out, ",'tdur':", dur);
    write_numbered(out, ",'tid':", page_threads[record->thread].tid);
    write_numbered(out, ",'ts':", ts);
    if (!is_flow && !event->track)
        write_numbered(out, ",'tts':", ts - PAGE_START_US);
    tt_write_char(out, '}');
    gen->slices += phase == 'X' || phase == 'b';
    gen->instants += phase == 'I';
}

static void write_batch(void *gen, struct page_event *events, size_t count)
{
    need_memory(tt_sort_by_key(events, count, sizeof *events));
    for (const struct page_event *record = events; record < events + count; record++) {
        if (record->event.type != END || record->event.track)
            write_record(gen, record, phase_of(&record->event));
        if (record->event.flow || record->event.ended_flow)
            write_record(gen, record, record->event.flow ? 's' : 'f');
    }
}

void write_chrome_json(struct generator *gen, size_t frames)
{
    for (size_t i = 0; i < PAGE_THREADS; i++)
        tt_write_format(&gen->out,
                        "%s\n{\"args\":{\"name\":\"%s\"},\"cat\":\"__metadata\",\"name\":"
                        "\"thread_name\",\"ph\":\"M\",\"pid\":%u,\"tid\":%u,\"ts\":0}",
                        i ? "," : "{\"traceEvents\":[", page_threads[i].name, page_threads[i].pid,
                        page_threads[i].tid);
    play_page(gen, frames, write_batch, gen);
    write_template(gen, &gen->out, "],\n'metadata':{'clock-domain':'LINUX_CLOCK_MONOTONIC'}}\n");
}
