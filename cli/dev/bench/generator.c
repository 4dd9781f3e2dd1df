#include "dev/bench/generator.h"

const struct kind kinds[] = {
    {"workerd", write_workerd, 12000},
    {"chrome-perfetto", write_chrome_perfetto, 2680},
    {"chrome-json", write_chrome_json, 2180},
    {"many-nodes", write_many_nodes, 690000},
    {"many-samples", write_many_samples, 1600000},
    {"heap-snapshot", write_heap_snapshot, 260000},
    {"pprof", write_pprof, 4000000},
    {"names", write_names, 100000},
    {"tracks", write_tracks, 50000},
    {"sequences", write_sequences, 20000},
    {"open-async", write_open_async, 50000},
    {"deep-slices", write_deep_slices, 20000},
    {"deep-samples", write_deep_samples, 20000},
    {"server-profile", write_server_profile, 100000},
    {"workerd-profile", write_workerd_profile, 12000},
    {0},
};

const struct kind *kind_named(const char *name)
{
    for (const struct kind *kind = kinds; kind->name; kind++)
        if (strcmp(kind->name, name) == 0)
            return kind;
    errx(2, "no kind of trace is named %s", name);
}

/* SplitMix64 */
uint64_t random_bits(struct generator *gen)
{
    uint64_t bits = gen->random += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

uint32_t random_below(struct generator *gen, size_t limit)
{
    return (uint32_t)((random_bits(gen) >> 32) * limit >> 32);
}

uint32_t random_skewed(struct generator *gen, size_t limit)
{
    return random_below(gen, random_below(gen, random_below(gen, limit) + 1) + 1);
}

/* Copies the text before the first #, and gives what is left. */
static const char *write_quoted(struct tt_output *out, const char *text)
{
    for (;; text++) {
        size_t plain = strcspn(text, "'#");
        tt_write(out, (struct tt_str){text, plain});
        text += plain;
        if (*text != '\'')
            return text;
        tt_write_char(out, '"');
    }
}

void write_template(struct generator *gen, struct tt_output *out, const char *template)
{
    for (const char *at = write_quoted(out, template); *at; at = write_quoted(out, at + 1))
        tt_write_unsigned(out, random_skewed(gen, 1000));
}

void write_numbered(struct tt_output *out, const char *template, uint64_t number)
{
    write_quoted(out, template);
    tt_write_unsigned(out, number);
}

void write_function_name(struct tt_output *out, uint32_t function)
{
    static const char *const verbs[] = {"get", "check", "resolve", "instantiate", "visit"};
    static const char *const nouns[] = {"Type",          "Symbol",         "ExpressionWorker",
                                        "SourceElement", "TypeOfFlowNode", "Signature",
                                        "Declarations"};
    tt_write_text(out, verbs[function % TT_COUNT(verbs)]);
    write_numbered(out, nouns[function % TT_COUNT(nouns)], function);
}
