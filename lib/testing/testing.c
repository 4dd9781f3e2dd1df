#include "testing/testing.h"

#include <errno.h>
#include <ftw.h>
#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <zlib.h>
#include <zstd.h>

/* Check gives a test no argument, so its belongings hang here. Each test has a process of its own.
 */
static struct {
    struct kept {
        struct kept *older;
        char bytes[];
    } * kept;
    char *directory;
} belongings;

static char *keep(size_t size)
{
    struct kept *kept = calloc(1, sizeof *kept + size + 1);
    if (!kept)
        abort();
    kept->older = belongings.kept;
    belongings.kept = kept;
    return kept->bytes;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status;
    (void)type;
    (void)place;
    return remove(path);
}

static void release_test_memory(void)
{
    if (belongings.directory)
        nftw(belongings.directory, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    belongings.directory = NULL;
    while (belongings.kept) {
        struct kept *older = belongings.kept->older;
        free(belongings.kept);
        belongings.kept = older;
    }
}

int tt_test_run(const char *name, const TTest *const *tests, size_t count)
{
    enum { HANG_SECONDS = 300, LONGEST_MESSAGE = 1 << 20 };
    if (!setlocale(LC_CTYPE, "C.UTF-8"))
        setlocale(LC_CTYPE, "en_US.UTF-8");
    check_set_max_msg_size(LONGEST_MESSAGE);
    TCase *cases = tcase_create("all");
    tcase_set_timeout(cases, HANG_SECONDS);
    tcase_add_checked_fixture(cases, NULL, release_test_memory);
    for (size_t i = 0; i < count; i++)
        tcase_add_test(cases, tests[i]);
    Suite *suite = suite_create(name);
    suite_add_tcase(suite, cases);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

void tt_test_holds(const char *text, const char *part, bool expected, const char *file, int line)
{
    if ((strstr(text, part) != NULL) != expected)
        ck_abort_msg("%s:%d: %s \"%s\" in:\n%.4000s", file, line, expected ? "no" : "unwanted",
                     part, text);
}

char *tt_test_string(struct tt_str text)
{
    char *copy = keep(text.len);
    return text.len ? memcpy(copy, text.ptr, text.len) : copy;
}

char *tt_test_format(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, args);
    va_end(args);
    char *text = keep(length);
    va_start(args, format);
    vsnprintf(text, length + 1, format, args);
    va_end(args);
    return text;
}

struct tt_str tt_test_keep(struct tt_output *memory)
{
    struct tt_str text = {tt_test_string(tt_output_text(memory)), memory->buffer.count};
    tt_output_release(memory);
    return text;
}

struct tt_str tt_test_read(const char *path)
{
    FILE *file = fopen(path, "rb");
    long end = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    size_t size = (size_t)TT_MAX(end, 0);
    char *bytes = keep(size);
    if (end < 0 || fseek(file, 0, SEEK_SET) != 0 || fread(bytes, 1, size, file) != size ||
        fclose(file) != 0)
        ck_abort_msg("%s: %s", path, strerror(errno));
    return (struct tt_str){bytes, size};
}

struct tt_str tt_test_json(const char *text)
{
    char *json = tt_test_string(tt_str_of(text));
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    return tt_str_of(json);
}

struct tt_str tt_test_join(struct tt_str first, struct tt_str second)
{
    char *bytes = keep(first.len + second.len);
    memcpy(bytes, first.ptr, first.len);
    memcpy(bytes + first.len, second.ptr, second.len);
    return (struct tt_str){bytes, first.len + second.len};
}

struct tt_str tt_test_gzip(struct tt_str bytes)
{
    enum { GZIP_HEADER = 16 };
    z_stream stream = {.next_in = (Bytef *)tt_test_string(bytes), .avail_in = (uInt)bytes.len};
    ck_assert_int_eq(
        deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS + GZIP_HEADER, 8, Z_DEFAULT_STRATEGY), Z_OK);
    stream.avail_out = (uInt)deflateBound(&stream, bytes.len);
    char *packed = keep(stream.avail_out);
    stream.next_out = (Bytef *)packed;
    ck_assert_int_eq(deflate(&stream, Z_FINISH), Z_STREAM_END);
    deflateEnd(&stream);
    return (struct tt_str){packed, stream.total_out};
}

struct tt_str tt_test_zstd(struct tt_str bytes)
{
    char *packed = keep(ZSTD_compressBound(bytes.len));
    size_t size = ZSTD_compress(packed, ZSTD_compressBound(bytes.len), bytes.ptr, bytes.len, 1);
    ck_assert(!ZSTD_isError(size));
    return (struct tt_str){packed, size};
}

const char *tt_test_directory(void)
{
    if (!belongings.directory) {
        const char *parent = getenv("TMPDIR");
        belongings.directory =
            mkdtemp(tt_test_format("%s/trace-tool-test-XXXXXX", parent ? parent : "/tmp"));
        ck_assert_ptr_nonnull(belongings.directory);
    }
    return belongings.directory;
}

const char *tt_test_write(const char *name, struct tt_str bytes)
{
    const char *path = tt_test_format("%s/%s", tt_test_directory(), name);
    remove(path); /* truncating makes some file systems write to disk */
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes.ptr, 1, bytes.len, file) != bytes.len || fclose(file) != 0)
        ck_abort_msg("%s: %s", path, strerror(errno));
    return path;
}

uint64_t tt_test_random(uint64_t *seed)
{
    uint64_t mixed = *seed += 0x9E3779B97F4A7C15U; /* SplitMix64 */
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBU;
    return mixed ^ mixed >> 31;
}
