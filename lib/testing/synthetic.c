#include "testing/synthetic.h"

#define TEXT(literal)                  \
    {                                  \
        (literal), sizeof(literal) - 1 \
    }

struct tt_str tt_synthetic_text(size_t place)
{
    static const struct tt_str texts[TT_SYNTHETIC_TEXTS] = {
        TEXT("a"),
        TEXT("b"),
        TEXT("parse"),
        TEXT("render"),
        TEXT("fifteen letters"),
        TEXT("sixteen letters."),
        TEXT("net::Socket::Read(int)"),
        TEXT("a name that is longer than the sixty-four bytes which a scan takes at once"),
        TEXT("say \"hi\", twice"),
        TEXT("it's \\"),
        TEXT("\\\"}]},{\"ph\":\"X\""),
        TEXT("line\nbreak\r\n"),
        TEXT("\ttab\x01\x7F"),
        TEXT("\x1B[2J\xC2\x9B\xC2\x85"),
        TEXT("nul\0byte"),
        TEXT("\xFF\xC0\xAF cut \xE2\x82"),
        TEXT("surrogate \xED\xA0\x80"),
        TEXT("\xEF\xBF\xBE\xEF\xBF\xBF\xEF\xBB\xBF"),
        TEXT("\xE4\xBB\xB7\xF0\x9F\x9B\x92\xE2\x80\xA8"),
        TEXT("]]><![CDATA["),
        TEXT("</title><script>&amp;&#0;"),
        TEXT("<!-- -- ?>"),
        TEXT("=1+1"),
        TEXT("+cmd|' /C x'!A0"),
        TEXT("-2+3"),
        TEXT("@SUM(A1)"),
        TEXT("null"),
        TEXT("key: [value] # remark"),
        TEXT("*alias &anchor !tag %s%n"),
        TEXT("---"),
        TEXT(" | `pipe` ; "),
        TEXT("/(/"),
    };
    return texts[place];
}

struct actor {
    int64_t ts, cpu_ts;
    struct tt_synthetic_mark *open[8], *last;
    uint32_t depth;
};

static size_t pick_text(uint64_t *seed)
{
    uint64_t bits = tt_test_random(seed);
    return bits / 4 % (bits % 4 ? TT_SYNTHETIC_PLAIN_TEXTS : TT_SYNTHETIC_TEXTS);
}

/* Marks share a time wherever a list of whole slices would still say how they nest. */
static bool may_tie(const struct actor *actor, enum tt_event_type type)
{
    const struct tt_synthetic_mark *last = actor->last;
    if (!last || type == TT_INSTANT || last->type == TT_INSTANT)
        return false;
    return type == TT_BEGIN ||
           (last->type == TT_END && last->ts - last->dur != actor->open[actor->depth - 1]->ts);
}

static void end_slice(struct actor *actor, struct tt_synthetic_mark *end)
{
    struct tt_synthetic_mark *begin = actor->open[--actor->depth];
    begin->dur = end->dur = end->ts - begin->ts;
    begin->cpu_dur = end->cpu_ts - begin->cpu_ts;
    begin->self += begin->dur;
    if (actor->depth)
        actor->open[actor->depth - 1]->self -= begin->dur;
    end->name = begin->name;
    end->category = begin->category;
    end->has_args = false;
}

static void add_mark(struct tt_synthetic *synthetic, struct actor *actors, size_t thread,
                     enum tt_event_type type)
{
    struct actor *actor = &actors[thread];
    uint64_t *seed = &synthetic->seed, bits = tt_test_random(seed);
    if (bits % 5 || !may_tie(actor, type)) {
        /* Steps of every size, for numbers of every length. */
        int64_t step = synthetic->tick * (int64_t)(1 + (bits >> 40 >> (bits >> 8) % 24));
        actor->ts += step;
        actor->cpu_ts += step / 2000 * 1000;
    }
    struct tt_synthetic_mark *mark = &synthetic->marks[synthetic->count++];
    *mark =
        (struct tt_synthetic_mark){type, thread, actor->ts, actor->cpu_ts, .depth = actor->depth};
    mark->name = pick_text(seed);
    mark->text = pick_text(seed);
    mark->category = tt_test_random(seed) % 8 ? 0 : pick_text(seed);
    bits = tt_test_random(seed);
    mark->has_args = bits % 3 == 0;
    mark->number = (int64_t)(bits >> (1 + bits % 63)) * (bits & 64 ? -1 : 1);
    if (type == TT_BEGIN)
        actor->open[actor->depth++] = mark;
    else if (type == TT_END)
        end_slice(actor, mark);
    actor->last = mark;
}

void tt_synthetic_init(struct tt_synthetic *synthetic, uint64_t seed)
{
    /* Since boot, of a process, and since 1970, which no double holds to the nanosecond. */
    static const int64_t starts[] = {1624768765000, 1000, 1798167174932657000};
    struct actor actors[TT_SYNTHETIC_THREADS] = {0};
    *synthetic = (struct tt_synthetic){.tick = seed % 2 ? 1 : 1000, .seed = seed};
    for (size_t thread = 0; thread < TT_SYNTHETIC_THREADS; thread++) {
        actors[thread] = (struct actor){starts[seed % TT_COUNT(starts)], 51000};
        add_mark(synthetic, actors, thread, TT_BEGIN);
    }
    size_t room_for_ends = TT_SYNTHETIC_THREADS * TT_COUNT(actors->open);
    for (size_t thread = 0; synthetic->count < TT_SYNTHETIC_MARKS - room_for_ends;) {
        uint64_t bits = tt_test_random(&synthetic->seed);
        thread = bits % 16 ? thread : (bits >> 8) % TT_SYNTHETIC_THREADS;
        bool ends = actors[thread].depth > (bits >> 16) % TT_COUNT(actors->open);
        add_mark(synthetic, actors, thread,
                 (bits >> 24) % 9 == 0 ? TT_INSTANT
                 : ends                ? TT_END
                                       : TT_BEGIN);
    }
    for (size_t thread = 0; thread < TT_SYNTHETIC_THREADS; thread++)
        while (actors[thread].depth)
            add_mark(synthetic, actors, thread, TT_END);
}

void tt_synthetic_shuffle(struct tt_str *parts, size_t count, uint64_t *seed)
{
    for (; count > 1; count--) {
        struct tt_str *chosen = &parts[tt_test_random(seed) % count], last = parts[count - 1];
        parts[count - 1] = *chosen;
        *chosen = last;
    }
}
