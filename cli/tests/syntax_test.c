/* Every output parses, whatever the things in it are called. */
#include "testing/syntax.h"
#include "testing/synthetic.h"
#include "tests/shell.h"

struct format {
    const char *arguments;
    enum tt_syntax syntax;
};

/* Each @ becomes the text, as the inside of a JSON string. */
static void write_named(struct tt_output *out, const char *pattern, size_t place)
{
    const char *quoted = tt_synthetic_quote(tt_synthetic_text(place));
    for (const char *at = tt_test_json(pattern).ptr; *at; at++)
        tt_write(out, *at == '@' ? (struct tt_str){quoted + 1, strlen(quoted) - 2}
                                 : (struct tt_str){at, 1});
}

/* A request, a function, a process, a thread and an event of each kind, for every hard name. */
static void write_inputs(void)
{
    struct tt_output events = {.descriptor = TT_TO_MEMORY}, spans = events;
    tt_write_char(&events, '[');
    for (size_t place = TT_SYNTHETIC_PLAIN_TEXTS; place < TT_SYNTHETIC_TEXTS; place++) {
        static const char *const kinds[] = {
            "'ph':'M','name':'process_name','args':{'name':'@'}",
            "'ph':'M','name':'thread_name','args':{'name':'@'}",
            "'ph':'X','name':'@','cat':'@','ts':0,'dur':6e4,'args':{'url':'@','@':['@',{'@':NaN}]}",
            "'ph':'I','name':'@','ts':5",
            "'ph':'b','name':'@','cat':'@','id':'@','ts':6",
            "'ph':'s','name':'@','id':'@','ts':7",
            "'ph':'C','name':'@','ts':8,'args':{'@':-1e308}",
            "'ph':'C','name':'@','ts':9e3,'args':{'@':1e308}",
            ("'ph':'I','name':'CpuProfile','ts':9,'args':{'data':{'cpuProfile':{'nodes':[{'id':1,"
             "'callFrame':{'functionName':'(root)'},'children':[2]},{'id':2,'callFrame':{"
             "'functionName':'@','url':'@/node_modules/@','lineNumber':1}}],'startTime':9,"
             "'endTime':5e4,'samples':[2,2],'timeDeltas':[1,2e4]}}}")};
        for (size_t i = 0; i < TT_COUNT(kinds); i++)
            write_named(&events, tt_test_format("{'pid':%zu,%s},", place, kinds[i]), place);
        write_named(&spans,
                    "{'resourceSpans':[{'resource':{'attributes':[{'key':'service.name','value':{"
                    "'stringValue':'@'}}]},'scopeSpans':[{'spans':[{'name':'@','kind':2,"
                    "'startTimeUnixNano':1000,'endTimeUnixNano':5e7,'attributes':[{'key':"
                    "'http.route','value':{'stringValue':'@'}}]}]}]}]}\n",
                    place);
    }
    tt_write_char(&events, ']');
    const struct tt_str files[] = {tt_test_keep(&events), tt_test_keep(&spans)};
    ck_assert_int_eq(shell("mkdir -p $TMP/runs/a").status, 0);
    tt_test_write("runs/a/=<&\"\xFF\x1B]]>\n.json", files[0]);
    tt_test_write("runs/a/-1, 'spans'", files[1]);
    tt_test_write("budget", tt_str_of("rules:\n"
                                      "- {function: /./, max: {self: 1ns}}\n"
                                      "- {slice: /./, max: {p99: 1ns}, level: warn}\n"
                                      "- {request: /./, max: {p99: 1s}}\n"
                                      "- {slice: \"=\\e]]>\\\"<\\n\", max: {count: 1}}\n"));
}

static void assert_parses(const char *arguments, enum tt_syntax syntax)
{
    struct shell_result result = shell("cd $TMP && trace-tool %s runs/a/* >result", arguments);
    ck_assert_msg(result.status <= 1, "%s: %s", arguments, result.err);
    struct tt_str text = tt_test_read(tt_test_format("%s/result", tt_test_directory()));
    struct tt_syntax_fault fault = tt_test_syntax(syntax, text);
    ck_assert_msg(text.len && !*fault.text, "%s: %s", arguments, fault.text);
    fault = tt_test_syntax(TT_SYNTAX_TEXT, tt_str_of(result.err));
    ck_assert_msg(!*fault.text, "%s: standard error: %s", arguments, fault.text);
}

START_TEST(every_table_parses_in_every_format)
{
    static const char *const commands[] = {
        "info",
        "top -n 0 --async",
        "top -n 0 --by package",
        "top -n 0 --by thread",
        "tree -n 0",
        "list -n 0 .",
        "stats -n 0 --split url",
        "stats -n 0 --counters",
        "requests -n 0",
        "requests -n 0 --routes",
        "report -n 0",
        "diff -n 0 runs --vs",
        "diff -n 0 --by route runs --vs",
        "check --budget budget",
    };
    static const struct format formats[] = {{"table", TT_SYNTAX_TEXT},
                                            {"json", TT_SYNTAX_JSON},
                                            {"csv", TT_SYNTAX_CSV},
                                            {"markdown", TT_SYNTAX_TEXT},
                                            {"yaml", TT_SYNTAX_YAML}};
    write_inputs();
    for (size_t i = 0; i < TT_COUNT(commands); i++)
        for (size_t j = 0; j < TT_COUNT(formats); j++)
            assert_parses(tt_test_format("%s --format %s", commands[i], formats[j].arguments),
                          formats[j].syntax);
}
END_TEST

START_TEST(every_dump_picture_and_export_parses)
{
    static const struct format outputs[] = {
        {"txt", TT_SYNTAX_TEXT},
        {"txt --format jsonl", TT_SYNTAX_JSON_LINES},
        {"txt --format csv", TT_SYNTAX_CSV},
        {"flamegraph --async --title ']]>\x01<' --countname '\"\xFF&'", TT_SYNTAX_XML},
        {"flamegraph --reverse --width 50000", TT_SYNTAX_XML},
        {"flamegraph --diff runs/a --vs", TT_SYNTAX_XML},
        {"chart --all-tracks", TT_SYNTAX_XML},
        {"check --budget budget --format junit", TT_SYNTAX_XML},
        {"check --budget budget --format github", TT_SYNTAX_TEXT},
        {"check --init", TT_SYNTAX_YAML},
        {"check --summarize", TT_SYNTAX_JSON},
        {"convert --to json", TT_SYNTAX_JSON},
        {"convert --to speedscope", TT_SYNTAX_JSON},
        {"convert --to folded", TT_SYNTAX_TEXT},
    };
    write_inputs();
    for (size_t i = 0; i < TT_COUNT(outputs); i++)
        assert_parses(outputs[i].arguments, outputs[i].syntax);
}
END_TEST

START_TEST(the_files_that_check_writes_are_read_back)
{
    write_inputs();
    shell_output("cd $TMP && trace-tool check -q --init runs -o limits && "
                 "trace-tool check -q --summarize --budget limits runs -o base && "
                 "trace-tool check -q --budget limits base");
}
END_TEST

START_TEST(the_validators_refuse_what_is_wrong)
{
    static const struct format faulty[] = {
        {"a\x1B[2J", TT_SYNTAX_TEXT},
        {"\xC2\x9B", TT_SYNTAX_TEXT},
        {"\xFF", TT_SYNTAX_TEXT},
        {"[NaN]", TT_SYNTAX_JSON},
        {"{}\n{\n}\n", TT_SYNTAX_JSON_LINES},
        {"a: [b", TT_SYNTAX_YAML},
        {"a,b\n1\n", TT_SYNTAX_CSV},
        {"a\nb\"c\n", TT_SYNTAX_CSV},
        {"a\n\"b\n", TT_SYNTAX_CSV},
        {"a\n\"-2+3\"\n", TT_SYNTAX_CSV},
        {"<a>]]></a>", TT_SYNTAX_XML},
        {"<a>\xEF\xBF\xBE</a>", TT_SYNTAX_XML},
    };
    for (size_t i = 0; i < TT_COUNT(faulty); i++)
        ck_assert_msg(*tt_test_syntax(faulty[i].syntax, tt_str_of(faulty[i].arguments)).text, "%s",
                      faulty[i].arguments);
}
END_TEST

TT_RUN_TESTS(every_table_parses_in_every_format, every_dump_picture_and_export_parses,
             the_files_that_check_writes_are_read_back, the_validators_refuse_what_is_wrong)
