/* A pprof profile whose writer did not merge equal samples: millions of them, with short stacks,
 * before the tables that they refer to. The fields are those of proto/pprof.proto. */
#include "dev/bench/generator.h"
#include "dev/bench/protobuf_writer.h"

enum { FUNCTIONS = 3000, STACKS = 50000, PERIOD_NS = 10000000 };
enum { SAMPLES = 1, COUNT, CPU, NANOSECONDS, FILE_NAME, FIRST_NAME };

static const char *const strings[FIRST_NAME] = {"",    "samples",     "count",
                                                "cpu", "nanoseconds", "/src/shop/main.go"};

static void put_sample_type(struct tt_output *out, unsigned type, unsigned unit)
{
    size_t mark = open_message(out, BYTES_AT(1));
    put_number(out, NUMBER_AT(1), type);
    put_number(out, NUMBER_AT(2), unit);
    close_message(out, mark);
}

/* The stacks make a tree, in which the callers of each are found by dividing its number. */
static void put_sample(struct tt_output *out, uint32_t stack)
{
    size_t sample = open_message(out, BYTES_AT(2)), list = open_message(out, BYTES_AT(1));
    for (; stack; stack /= 3)
        put_varint(out, 1 + stack * 37 % FUNCTIONS);
    close_message(out, list);
    list = open_message(out, BYTES_AT(2));
    put_varint(out, 1);
    put_varint(out, PERIOD_NS);
    close_message(out, list);
    close_message(out, sample);
}

/* With its one location and its name. */
static void put_function(struct tt_output *out, uint32_t id)
{
    size_t mark = open_message(out, BYTES_AT(4));
    put_number(out, NUMBER_AT(1), id);
    size_t line = open_message(out, BYTES_AT(4));
    put_number(out, NUMBER_AT(1), id);
    put_number(out, NUMBER_AT(2), id);
    close_message(out, line);
    close_message(out, mark);

    mark = open_message(out, BYTES_AT(5));
    put_number(out, NUMBER_AT(1), id);
    put_number(out, NUMBER_AT(2), FIRST_NAME + id - 1);
    put_number(out, NUMBER_AT(4), FILE_NAME);
    close_message(out, mark);

    mark = open_message(out, BYTES_AT(6));
    write_function_name(out, id);
    close_message(out, mark);
}

void write_pprof(struct generator *gen, size_t samples)
{
    struct tt_output fields = {TT_TO_MEMORY};
    put_sample_type(&fields, SAMPLES, COUNT);
    put_sample_type(&fields, CPU, NANOSECONDS);
    for (; gen->samples < samples; gen->samples++) {
        put_sample(&fields, 1 + random_skewed(gen, STACKS));
        move_fields(&gen->out, &fields);
    }
    for (size_t i = 0; i < FIRST_NAME; i++)
        put_bytes(&fields, BYTES_AT(6), tt_str_of(strings[i]));
    for (uint32_t id = 1; id <= FUNCTIONS; id++)
        put_function(&fields, id);
    move_fields(&gen->out, &fields);
    tt_output_release(&fields);
}
