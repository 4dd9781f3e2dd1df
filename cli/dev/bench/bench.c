#include <err.h>
#include <stdio.h>
#include <unistd.h>

#include "base/number.h"
#include "dev/bench/gate_accuracy.h"
#include "dev/bench/generator.h"
#include "dev/bench/process_cost.h"
#include "io/decode.h"

static int usage(void)
{
    fputs("usage: trace-bench speed TOOL DIRECTORY RUNS [FILE...]\n"
          "       trace-bench scale TOOL DIRECTORY RUNS [KIND...]\n"
          "       trace-bench record TOOL DIRECTORY RUNS\n"
          "       trace-bench gate TRIALS [DIRECTORY:FUNCTION...]\n"
          "       trace-bench generate KIND [SCALE [SEED]] >FILE\n"
          "       trace-bench inflate FILE\n"
          "kinds:",
          stderr);
    for (const struct kind *kind = kinds; kind->name; kind++)
        fprintf(stderr, " %s", kind->name);
    fputs("\n", stderr);
    return 2;
}

static int generate(const struct kind *kind, const char *scale, const char *seed)
{
    struct generator gen = {.out = {STDOUT_FILENO}};
    int64_t millionths;
    if (!tt_parse_scaled(tt_str_of(scale), 6, &millionths) || millionths <= 0 ||
        millionths > 1000000000 || !tt_parse_unsigned(tt_str_of(seed), &gen.random))
        errx(2, "a scale is above 0 and at most 1000, and a seed is a whole number");
    kind->write(&gen, TT_MAX(1, kind->count * (size_t)millionths / 1000000));
    if (!tt_output_flush(&gen.out))
        errx(1, "%s", strerror(gen.out.failure));
    tt_output_release(&gen.out);
    fprintf(stderr, "%zu slices, %zu instants, %zu samples\n", gen.slices, gen.instants,
            gen.samples);
    return 0;
}

/* Reads a file through the tool's own decoders, and does nothing with the bytes. */
static int inflate_only(const char *path)
{
    struct tt_error error = {0};
    struct tt_input in;
    if (tt_input_open(&in, path, NULL, &error) && tt_decode_detected(&in))
        do
            in.at = in.end;
        while (tt_input_more(&in));
    tt_input_close(&in);
    if (error.code)
        errx(1, "%s: %s", path, error.message);
    return 0;
}

static int gate(const char *trials, char **recordings, size_t count)
{
    uint64_t number;
    if (!tt_parse_unsigned(tt_str_of(trials), &number) || number < 1)
        errx(2, "the number of trials is a whole number above 0");
    report_gate_accuracy((size_t)number, recordings, count);
    return 0;
}

int main(int argc, char **argv)
{
    struct tt_str mode = tt_str_of(argc > 1 ? argv[1] : "");
    if (tt_str_is(mode, "generate") && argc >= 3 && argc <= 5)
        return generate(kind_named(argv[2]), argc > 3 ? argv[3] : "1", argc > 4 ? argv[4] : "1");
    if (tt_str_is(mode, "inflate") && argc == 3)
        return inflate_only(argv[2]);
    if (tt_str_is(mode, "gate") && argc >= 3)
        return gate(argv[2], argv + 3, (size_t)argc - 3);
    if (!tt_str_matches(mode, "speed,scale,record") || argc < 5)
        return usage();
    uint64_t runs;
    if (!tt_parse_unsigned(tt_str_of(argv[4]), &runs) || runs < 1 || runs > MAX_RUNS)
        errx(2, "the number of runs is from 1 to %d", MAX_RUNS);
    struct bench bench = {argv[0], argv[2], argv[3], (size_t)runs};
    if (tt_str_is(mode, "speed"))
        report_speed(&bench, argv + 5, (size_t)argc - 5);
    else if (tt_str_is(mode, "scale"))
        report_scale(&bench, argv + 5, (size_t)argc - 5);
    else
        report_overhead(&bench);
    return 0;
}
