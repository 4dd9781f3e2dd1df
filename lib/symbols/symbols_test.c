#include <sys/stat.h>

#include "runtime/classify.h"
#include "testing/reports.h"

/* The emoji is two columns, so `a` is at column 18, and `b` at 27. */
#define SCRIPT "/*\xF0\x9F\x98\x80*/;;;function a(){};var b=x=>x"
#define MAP_WITH(more)                                               \
    "{'sources':['../t.ts'],'names':['parse','twice','value']," more \
    "'mappings':'kBACSA,UAEHC,EAAQC'}"
#define MAP MAP_WITH("")
#define RENAMED(folder) "parse " folder "t.ts:2 code, twice " folder "t.ts:4 code"

/* The sampled functions, then the warnings. */
static const char *functions_of(struct tt_str bytes, const char *symbols)
{
    struct tt_error err = {0};
    struct tt_trace *trace =
        tt_test_try_load_for_report(tt_test_write("trace", bytes), symbols, &err);
    ck_assert_msg(trace, "%s", err.message);
    const char *text = "";
    for (uint32_t id = 1; id < trace->frames.count; id++) {
        const struct tt_frame *frame = &trace->frames.items[id];
        if (frame->url)
            text = tt_test_format(
                "%s%s%s %s:%u %s", text, *text ? ", " : "", tt_frame_name(trace, id).ptr,
                tt_trace_text(trace, frame->url).ptr, frame->line, tt_kind_name(frame->kind));
    }
    const char *warnings = tt_test_warnings(trace);
    tt_trace_free(trace);
    return tt_test_format("%s%s%s", text, *warnings ? "; " : "", warnings);
}

static struct tt_str profile_of(const char *url)
{
    return tt_test_profile(tt_test_format("a@%s@1@20 1|b@%s@1@31 1", url, url));
}

#define PROFILE profile_of("http://h/js/m.js?v=2")
#define UNCHANGED "a http://h/js/m.js?v=2:1 code, b http://h/js/m.js?v=2:1 code"

START_TEST(names_functions_with_or_without_the_script)
{
    const char *map = tt_test_write("m.js.map", tt_test_json(MAP));
    ck_assert_str_eq(functions_of(PROFILE, map), RENAMED("http://h/"));
    tt_test_write("m.js", tt_str_of(SCRIPT));
    ck_assert_str_eq(functions_of(PROFILE, tt_test_directory()), RENAMED("http://h/"));
}
END_TEST

START_TEST(the_head_of_vitests_wrapper_has_no_columns)
{
    tt_test_write("m.js.map", tt_test_json(MAP));
    tt_test_write("m.js", tt_str_of("'use strict';async (__vite_ssr_exports__)=>{{" SCRIPT "\n}}"));
    ck_assert_str_eq(functions_of(PROFILE, tt_test_directory()), RENAMED("http://h/"));
}
END_TEST

START_TEST(ignored_sources_are_dependencies)
{
    const char *map =
        tt_test_write("other", tt_test_json(MAP_WITH("'file':'m.js','x_google_ignoreList':[0],")));
    tt_assert_holds(functions_of(PROFILE, map), "parse http://h/t.ts:2 dependency");
}
END_TEST

START_TEST(finds_the_map_beside_a_local_script)
{
    tt_test_write("a b.map", tt_test_json(MAP));
    const char *script =
        tt_test_write("m.js", tt_str_of(SCRIPT "\r\n//# sourceMappingURL=a%20b.map\r\n"));
    tt_assert_holds(functions_of(profile_of(tt_test_format("file://%s", script)), NULL),
                    "twice file:///");
}
END_TEST

START_TEST(does_not_open_a_fifo)
{
    const char *script = tt_test_write("m.js", tt_str_of(SCRIPT));
    ck_assert_int_eq(mkfifo(tt_test_format("%s.map", script), 0600), 0);
    tt_assert_lacks(functions_of(profile_of(script), NULL), ";");
}
END_TEST

static struct tt_str trace_with(const char *event, const char *metadata)
{
    return tt_test_join(tt_test_json(tt_test_format(
                            "{'metadata':{%s},'traceEvents':[%s{'ph':'I','name':'CpuProfile','pid':"
                            "1,'tid':1,'ts':0,'args':{'data':{'cpuProfile':",
                            metadata, event)),
                        tt_test_join(PROFILE, tt_str_of("}}}]}")));
}

#define SAVED trace_with("", "'sourceMaps':[{'url':'http://h/js/m.js?v=2','sourceMap':" MAP "}]")

START_TEST(uses_maps_that_the_trace_carries)
{
    ck_assert_str_eq(functions_of(SAVED, NULL), RENAMED("http://h/"));
    const char *event = TT_TEST_SLICE(
        "v8", "ScriptCatchup", 0, 0,
        ",'args':{'data':{'scriptId':3,'url':'http://h/js/m.js?v=2','sourceMapUrl':'data:,"
        "{%22sources%22:[%22t.ts%22],%22names%22:[%22parse%22,%22twice%22],%22mappings%22:%"
        "22kBACSA,UAEHC%22}'}}");
    ck_assert_str_eq(functions_of(trace_with(event, ""), NULL), RENAMED("http://h/js/"));
}
END_TEST

START_TEST(refuses_maps_that_are_broken_or_of_another_build)
{
    const char *map = tt_test_write("m.js.map", tt_str_of("{"));
    ck_assert_str_eq(functions_of(PROFILE, map), UNCHANGED "; broken-symbols:1");
    tt_test_write("m.js.map", tt_test_json("{'sources':['t.ts'],'mappings':'AAAA,GAAG'}"));
    ck_assert_str_eq(functions_of(PROFILE, map), UNCHANGED "; wrong-symbols:1");
    tt_test_write("m.js.map", tt_test_json(MAP_WITH("'debugId':'1',")));
    tt_test_write("m.js", tt_str_of(SCRIPT "\n//# debugId=2"));
    ck_assert_str_eq(functions_of(PROFILE, map), UNCHANGED "; wrong-symbols:1");
    tt_test_write("m.js", tt_str_of(";" SCRIPT));
    ck_assert_str_eq(functions_of(PROFILE, map), UNCHANGED "; wrong-symbols:1");
    ck_assert_str_eq(functions_of(PROFILE, tt_test_write("n.js.map", tt_test_json(MAP))),
                     UNCHANGED "; unused-symbols:1");
}
END_TEST

START_TEST(a_map_alone_is_held_against_its_sources)
{
    const char *map = tt_test_write(
        "m.js.map",
        tt_test_json(MAP_WITH(
            "'sourcesContent':['\\nfunction parse() {}\\n\\nconst twice = value => 2'],")));
    ck_assert_str_eq(functions_of(PROFILE, map), RENAMED("http://h/"));
    tt_test_write(
        "m.js.map",
        tt_test_json(
            MAP_WITH("'sourcesContent':['\\nfunction parse() {}\\n\\nconst twice = value * 2'],")));
    ck_assert_str_eq(functions_of(PROFILE, map), UNCHANGED "; wrong-symbols:1");
}
END_TEST

START_TEST(a_script_is_known_by_its_unescaped_name)
{
    const char *map = tt_test_write("[id] x.js.map", tt_test_json(MAP));
    struct tt_str profile = profile_of("http://h/js/%5Bid%5D%20x.js");
    ck_assert_str_eq(functions_of(profile, map), RENAMED("http://h/"));
    ck_assert_str_eq(functions_of(profile, tt_test_directory()), RENAMED("http://h/"));
}
END_TEST

START_TEST(half_a_surrogate_pair_is_one_column)
{
    const char *map = tt_test_write(
        "m.js.map", tt_test_json(MAP_WITH("'sourcesContent':['\\ud83d\\ude00\\\\ud800\\udc00\\n"
                                          "function parse() {}\\n\\n"
                                          "/*\\ud800*/ twice = value => 2'],")));
    ck_assert_str_eq(functions_of(PROFILE, map), RENAMED("http://h/"));
}
END_TEST

/* What esbuild makes of "checksum(n) {...}; steps = [n => ...]". V8 calls the arrow t. */
START_TEST(one_inferred_name_does_not_refuse_a_map)
{
    const char *map = tt_test_write(
        "m.js.map",
        tt_test_json("{'sources':['t.js'],'names':['checksum','n','steps'],"
                     "'mappings':'AAAA,SAASA,EAASC,EAAG,CAAC,CACtB,IAAMC,EAAQ,CAACD'}"));
    ck_assert_str_eq(functions_of(tt_test_profile("r@m.js@1@11 1|t@m.js@1@23 1"), map),
                     "checksum t.js:1 code, t t.js:2 code");
}
END_TEST

/* What tsc makes of a file that only exports another's names: a helper, and a getter for each. */
START_TEST(a_compilers_helpers_and_getters_do_not_refuse_its_map)
{
    tt_test_write("m.js.map",
                  tt_test_json("{'sources':['t.ts'],'names':[],'mappings':';AAAQ,qBAAA,CAAC'}"));
    const char *script = tt_test_write("m.js", tt_str_of("var bind = function (o) {};\n"
                                                         "({get: function () { return a; }})"));
    tt_assert_holds(functions_of(tt_test_profile(tt_test_format("get@%s@2@17 1", script)), NULL),
                    "t.ts:1 code");
    tt_assert_lacks(functions_of(tt_test_profile(tt_test_format("bind@%s@1@21 1", script)), NULL),
                    "wrong-symbols");
}
END_TEST

/* In "function f(){}var p=q?f:n=>n", V8 calls the arrow p. */
START_TEST(an_arrow_does_not_take_the_name_of_a_sampled_neighbour)
{
    const char *map =
        tt_test_write("m.js.map", tt_test_json("{'sources':['t.js'],'names':['fallback','n'],"
                                               "'mappings':'SAASA,aACQA,EAAWC'}"));
    ck_assert_str_eq(functions_of(tt_test_profile("f@m.js@1@11 1|p@m.js@1@25 1"), map),
                     "fallback t.js:1 code, p t.js:2 code");
}
END_TEST

#define STRIPPED(column) tt_test_profile("wasm-function[3]@x.wasm@1@" #column " 1")

START_TEST(names_wasm_functions_only_from_the_same_build)
{
    ck_assert_str_eq(functions_of(STRIPPED(246), "testdata/symbols"), "convolve x.wasm:1 wasm");
    const char *refused = "wasm-function[3] x.wasm:1 wasm; wrong-symbols:1";
    ck_assert_str_eq(functions_of(STRIPPED(247), "testdata/symbols/filter.wasm"), refused);
    ck_assert_str_eq(functions_of(STRIPPED(246), "testdata/symbols/filter.stripped.wasm"), refused);
    tt_assert_holds(functions_of(STRIPPED(246), tt_test_write("x.wasm", TT_BYTES_OF("\0asm\1"))),
                    "[3] x.wasm:1 wasm; broken-symbols:1");
}
END_TEST

#define HASH(run) \
    tt_test_profile("run@wasm://h@1@" #run ";scramble@wasm://h@1@306;library@wasm://h@1@195 1")
#define UNMAPPED_HASH "run wasm://h:1 wasm, scramble wasm://h:1 wasm, library wasm://h:1 wasm"

START_TEST(a_wasm_map_gives_the_opening_line_of_what_it_covers)
{
    static const char *const paths[] = {"", "/hash.wasm", "/hash.wasm.map"};
    for (size_t i = 0; i < TT_COUNT(paths); i++)
        ck_assert_str_eq(functions_of(HASH(535), tt_test_format("testdata/symbols%s", paths[i])),
                         "run testdata/symbols/hash.c:14 wasm, "
                         "scramble testdata/symbols/hash.c:6 wasm, library wasm://h:1 wasm");
    ck_assert_str_eq(functions_of(HASH(536), "testdata/symbols/hash.wasm"),
                     UNMAPPED_HASH "; wrong-symbols:1");
}
END_TEST

static const char *hash_with_map(const char *name, const char *mappings)
{
    tt_test_write(name, tt_test_json(tt_test_format("{'sources':['/a.c','/b.h'],'mappings':'%s'}",
                                                    mappings)));
    return functions_of(HASH(535),
                        tt_test_write("h.wasm", tt_test_read("testdata/symbols/hash.wasm")));
}

/* The body of `scramble` is at 305 (iT), its first instruction at 308 (oT), and its end at 533. */
START_TEST(a_wasm_map_must_agree_with_its_module)
{
    tt_assert_holds(hash_with_map("hash.wasm.map", "iTAEA"), "scramble /a.c:3 wasm");
    tt_assert_holds(hash_with_map("h.wasm.map", "oTAGA,EACA,E"), "scramble /a.c:4 wasm");
    ck_assert_str_eq(hash_with_map("h.wasm.map", "oTCGA,EDCA"), UNMAPPED_HASH);
    ck_assert_str_eq(hash_with_map("h.wasm.map", "kTAEA"), UNMAPPED_HASH "; wrong-symbols:1");
    ck_assert_str_eq(hash_with_map("h.wasm.map", "iTAEA,oOACA"), UNMAPPED_HASH "; wrong-symbols:1");
    ck_assert_str_eq(hash_with_map("h.wasm.map", "!"), UNMAPPED_HASH "; broken-symbols:1");
}
END_TEST

static bool loads(const void *path)
{
    struct tt_error err = {0};
    struct tt_trace *trace = tt_test_try_load_for_report(path, "testdata/symbols", &err);
    ck_assert_int_eq(err.code, trace ? TT_OK : TT_ERROR_MEMORY);
    ck_assert(!trace || tt_pool_find(&trace->strings, tt_str_of("convolve")) ||
              tt_pool_find(&trace->strings, tt_str_of("twice")) ||
              tt_pool_find(&trace->strings, tt_str_of("testdata/symbols/hash.c")));
    bool ok = trace != NULL;
    tt_trace_free(trace);
    return ok;
}

START_TEST(survives_each_allocation_failing)
{
    tt_test_each_allocation(
        loads, tt_test_write(
                   "both", tt_test_profile("o@app.min.js@1@273;wasm-function[3]@x.wasm@1@246 1")));
    tt_test_each_allocation(loads, tt_test_write("saved", SAVED));
    tt_test_each_allocation(loads, tt_test_write("mapped", HASH(535)));
}
END_TEST

/* The source line of each place where a function at 1:11 of m.js was sampled. `places` are the
 * lists of a chunk with three samples. */
static const char *sampled_lines(const char *sources, const char *mappings, const char *places)
{
    const char *map = tt_test_write(
        "m.js.map", tt_test_json(tt_test_format("{'sources':[%s],'names':['f'],'mappings':'%s'}",
                                                sources, mappings)));
    struct tt_str events = tt_test_json(tt_test_format(
        "[{'ph':'P','name':'Profile','id':1,'pid':1,'tid':1,'ts':0},"
        "{'ph':'P','name':'ProfileChunk','id':1,'pid':1,'tid':1,'ts':9,'args':{'data':{"
        "'cpuProfile':{'nodes':[{'id':1,'callFrame':{'functionName':'(root)'}},{'id':2,'parent':1,"
        "'callFrame':{'functionName':'a','url':'m.js','lineNumber':0,'columnNumber':10}}],"
        "'samples':[2,2,2]},'timeDeltas':[1,1,1],%s}}}]",
        places));
    struct tt_trace *trace =
        tt_test_try_load_for_report(tt_test_write("trace", events), map, &(struct tt_error){0});
    const char *text = "";
    for (size_t i = 0; i < trace->line_hits.count; i++)
        text = tt_test_format("%s%s%u", text, i ? " " : "", trace->line_hits.items[i].line);
    tt_trace_free(trace);
    return text;
}

START_TEST(a_formatted_line_is_where_its_statement_starts)
{
    ck_assert_str_eq(sampled_lines("'t.ts'", "SAIAA;AAGA,IACA", "'lines':[1,2,3]"), "5 8 0");
    ck_assert_str_eq(sampled_lines("'t.ts'", "SAIAA;AADA;AAEA", "'lines':[1,2,3]"), "5 0 6");
}
END_TEST

/* From column 10 on it is line 5, from 20 line 6, and from 30 another file. */
#define MINIFIED "'t.ts','u.ts'", "SAIAA,UACA,UCAA"

START_TEST(a_minified_line_needs_a_column)
{
    ck_assert_str_eq(sampled_lines(MINIFIED, "'lines':[1,1,1],'columns':[19,20,30]"), "5 6 0");
    ck_assert_str_eq(sampled_lines(MINIFIED, "'lines':[1,1,1]"), "0 0 0");
    ck_assert_str_eq(sampled_lines(MINIFIED, "'lines':[1,1,1],'columns':[20]"), "0 0 0");
    ck_assert_str_eq(sampled_lines("'t.ts'", "SAIAA,UAAE", "'lines':[1,1,1]"), "5 5 5");
}
END_TEST

START_TEST(a_loaders_helper_has_no_line_in_the_source)
{
    const char *map =
        tt_test_write("t.ts.map", tt_test_json("{'sources':['t.ts'],'mappings':';SAIA'}"));
    ck_assert_str_eq(functions_of(tt_test_profile("helper@t.ts@1@9;parse@t.ts@2@15 1"), map),
                     "helper t.ts:0 code, parse t.ts:5 code");
}
END_TEST

START_TEST(searches_subdirectories_for_the_likeliest_path)
{
    static const char *const folders[] = {"admin", "js", "node_modules"};
    for (size_t i = 0; i < TT_COUNT(folders); i++) {
        ck_assert_int_eq(mkdir(tt_test_format("%s/%s", tt_test_directory(), folders[i]), 0700), 0);
        tt_test_write(tt_test_format("%s/m.js.map", folders[i]), tt_test_json(i == 1 ? MAP : "{"));
    }
    ck_assert_str_eq(functions_of(PROFILE, tt_test_directory()), RENAMED("http://h/"));
}
END_TEST

TT_RUN_TESTS(
    the_head_of_vitests_wrapper_has_no_columns, a_wasm_map_gives_the_opening_line_of_what_it_covers,
    a_wasm_map_must_agree_with_its_module, a_compilers_helpers_and_getters_do_not_refuse_its_map,
    a_script_is_known_by_its_unescaped_name, half_a_surrogate_pair_is_one_column,
    one_inferred_name_does_not_refuse_a_map, an_arrow_does_not_take_the_name_of_a_sampled_neighbour,
    a_map_alone_is_held_against_its_sources, names_functions_with_or_without_the_script,
    ignored_sources_are_dependencies, finds_the_map_beside_a_local_script, does_not_open_a_fifo,
    uses_maps_that_the_trace_carries, refuses_maps_that_are_broken_or_of_another_build,
    names_wasm_functions_only_from_the_same_build, survives_each_allocation_failing,
    a_formatted_line_is_where_its_statement_starts, a_minified_line_needs_a_column,
    a_loaders_helper_has_no_line_in_the_source, searches_subdirectories_for_the_likeliest_path)
