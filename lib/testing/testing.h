/* What every test program uses. Helpers fail the test themselves when they cannot do their job. */
#ifndef TT_TESTING_TESTING_H
#define TT_TESTING_TESTING_H

#include <check.h>

#include "io/output.h"

/* Defines main(), to run the tests that START_TEST has declared. */
#define TT_RUN_TESTS(...)                                     \
    int main(void)                                            \
    {                                                         \
        const TTest *const tests[] = {__VA_ARGS__};           \
        return tt_test_run(__FILE__, tests, TT_COUNT(tests)); \
    }

int tt_test_run(const char *name, const TTest *const *tests, size_t count);

/* The bytes of a literal, NULs included. */
#define TT_BYTES_OF(literal) ((struct tt_str){(literal), sizeof(literal) - 1})

#define tt_assert_text(actual, expected) ck_assert_str_eq(tt_test_string(actual), expected)
#define tt_assert_holds(text, part) tt_test_holds((text), (part), true, __FILE__, __LINE__)
#define tt_assert_lacks(text, part) tt_test_holds((text), (part), false, __FILE__, __LINE__)
void tt_test_holds(const char *text, const char *part, bool expected, const char *file, int line);

/* Memory from these lasts until the test ends, and text ends with a NUL. */
char *tt_test_string(struct tt_str text);
TT_PRINTF(1) char *tt_test_format(const char *format, ...);
struct tt_str tt_test_keep(struct tt_output *memory); /* and releases it */
struct tt_str tt_test_read(const char *path);

/* `text` with every ' as ", so that JSON is readable in C. */
struct tt_str tt_test_json(const char *text);

struct tt_str tt_test_join(struct tt_str first, struct tt_str second);
struct tt_str tt_test_gzip(struct tt_str bytes);
struct tt_str tt_test_zstd(struct tt_str bytes);

/* A directory of the test's own, removed when it ends, and a file in it. */
const char *tt_test_directory(void);
const char *tt_test_write(const char *name, struct tt_str bytes);

/* A seeded sequence that is the same on every platform. */
uint64_t tt_test_random(uint64_t *seed);

/* Calls `attempt` with our first allocation failing, then the second, and so on until it meets no
 * failure; and then again, with all that follow a failure failing too. It returns whether it
 * succeeded, and must do so when nothing fails. The sanitizers see to leaks. */
void tt_test_each_allocation(bool (*attempt)(const void *context), const void *context);

#endif
