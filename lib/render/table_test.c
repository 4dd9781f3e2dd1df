#include "render/table.h"

#include <libfyaml.h>

#include "testing/testing.h"

static bool write_sample(struct tt_output *out, enum tt_format format, struct tt_style style)
{
    static const struct tt_column columns[] = {
        {"self", "self", TT_COLUMN_AMOUNT},     {NULL, "", TT_COLUMN_BAR},
        {"name", "name", TT_COLUMN_TEXT},       {"line", "line", TT_COLUMN_NUMBER},
        {NULL, "location", TT_COLUMN_LOCATION},
    };
    struct tt_table table = {.key = "rows", .unit = "ns", TT_COLUMNS(columns)};
    TT_ADD_ROW(&table, tt_integer_cell(1500), tt_share_cell(3, 16),
               tt_word_cell("\xE4\xBB\xB7\xE6\xA0\xBC"), tt_integer_cell(TT_NONE),
               tt_format_cell(&table, "https://example.com/static/js/%s", "main.js:7"));
    TT_ADD_ROW(&table, tt_integer_cell(20), tt_share_cell(0, 16), tt_word_cell("null"),
               tt_integer_cell(TT_NONE), tt_word_cell(""));
    struct tt_warnings warnings = {0};
    bool ok = tt_result_write(out, &(struct tt_result){(struct tt_table *[]){&table}, 1, &warnings},
                              format, style);
    tt_table_release(&table);
    return ok && tt_output_flush(out);
}

static const char *sample(enum tt_format format, struct tt_style style)
{
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    ck_assert(write_sample(&out, format, style));
    return tt_test_keep(&out).ptr;
}

START_TEST(pipe_gets_plain_text_with_nothing_cut)
{
    ck_assert_str_eq(sample(TT_FORMAT_TABLE, (struct tt_style){0}),
                     "    self  name  location\n"
                     "1.500 us  \xE4\xBB\xB7\xE6\xA0\xBC  https://example.com/static/js/main.js:7\n"
                     "   20 ns  null\n");
}
END_TEST

START_TEST(terminal_gets_bars_and_locations_cut_from_the_left)
{
    ck_assert_str_eq(sample(TT_FORMAT_TABLE, (struct tt_style){.width = 47, .graphics = true}),
                     "    self            name  location\n"
                     "1.500 us  \xE2\x96\x88\xE2\x96\x8C        \xE4\xBB\xB7\xE6\xA0\xBC  "
                     "\xE2\x80\xA6/static/js/main.js:7\n"
                     "   20 ns            null\n");
    tt_assert_holds(sample(TT_FORMAT_TABLE, (struct tt_style){.width = 40, .graphics = true}),
                    "    self  name  location\n");
    tt_assert_holds(sample(TT_FORMAT_TABLE, (struct tt_style){.color = true}),
                    "\x1b[1mself\x1b[0m");
}
END_TEST

START_TEST(programs_get_plain_values)
{
    ck_assert_str_eq(sample(TT_FORMAT_CSV, (struct tt_style){0}),
                     "self,name,line\n1500,\xE4\xBB\xB7\xE6\xA0\xBC,\n20,null,\n");
    tt_assert_holds(sample(TT_FORMAT_MARKDOWN, (struct tt_style){0}),
                    "| self | name | location |\n| --: | --- | --- |\n| 1.500 us |");
}
END_TEST

START_TEST(a_real_number_has_a_point_before_its_exponent)
{
    static const struct tt_column columns[] = {{"p", "p", TT_COLUMN_NUMBER}};
    struct tt_table table = {.key = "rows", TT_COLUMNS(columns)};
    TT_ADD_ROW(&table, (struct tt_cell){.type = TT_CELL_REAL, .real = 1e-7});
    TT_ADD_ROW(&table, (struct tt_cell){.type = TT_CELL_REAL, .real = -2.5e20});
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    struct tt_warnings warnings = {0};
    struct tt_result result = {(struct tt_table *[]){&table}, 1, &warnings};
    ck_assert(tt_result_write(&out, &result, TT_FORMAT_YAML, (struct tt_style){0}));
    const char *yaml = tt_test_keep(&out).ptr;
    tt_assert_holds(yaml, ": 1.0e-07\n");
    tt_assert_holds(yaml, ": -2.5e+20\n");
    tt_table_release(&table);
}
END_TEST

START_TEST(yaml_tells_the_string_null_from_null)
{
    const char *yaml = sample(TT_FORMAT_YAML, (struct tt_style){0});
    struct fy_document *document = fy_document_build_from_string(NULL, yaml, FY_NT);
    struct fy_node *root = fy_document_root(document);
    ck_assert_int_eq(
        fy_node_get_style(fy_node_by_path(root, "/rows/1/name", FY_NT, FYNWF_DONT_FOLLOW)),
        FYNS_DOUBLE_QUOTED);
    ck_assert_int_eq(
        fy_node_get_style(fy_node_by_path(root, "/rows/1/line", FY_NT, FYNWF_DONT_FOLLOW)),
        FYNS_PLAIN);
    ck_assert_str_eq(
        fy_node_get_scalar0(fy_node_by_path(root, "/rows/0/self", FY_NT, FYNWF_DONT_FOLLOW)),
        "1500");
    fy_document_destroy(document);
}
END_TEST

static bool write_in_format(const void *format)
{
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    bool ok = write_sample(&out, *(const enum tt_format *)format, (struct tt_style){0});
    tt_output_release(&out);
    return ok;
}

START_TEST(every_format_reports_a_failed_allocation)
{
    for (enum tt_format format = TT_FORMAT_TABLE; format <= TT_FORMAT_YAML; format++)
        tt_test_each_allocation(write_in_format, &format);
}
END_TEST

START_TEST(no_row_or_sentence_is_a_command_to_github_actions)
{
    static const struct tt_column columns[] = {{NULL, "a", TT_COLUMN_TEXT},
                                               {NULL, "b", TT_COLUMN_TEXT}};
    struct tt_table table = {.key = "rows", TT_COLUMNS(columns), .footnote = "::x ##[y]"};
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    TT_ADD_ROW(&table, tt_word_cell("::x"), tt_word_cell("::y"));
    TT_ADD_ROW(&table, tt_word_cell(NULL), tt_word_cell("::z"));
    ck_assert(tt_result_write(&out, &(struct tt_result){(struct tt_table *[]){&table}, 1},
                              TT_FORMAT_TABLE, (struct tt_style){0}));
    ck_assert_str_eq(tt_test_keep(&out).ptr, "a     b\n\\::x  ::y\n      \\::z\n\n\\::x ##\\[y]\n");
    tt_table_release(&table);
}
END_TEST

TT_RUN_TESTS(pipe_gets_plain_text_with_nothing_cut,
             terminal_gets_bars_and_locations_cut_from_the_left, programs_get_plain_values,
             a_real_number_has_a_point_before_its_exponent, yaml_tells_the_string_null_from_null,
             every_format_reports_a_failed_allocation,
             no_row_or_sentence_is_a_command_to_github_actions)
