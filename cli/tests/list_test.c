/* `list`, on profiles that are worked out by hand. A sample takes 10 ms. */
#include "tests/shell.h"

static const char users[] = "const { pbkdf2Sync } = require('crypto');\n"
                            "function signIn(user) {\n"
                            "  const copy = JSON.parse(JSON.stringify(user));\n"
                            "  return pbkdf2Sync(copy.password);\n"
                            "}\n"
                            "function other() {}\n";

struct node {
    int parent; /* its index, from 1 */
    const char *name, *url;
    int line, column, samples;
    const char *ticks;
};

/* Writes $TMP/p. A URL of NULL stands for $TMP/users.js. */
static void write_profile(const struct node *nodes, size_t count)
{
    const char *list = "{'id':1,'callFrame':{'functionName':'(root)'}}", *ids = "", *deltas = "";
    int samples = 0;
    for (size_t i = 0; i < count; i++) {
        const struct node *node = &nodes[i];
        const char *url =
            node->url ? node->url : tt_test_format("%s/users.js", tt_test_directory());
        list =
            tt_test_format("%s,{'id':%zu,'parent':%d,'callFrame':{'functionName':'%s','url':'%s',"
                           "'lineNumber':%d,'columnNumber':%d},'positionTicks':[%s]}",
                           list, i + 2, node->parent + 1, node->name, url, node->line - 1,
                           node->column - 1, node->ticks ? node->ticks : "");
        for (int j = 0; j < node->samples; j++, samples++) {
            ids = tt_test_format("%s%s%zu", ids, samples ? "," : "", i + 2);
            deltas = tt_test_format("%s%s", deltas, samples ? ",10000" : "0");
        }
    }
    tt_test_write("p",
                  tt_test_json(tt_test_format(
                      "{'nodes':[%s],'startTime':0,'endTime':%d,'samples':[%s],'timeDeltas':[%s]}",
                      list, samples * 10000, ids, deltas)));
}

#define WRITE_PROFILE(...)                          \
    do {                                            \
        const struct node nodes_[] = {__VA_ARGS__}; \
        write_profile(nodes_, TT_COUNT(nodes_));    \
    } while (0)

static void write_sign_in(const char *url)
{
    WRITE_PROFILE({0, "signIn", url, 2, 16, 4, "{'line':3,'ticks':3},{'line':4,'ticks':1}"},
                  {1, "pbkdf2Sync", "node:crypto", 60, 20, 8},
                  {1, "(garbage collector)", "", 0, 0, 1}, {0, "other", url, 6, 15, 1});
}

/* Each line that has time, as "LINE:SELF/TOTAL" in milliseconds. */
static const char *times(const char *arguments)
{
    json_t *result =
        shell_json(shell_output("trace-tool list -q --format json %s $TMP/p", arguments));
    json_t *lines = json_object_get(result, "lines");
    const char *text = "";
    for (size_t i = 0; i < json_array_size(lines); i++) {
        json_t *line = json_array_get(lines, i);
        json_int_t total = json_integer_value(json_object_get(line, "total"));
        if (total)
            text =
                tt_test_format("%s%s%d:%d/%d", text, *text ? " " : "",
                               (int)json_integer_value(json_object_get(line, "line")),
                               (int)(json_integer_value(json_object_get(line, "self")) / 1000000),
                               (int)(total / 1000000));
    }
    json_decref(result);
    return text;
}

START_TEST(lines_have_their_own_time_and_that_of_their_calls)
{
    tt_test_write("users.js", tt_str_of(users));
    write_sign_in(NULL);
    tt_assert_holds(
        shell_output("trace-tool list -q signIn $TMP/p"),
        "users.js:2:16: self 40.00 ms, total 130.0 ms; the source is from the disk\n"
        "    self     total      %  line  source\n"
        "                              2  function signIn(user) {\n"
        "30.00 ms  30.00 ms  21.4%     3    const copy = JSON.parse(JSON.stringify(user));\n"
        "10.00 ms  90.00 ms  64.3%     4    return pbkdf2Sync(copy.password);\n"
        "                              5  }\n"
        "          10.00 ms   7.1%        (line not known; the largest part is in (garbage "
        "collector))\n");
    ck_assert_str_eq(times("signIn"), "3:30/30 4:10/90 0:0/10");
    ck_assert_str_eq(times("signIn --hide node:"), "3:30/30 4:90/90 0:0/10");
    ck_assert_str_eq(times("signIn --ignore node:"), "3:30/30 4:10/10 0:0/10");
    ck_assert_str_eq(times("'signIn|pbkdf2'"), "3:30/30 4:10/90 0:0/10 0:80/80");
    ck_assert_str_eq(times("other"), "0:10/10");
    tt_assert_holds(shell_output("trace-tool list -q users.js -n 1 $TMP/p"),
                    "top 1 of the 2 functions");
}
END_TEST

START_TEST(a_call_has_a_line_only_if_the_source_leaves_no_doubt)
{
    tt_test_write("users.js", tt_str_of("function walk(\r\n"
                                        "\tnode\r\n"
                                        ") {\r\n"
                                        "\t// once(), as a comment has it\r\n"
                                        "\ttwice(`\r\n"
                                        "text`);\r\n"
                                        "\ttwice(once);\r\n"
                                        "\tonce();\r\n"
                                        "\tnode.children.forEach((child) =>\r\n"
                                        "\t\twalk(child));\r\n"
                                        "\tnode.name.split(',');\r\n"
                                        "\t/^(a+)+$/.test(node.name);\r\n"
                                        "}\r\n"
                                        "once();\r\n"));
    WRITE_PROFILE({0, "walk", NULL, 1, 14}, {1, "twice", "lib.js", 1, 15, 1},
                  {1, "Lib.once", "lib.js", 2, 15, 2}, {1, "", NULL, 9, 24, 3},
                  {4, "walk", NULL, 1, 14}, {5, "Lib.once", "lib.js", 2, 15, 4},
                  {5, "RegExp: ^(a+)+$", "", 0, 0, 5});
    ck_assert_str_eq(times("walk"), "8:0/60 9:0/30 12:0/50 0:0/10");
    tt_assert_holds(shell_output("trace-tool list -q -C 0 walk $TMP/p"),
                    "1  function walk(\n"
                    "                       ...\n"
                    "60.00 ms  40.0%     8       once();\n");
}
END_TEST

START_TEST(a_line_outside_the_function_is_not_known)
{
    tt_test_write("users.js", tt_str_of(users));
    WRITE_PROFILE({0, "signIn", NULL, 2, 16, 4, "{'line':3,'ticks':3},{'line':6,'ticks':1}"});
    ck_assert_str_eq(times("signIn"), "3:30/30 0:10/10");
}
END_TEST

START_TEST(the_fields_of_a_class_are_a_function)
{
    tt_test_write("users.js", tt_str_of("class Users {\n  #all = new Map();\n}\n"));
    WRITE_PROFILE({0, "", NULL, 2, 3, 1, "{'line':2,'ticks':1}"});
    tt_assert_holds(shell_output("trace-tool list -q . $TMP/p"), "2  #all = new Map();");
}
END_TEST

START_TEST(a_file_that_has_changed_is_not_quoted)
{
    tt_test_write("users.js", tt_test_join(tt_str_of("'use strict';\n"), tt_str_of(users)));
    write_sign_in(NULL);
    struct shell_result result = shell("trace-tool list signIn $TMP/p");
    tt_assert_lacks(result.out, "require");
    tt_assert_holds(result.err, "is not the one that ran");
    ck_assert_str_eq(times("signIn"), "3:30/30 4:10/10 0:0/90");
}
END_TEST

START_TEST(only_regular_files_of_source_code_are_quoted)
{
    write_sign_in(tt_test_write("notes.txt", tt_str_of(users)));
    tt_assert_holds(shell_output("trace-tool list -q signIn $TMP/p"), "its source was not found");
    write_sign_in(NULL);
    tt_assert_holds(shell_output("mkfifo $TMP/users.js && trace-tool list -q signIn $TMP/p"),
                    "its source was not found");
    write_sign_in(tt_test_write(
        "tool", tt_str_of(tt_test_format("#!/usr/bin/env node%s", strchr(users, '\n')))));
    tt_assert_holds(shell_output("trace-tool list -q signIn $TMP/p"), "JSON.parse");
}
END_TEST

START_TEST(another_file_is_not_quoted_under_the_name_of_a_script)
{
    write_sign_in(tt_test_format("%s\\u0000.js", tt_test_write("notes.txt", tt_str_of(users))));
    tt_assert_holds(shell_output("trace-tool list -q signIn $TMP/p"), "its source was not found");
    write_sign_in(NULL);
    shell_output("ln -s notes.txt $TMP/users.js");
    tt_assert_holds(shell_output("trace-tool list -q signIn $TMP/p"), "its source was not found");
    shell_output("cd $TMP && mv notes.txt real.js && ln -sf real.js users.js");
    tt_assert_holds(shell_output("trace-tool list -q signIn $TMP/p"), "JSON.parse");
}
END_TEST

START_TEST(a_name_is_no_command_to_github_actions)
{
    WRITE_PROFILE({0, "::error::x", "", 0, 0, 1});
    ck_assert_str_eq(shell_output("for format in table markdown; do trace-tool list -q error "
                                  "--format $format $TMP/p | grep -o '^.*error::x'; done"),
                     "\\::error::x\n\\::error::x\n");
}
END_TEST

START_TEST(symbols_offers_the_scripts_of_a_page)
{
    tt_test_write("users.js", tt_str_of(users));
    write_sign_in("http://localhost:5173/users.js?v=2");
    tt_assert_lacks(shell_output("trace-tool list -q signIn $TMP/p"), "JSON.parse");
    struct shell_result result = shell("trace-tool list signIn --symbols $TMP $TMP/p");
    tt_assert_holds(result.out, "JSON.parse");
    tt_assert_lacks(result.err, "--symbols");
}
END_TEST

START_TEST(a_recording_holds_its_sources)
{
    write_sign_in(NULL);
    tt_test_write("users.js", tt_str_of("// rewritten since\n"));
    tt_test_write("copy", tt_str_of(users));
    tt_test_write("recording.json", tt_test_json(tt_test_format(
                                        "{'version':1,'files':[{'path':'p','type':'cpu-profile'}],"
                                        "'sources':[{'url':'%s/users.js','path':'copy'}]}",
                                        tt_test_directory())));
    const char *out = shell_output("trace-tool list -q signIn $TMP");
    tt_assert_holds(out, "from the recording");
    tt_assert_holds(out, "3    const copy");
}
END_TEST

START_TEST(a_minified_function_is_shown_from_its_map)
{
    const char *out = shell_output("trace-tool list -q -n 1 src/ testdata/recording-v1");
    tt_assert_holds(out, "from the source map");
    tt_assert_holds(out, "11  return Array.from({ length: 60000 }");
}
END_TEST

START_TEST(a_long_line_is_shown_from_the_function_on)
{
    tt_test_write("users.js", tt_str_of(tt_test_format("%0300d;function f(a){}%0300d", 0, 0)));
    WRITE_PROFILE({0, "f", NULL, 1, 312, 1, "{'line':1,'ticks':1}"});
    tt_assert_holds(shell_output("trace-tool list -q f $TMP/p"),
                    tt_test_format("1  (a){}%0195d ...\n", 0));
}
END_TEST

START_TEST(a_ranking_of_lines_does_not_spread_the_time_of_hidden_callees)
{
    write_sign_in(NULL);
    tt_assert_holds(
        shell_output("trace-tool top -q --by line --mine --format csv $TMP/p | cut -d, -f1,8"),
        "self,line\n90000000,2\n30000000,3\n");
}
END_TEST

START_TEST(mistakes_are_explained)
{
    write_sign_in(NULL);
    tt_assert_holds(shell_failure(2, "trace-tool list $TMP/p"), "needs a pattern");
    tt_assert_holds(shell_failure(2, "trace-tool list . --by file $TMP/p"), "cannot group");
    shell_failure(2, "trace-tool list '(' $TMP/p");
    tt_assert_holds(shell("trace-tool list singIn $TMP/p").err, "signIn");
    tt_assert_holds(shell("trace-tool list signIn --hide signIn $TMP/p").err,
                    "no sampled function");
}
END_TEST

TT_RUN_TESTS(a_line_outside_the_function_is_not_known, the_fields_of_a_class_are_a_function,
             lines_have_their_own_time_and_that_of_their_calls,
             a_call_has_a_line_only_if_the_source_leaves_no_doubt,
             a_file_that_has_changed_is_not_quoted, only_regular_files_of_source_code_are_quoted,
             another_file_is_not_quoted_under_the_name_of_a_script,
             a_name_is_no_command_to_github_actions, symbols_offers_the_scripts_of_a_page,
             a_recording_holds_its_sources, a_minified_function_is_shown_from_its_map,
             a_long_line_is_shown_from_the_function_on,
             a_ranking_of_lines_does_not_spread_the_time_of_hidden_callees, mistakes_are_explained)
