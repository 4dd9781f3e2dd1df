/* Covers profiler.c too, which is where the sources of an inspector are asked for. */
#include "record/sources.h"

#include "record/profiler.h"
#include "testing/peer.h"

#define MAP "{\"version\":3,\"sources\":[\"a.ts\"],\"names\":[],\"mappings\":\"AAAA\"}"

struct fixture {
    struct tt_record_options options;
    struct tt_error err;
    struct tt_recorder recorder;
    const char *warning;
};

static void note_warning(void *context, bool is_warning, const char *sentence)
{
    ck_assert(is_warning);
    ((struct fixture *)context)->warning = tt_test_string(tt_str_of(sentence));
}

static struct tt_recorder *begin(struct fixture *fixture)
{
    fixture->options.say = note_warning;
    fixture->options.context = fixture;
    fixture->recorder =
        (struct tt_recorder){&fixture->options, &fixture->err, .directory = tt_test_directory()};
    tt_manifest_init(&fixture->recorder.manifest, &fixture->options, "node");
    return &fixture->recorder;
}

static struct tt_str stored(const char *path)
{
    return tt_test_read(tt_test_format("%s/%s", tt_test_directory(), path));
}

/* Each source as "NAME=TEXT", with "+map" if it has one. */
static const char *finish(struct fixture *fixture)
{
    struct tt_output all = {.descriptor = TT_TO_MEMORY};
    const json_t *sources = json_object_get(fixture->recorder.manifest.root, "sources");
    for (size_t i = 0; i < json_array_size(sources); i++) {
        const char *path = tt_message_text(json_array_get(sources, i), "path");
        const char *map = tt_message_text(json_array_get(sources, i), "map");
        if (*map)
            tt_assert_text(stored(map), MAP);
        tt_write_format(&all, "%s%s=%.*s%s", i ? " " : "",
                        path + strlen("sources/0123456789abcdef-"), TT_STR_ARGS(stored(path)),
                        *map ? "+map" : "");
    }
    ck_assert_str_eq(fixture->err.message, "");
    tt_manifest_release(&fixture->recorder.manifest);
    tt_arena_release(&fixture->recorder.text);
    return tt_test_string(tt_test_keep(&all));
}

static void store(struct tt_recorder *recorder, const char *url, const char *text,
                  const char *map_url)
{
    tt_store_source(recorder, (struct tt_script_source){url, tt_str_of(text), map_url});
}

START_TEST(stores_each_script_once_under_a_safe_name)
{
    struct fixture fixture = {0};
    struct tt_recorder *recorder = begin(&fixture);
    store(recorder, "index.js", "one", NULL);
    store(recorder, "index.js", "one", NULL);
    store(recorder, "index.js", "two", NULL);
    store(recorder, "https://a.example/../../b c\n\xC3\xA9.js?v=/1", "three", NULL);
    store(recorder, "..", "four", NULL);
    ck_assert_str_eq(finish(&fixture), "index.js=one index.js=two b_c___.js=three ...js=four");
}

START_TEST(stores_nothing_if_told_so)
{
    struct fixture fixture = {.options.no_sources = true};
    store(begin(&fixture), "index.js", "one", "data:," MAP);
    ck_assert_str_eq(finish(&fixture), "");
}

START_TEST(takes_a_map_from_a_data_url_or_beside_a_local_script)
{
    struct fixture fixture = {0};
    struct tt_recorder *recorder = begin(&fixture);
    tt_test_write("a b.map", tt_str_of(MAP));
    store(recorder, "a.js", "1", "data:application/json," MAP);
    store(recorder, tt_test_format("file://%s/dist/b.js?v=2", tt_test_directory()), "2",
          "../a%20b.map");
    store(recorder, tt_test_format("%s/c.js", tt_test_directory()),
          "//# sourceMappingURL=a%20b.map", NULL);
    ck_assert_str_eq(finish(&fixture),
                     "a.js=1+map b.js=2+map c.js=//# sourceMappingURL=a%20b.map+map");
}

START_TEST(fetches_a_map_from_the_scripts_own_origin_only)
{
    struct fixture fixture = {0};
    struct tt_recorder *recorder = begin(&fixture);
    struct tt_str chunked = tt_str_of(tt_test_format(
        "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\n{\r\n%zx\r\n%s\r\n0\r\n\r\n",
        strlen(MAP) - 1, &MAP[1]));
    struct tt_str responses[] = {chunked, tt_test_http_ok(tt_str_of(MAP))};
    struct tt_address other = tt_test_serve(responses, 1), own = tt_test_serve(responses, 2);
    const char *url = tt_test_format("http://%s/js/a.js?v=1", tt_address_text(own).text);
    store(recorder, url, "1", tt_test_format("http://%s/a.map", tt_address_text(other).text));
    store(recorder, url, "2", tt_test_format("file://%s", tt_test_write("a.map", tt_str_of(MAP))));
    store(recorder, url, "3", "../a.map?v=1");
    store(recorder, url, "4", "/b.map");
    ck_assert_str_eq(finish(&fixture), "a.js=1 a.js=2 a.js=3+map a.js=4+map");
    tt_assert_holds(tt_test_heard(), "GET /a.map?v=1 HTTP");
}

START_TEST(stores_no_file_that_is_neither_a_script_nor_a_map)
{
    struct fixture fixture = {0};
    struct tt_recorder *recorder = begin(&fixture);
    const char *secret = tt_test_write("keys.json", tt_test_json("{'key':'secret'}"));
    const char *script = tt_test_write("a.js", tt_str_of("on disk"));
    store(recorder, script, "as run", secret);
    tt_store_source_from_disk(recorder, script);
    tt_store_source_from_disk(recorder, secret);
    tt_store_source_from_disk(recorder, tt_test_write("b.mjs", tt_str_of("b")));
    tt_store_source_from_disk(recorder, tt_test_write("tool", tt_str_of("#!/usr/bin/env node")));
    ck_assert_str_eq(finish(&fixture), "a.js=as run b.mjs=b tool.js=#!/usr/bin/env node");
}

#define FRAME(id, url) "{'callFrame':{'scriptId':" id ",'url':'" url "'}}"
#define PROFILE \
    "{'nodes':[" FRAME("'1'", "node:fs") "," FRAME("2", "index.js") "," FRAME("'0'", "") "]}"
#define PARSED(id, more) \
    "{'method':'Debugger.scriptParsed','params':{'scriptId':'" id "'" more "}}|"

static void save_profile(struct fixture *fixture, const char *messages)
{
    struct tt_target target = {tt_test_inspector(messages)};
    ck_assert(
        tt_profiler_save(begin(fixture), target, (struct tt_recorded_file){"main"}, &fixture->err));
    tt_assert_text(stored("main.cpuprofile"), tt_test_json(PROFILE).ptr);
    tt_inspector_free(target.inspector);
}

START_TEST(saves_a_profile_with_the_scripts_that_it_names)
{
    struct fixture fixture = {0};
    tt_test_write("a.map", tt_str_of(MAP));
    save_profile(
        &fixture,
        tt_test_format(
            "{'id':1,'result':{'profile':" PROFILE "}}|{'id':2}|" PARSED("1", "")
                PARSED("2", ",'url':'file://%s/a.js','sourceMapURL':'a.map'") PARSED(
                    "3", "") "{'id':3}|{'id':4,'result':{'scriptSource':'f(\\ud800)'}}|{'id':5}|",
            tt_test_directory()));
    ck_assert_str_eq(finish(&fixture), "index.js=f(\xEF\xBF\xBD)+map");
    ck_assert_str_eq(tt_test_heard(),
                     "{'id':1,'method':'Profiler.stop'}|"
                     "{'id':2,'method':'Debugger.setSkipAllPauses','params':{'skip':true}}|"
                     "{'id':3,'method':'Debugger.enable'}|"
                     "{'id':4,'method':'Debugger.getScriptSource','params':{'scriptId':'2'}}|"
                     "{'id':5,'method':'Debugger.disable'}|");
}

START_TEST(keeps_the_profile_if_the_sources_cannot_be_had)
{
    struct fixture fixture = {0};
    save_profile(&fixture, "{'id':1,'result':{'profile':" PROFILE "}}|");
    ck_assert_uint_eq(tt_manifest_file_count(&fixture.recorder.manifest), 1);
    tt_assert_holds(fixture.warning, "Not all sampled scripts were stored");
    ck_assert_str_eq(finish(&fixture), "");
}

START_TEST(fails_if_no_profiler_was_running)
{
    struct fixture fixture = {0};
    struct tt_error err = {0};
    struct tt_target target = {tt_test_inspector("{'id':1,'method':'Profiler.stop'}|")};
    ck_assert(!tt_profiler_save(begin(&fixture), target, (struct tt_recorded_file){"main"}, &err));
    ck_assert_str_eq(err.message, "the inspector answered Profiler.stop with no profile");
    finish(&fixture);
    tt_inspector_free(target.inspector);
}

TT_RUN_TESTS(stores_each_script_once_under_a_safe_name, stores_nothing_if_told_so,
             takes_a_map_from_a_data_url_or_beside_a_local_script,
             fetches_a_map_from_the_scripts_own_origin_only,
             stores_no_file_that_is_neither_a_script_nor_a_map,
             saves_a_profile_with_the_scripts_that_it_names,
             keeps_the_profile_if_the_sources_cannot_be_had, fails_if_no_profiler_was_running)
