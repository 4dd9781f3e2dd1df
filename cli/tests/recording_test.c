/* Reading the directories that `record` writes. */
#include "tests/shell.h"

#define ROWS " -q -n 0 --format csv"
#define SELF_TIMES ROWS " | awk -F, 'NR > 1 && $1 { printf \"%%s=%%s \", $6, $1 }'"

/* From `start` ms on, `first` runs for 2 ms and then `second` for 3. */
static void write_profile(const char *path, int start, const char *first, const char *second)
{
    shell_output("mkdir -p \"$(dirname \"$TMP/%s\")\"", path);
    tt_test_write(path,
                  tt_test_json(tt_test_format(
                      "{'nodes':[{'id':1,'callFrame':{'functionName':'(root)'},'children':[2,3]},"
                      "{'id':2,'callFrame':{'functionName':'%s'}},{'id':3,'callFrame':{'"
                      "functionName':'%s'}}],"
                      "'startTime':%d000,'endTime':%d000,'samples':[2,2,3,3,3],"
                      "'timeDeltas':[0,1000,1000,1000,1000]}",
                      first, second, start, start + 5)));
}

static void write_manifest(const char *directory, const char *files, const char *more)
{
    shell_output("mkdir -p $TMP/%s", directory);
    tt_test_write(tt_test_format("%s/recording.json", directory),
                  tt_test_json(tt_test_format("{'version':1,'files':[%s]%s}", files, more)));
}

#define APP "{'path':'app','type':'cpu-profile','pid':7,'tid':0,'name':'app.js'}"
#define JOB "{'path':'job','type':'cpu-profile','pid':7,'tid':1,'name':'job.js'}"
#define NPM "{'path':'npm','type':'cpu-profile','pid':6,'tid':0,'name':'npm','launcher':true}"
#define HEAP "{'path':'heap','type':'heap-profile','pid':7,'tid':0,'name':'app.js'}"
#define HEAP_PROFILE "testdata/fuzz/heapprofile/two-functions.heapprofile"

static void write_recording(const char *directory, int start, const char *more)
{
    write_profile(tt_test_format("%s/app", directory), start, "boot", "serve");
    write_manifest(directory, APP, more);
}

static const char *self_times(const char *arguments)
{
    return shell_output("cd $TMP && trace-tool top %s" SELF_TIMES, arguments);
}

START_TEST(only_the_listed_files_are_read_and_they_take_their_names)
{
    write_profile("r/app", 10, "boot", "serve");
    write_profile("r/job", 10, "hash", "hash");
    write_profile("r/stray.cpuprofile", 10, "stray", "stray");
    write_manifest("r", APP "," JOB, "");
    const char *expected = "hash=5000000 serve=3000000 boot=2000000 ";
    ck_assert_str_eq(self_times("r"), expected);
    ck_assert_str_eq(self_times("r/recording.json"), expected);
    ck_assert_str_eq(shell_output("cd $TMP/r && trace-tool top recording.json" SELF_TIMES),
                     expected);
    ck_assert_str_eq(shell_output("trace-tool info -q --format csv $TMP/r | cut -d, -f1,2,6,7"),
                     "pid,tid,name,process\n7,0,app.js,app.js\n7,1,job.js,app.js\n");
    ck_assert_str_eq(self_times("r --thread job.js"), "hash=5000000 ");
}
END_TEST

START_TEST(a_profile_and_a_trace_log_of_one_thread_are_one_named_thread)
{
    write_profile("r/app", 10, "boot", "serve");
    tt_test_write(
        "r/log",
        tt_test_json(
            "[{'ph':'M','pid':7,'tid':7,'name':'thread_name','args':{'name':'JavaScriptMainThread'}"
            "},"
            "{'ph':'M','pid':7,'tid':7,'name':'process_name','args':{'name':'node'}},"
            "{'ph':'X','pid':7,'tid':7,'ts':11000,'dur':10,'cat':'v8','name':'MinorGC'}]"));
    write_manifest("r", APP ",{'path':'log','type':'trace','pid':7}", "");
    ck_assert_str_eq(shell_output("trace-tool info -q --format csv $TMP/r | cut -d, -f1,4-7"),
                     "pid,events,samples,name,process\n7,1,5,app.js,app.js\n");
}
END_TEST

#define NODE_EVENT(ph, ts, rest) ",{'ph':'" ph "','pid':7,'tid':7,'ts':" #ts "," rest "}"
#define NODE_REQUEST(id, url, start, end)                                                        \
    NODE_EVENT("b", start,                                                                       \
               "'cat':'node.http','name':'http.server.request','id':" #id ",'args':{'url':'" url \
               "','request':" #id ",'cpu':30}")                                                  \
    NODE_EVENT("e", end, "'cat':'node.http','name':'http.server.request','id':" #id)
#define NODE_TURN(id, start) \
    NODE_EVENT("X", start,   \
               "'dur':20,'cat':'node.turn','name':'(request)','args':{'request':" #id "}")
#define NODE_PAUSE(start, dur) \
    NODE_EVENT("X", start, "'dur':" #dur ",'cat':'devtools.timeline,v8','name':'MinorGC'")

/* The samples are at 10 and 11 ms in `first`, and at 12, 13 and 14 ms in serve(). */
static void write_node_recording(const char *first, const char *events)
{
    write_profile("r/app", 10, first, "serve");
    tt_test_write("r/log", tt_test_json(tt_test_format(
                               "[{'ph':'M','pid':7,'tid':7,'name':'thread_name','args':{'name':'"
                               "JavaScriptMainThread'}}%s]",
                               events)));
    write_manifest("r", APP ",{'path':'log','type':'trace','pid':7,'tid':0,'name':'app.js'}", "");
}

START_TEST(a_pause_in_node_takes_its_exact_time_and_the_profile_keeps_its_total)
{
    write_node_recording("(program)", NODE_PAUSE(10900, 300) NODE_PAUSE(12500, 200));
    ck_assert_str_eq(self_times("r"), "serve=2800000 (program)=1700000 MinorGC=500000 ");
    ck_assert_str_eq(shell_output("trace-tool info -q --format csv $TMP/r | cut -d, -f3 | tail -1"),
                     "5000000\n");
}
END_TEST

/* The reader gives the (program) sample the stack before it, though it fell in the next turn. */
START_TEST(a_sample_in_node_without_a_stack_brings_no_function_to_another_request)
{
    write_node_recording("parse",
                         NODE_REQUEST(1, "/a", 9000, 14500) NODE_REQUEST(2, "/b", 9000, 14500)
                             NODE_TURN(1, 9990) NODE_TURN(2, 10990) NODE_TURN(2, 11990));
    tt_test_write(
        "r/app",
        tt_test_json("{'nodes':[{'id':1,'callFrame':{'functionName':'(root)'},'children':[2,3]},"
                     "{'id':2,'callFrame':{'functionName':'(program)'}},"
                     "{'id':3,'callFrame':{'functionName':'route'},'children':[4,5]},"
                     "{'id':4,'callFrame':{'functionName':'a'}},"
                     "{'id':5,'callFrame':{'functionName':'b'}}],"
                     "'startTime':10000,'endTime':13000,'samples':[4,2,5],"
                     "'timeDeltas':[0,1000,1000]}"));
    ck_assert_str_eq(self_times("r --route /a"), "a=2000000 ");
    ck_assert_str_eq(self_times("r --route /b"), "b=1000000 ");
}
END_TEST

START_TEST(a_turn_in_node_owns_the_whole_of_each_sample_that_was_taken_in_it)
{
    write_node_recording("parse",
                         NODE_REQUEST(1, "/a", 10500, 14500) NODE_REQUEST(2, "/b", 11500, 13000)
                             NODE_TURN(1, 10990) NODE_TURN(2, 11990) NODE_PAUSE(12900, 200)
                                 NODE_TURN(1, 13500) NODE_TURN(1, 13990));
    ck_assert_str_eq(self_times("r --route /a"), "parse=1000000 serve=1000000 ");
    ck_assert_str_eq(self_times("r --route /b"), "serve=1800000 MinorGC=200000 ");
    ck_assert_str_eq(self_times("r --by route"), "/a=2000000 /b=2000000 (no route)=1000000 ");
    tt_assert_holds(shell_output("trace-tool requests -q --route /b $TMP/r | tr -s ' '"),
                    "1.500 ms 30.00 us /b");
}
END_TEST

START_TEST(routes_in_node_say_what_they_need)
{
    write_node_recording("parse", NODE_REQUEST(1, "/a", 10500, 14500));
    tt_assert_holds(shell_output("trace-tool top --route /a $TMP/r 2>&1"), "--per-request");
    tt_assert_holds(shell_output("trace-tool top --by route $TMP/r 2>&1"), "--per-request");
}
END_TEST

START_TEST(launchers_are_left_out_unless_asked_for_or_alone)
{
    write_profile("r/app", 10, "boot", "serve");
    write_profile("r/npm", 1, "resolve", "resolve");
    write_manifest("r", NPM "," APP, "");
    ck_assert_str_eq(self_times("r"), "serve=3000000 boot=2000000 ");
    ck_assert_str_eq(self_times("r --process ."), "resolve=5000000 serve=3000000 boot=2000000 ");
    tt_assert_holds(shell_output("trace-tool info -q $TMP/r"),
                    "1 launcher, such as npm, is left out");
    write_manifest("r", NPM, "");
    ck_assert_str_eq(self_times("r"), "resolve=5000000 ");
}
END_TEST

START_TEST(the_warmup_is_left_out_unless_a_window_is_given)
{
    write_recording("runs/a", 10, ",'warmup_until':12000000");
    ck_assert_str_eq(self_times("runs/a"), "serve=3000000 ");
    ck_assert_str_eq(self_times("runs/a --since 0s"), "serve=3000000 boot=2000000 ");
    ck_assert_str_eq(self_times("runs/a --until 3ms"), "serve=1000000 ");
    ck_assert_str_eq(self_times("runs/a --until 1ms"), "boot=1000000 ");
    write_recording("runs/b", 1, ",'warmup_until':2000000");
    ck_assert_str_eq(self_times("runs"), "serve=6000000 boot=1000000 ");
    write_recording("runs/b", 9, "");
    ck_assert_str_eq(self_times("runs"), "serve=6000000 boot=4000000 ");
    tt_assert_holds(shell("trace-tool top $TMP/runs").err, "1 warm-up is not left out");
}
END_TEST

static const char *count_runs(const char *arguments)
{
    json_t *result =
        shell_json(shell_output("cd $TMP && trace-tool check -q --summarize %s", arguments));
    const json_t *runs = json_object_get(result, "runs");
    const char *counts =
        tt_test_format("%zu of %d", json_array_size(runs),
                       (int)json_integer_value(json_object_get(json_array_get(runs, 0), "files")));
    json_decref(result);
    return counts;
}

START_TEST(a_recording_is_one_run_and_a_directory_of_them_is_several)
{
    for (const char *name = "abc"; *name; name++) {
        write_profile(tt_test_format("all/runs/%c/app", *name), 10, "boot", "serve");
        write_profile(tt_test_format("all/runs/%c/job", *name), 10, "hash", "hash");
        write_manifest(tt_test_format("all/runs/%c", *name), APP "," JOB, "");
    }
    ck_assert_str_eq(count_runs("all/runs/a"), "1 of 2");
    ck_assert_str_eq(count_runs("all/runs/a/recording.json all/runs/b/"), "2 of 2");
    ck_assert_str_eq(count_runs("all/runs"), "3 of 2");
    tt_assert_holds(shell_failure(2, "trace-tool check --summarize $TMP/all"),
                    "holds several recordings");
    tt_assert_holds(shell_failure(2, "trace-tool check --summarize $TMP/all/runs $TMP/all/runs/b"),
                    "given twice");
}
END_TEST

START_TEST(time_is_the_default_and_bytes_are_the_heap_profiles)
{
    write_profile("r/app", 10, "boot", "serve");
    write_manifest("r", APP, "");
    tt_assert_holds(shell_failure(2, "trace-tool top --metric bytes $TMP/r"), "--allocations");
    write_manifest("r", HEAP "," APP, ",'warmup_until':1");
    write_profile("plain/CPU.1.1.7.0.1.cpuprofile", 10, "boot", "serve");
    shell_output("cp " HEAP_PROFILE
                 " $TMP/r/heap && cp $TMP/r/heap $TMP/plain/Heap.1.1.7.0.2.heapprofile");
    for (int i = 0; i < 2; i++) {
        const char *path = i ? "plain" : "r";
        ck_assert_str_eq(self_times(path), "serve=3000000 boot=2000000 ");
        ck_assert_str_eq(self_times(tt_test_format("--metric wall %s", path)), self_times(path));
        ck_assert_str_eq(self_times(tt_test_format("--metric bytes %s", path)), "a=4096 b=512 ");
        ck_assert_str_eq(count_runs(path), "1 of 1");
        tt_assert_holds(
            shell_output("cd $TMP && trace-tool diff -q --metric bytes --format json %s %s", path,
                         path),
            "\"bytes\"");
    }
    shell_output("rm $TMP/plain/CPU*");
    ck_assert_str_eq(self_times("plain"), "a=4096 b=512 ");
}
END_TEST

#define MINIFIED "{'path':'node-minified.cpuprofile','type':'cpu-profile'}"

START_TEST(stored_maps_are_used_and_the_disk_is_not)
{
    shell_output("mkdir $TMP/r $TMP/build && cp testdata/symbols/app.min.js* $TMP/r &&\n"
                 "cp $TMP/r/app.min.js* $TMP/build && sed "
                 "\"s|file:[^\\\"]*/app.min|file://$TMP/build/app.min|g\" "
                 "testdata/symbols/node-minified.cpuprofile >$TMP/r/node-minified.cpuprofile");
    const char *script = tt_test_format("{'url':'file://%s/build/app.min.js','path':'app.min.js'",
                                        tt_test_directory());
    write_manifest("r", MINIFIED, tt_test_format(",'sources':[%s}]", script));
    tt_assert_lacks(self_times("r"), "cheapestRoute");
    shell_output("echo 'another build' >$TMP/build/app.min.js");
    write_manifest("r", MINIFIED,
                   tt_test_format(",'sources':[%s,'map':'app.min.js.map'}]", script));
    tt_assert_holds(self_times("r"), "cheapestRoute=314552000 ");
    tt_assert_holds(shell_failure(2, "trace-tool top $TMP/r -o $TMP/r/app.min.js.map"),
                    "is an input");
    tt_assert_holds(shell_failure(2, "trace-tool top $TMP/r -o $TMP/r/recording.json"),
                    "is an input");

    shell_output("cp -R $TMP/r $TMP/again");
    tt_assert_holds(self_times("r again"), "cheapestRoute=629104000 ");
    shell_output("echo >>$TMP/again/app.min.js && rm $TMP/build/*");
    tt_assert_holds(shell("trace-tool top $TMP/r $TMP/again").err, "recorded in several versions");
    shell_output("rm $TMP/r/app.min.js.map");
    tt_assert_holds(shell("trace-tool top $TMP/r").err, "app.min.js.map: the manifest lists it");
}
END_TEST

#define WORKERD_FILES(library)                                                      \
    "{'path':'library.cpuprofile.gz','type':'cpu-profile','worker':'" library "'}," \
    "{'path':'catalog.cpuprofile.gz','type':'cpu-profile','worker':'catalog'},"     \
    "{'path':'trace.perfetto.gz','type':'trace'}"

START_TEST(a_profile_is_merged_into_the_worker_that_the_manifest_names)
{
    for (int i = 0; i < 2; i++) {
        const char *name = i ? "wrangler" : "overlap";
        shell_output("cp -R testdata/workers/%s $TMP", name);
        const char *inferred = self_times(name);
        write_manifest(name, WORKERD_FILES("library"), "");
        ck_assert_str_eq(self_times(name), inferred);
    }
    write_manifest("overlap", WORKERD_FILES("catalog"), "");
    tt_assert_holds(shell("trace-tool top $TMP/overlap").err, "no turn of the profile's Worker");
    tt_assert_holds(shell_output("trace-tool txt --raw $TMP/overlap | head -n 1"), "# byte 0");
}
END_TEST

START_TEST(info_shows_the_manifest_and_every_command_its_warnings)
{
    write_recording(
        "r", 10,
        ",'command':['node','my app.js'],'versions':[{'name':'node','version':'20.1.0'}],"
        "'machine':{'os':'Linux','arch':'x86_64','processors':2,'memory':8589934592},"
        "'git':{'commit':'0123abc','modified':true},'throttle':4,'later':{},"
        "'processes':[{'role':'program','pid':7,'exit_status':3,'cpu_time':1500000000,"
        "'peak_memory':52428800}],'warnings':['It \\u001b rained.','It snowed.']");
    struct shell_result info = shell("trace-tool info $TMP/r | tr -s ' '");
    tt_assert_holds(info.out,
                    "command node 'my app.js'\nversions node 20.1.0\n"
                    "machine Linux x86_64, 2 processors, 8.0 GiB\ncommit 0123abc (modified)\n");
    tt_assert_holds(info.out, "7 program 3 no 1.500 s 50.0 MiB\n");
    tt_assert_holds(info.out, "cpuThrottling 4");
    tt_assert_holds(info.err, "rained. It snowed.");
    tt_assert_lacks(info.err, "\033");
    tt_assert_holds(shell("trace-tool diff $TMP/r $TMP/r").err,
                    "r: the program exited with status 3");
    tt_assert_holds(shell_output("trace-tool info -q --format json $TMP/r"),
                    "\"peak_memory\": 52428800");
}
END_TEST

START_TEST(a_broken_recording_is_an_error_that_says_why)
{
    static const char *const cases[][2] = {
        {"", "not valid JSON"},
        {"{'version':1,'files':[", "byte 22: the manifest is not valid JSON"},
        {"{'version':2,'files':7}", "has version 2"},
        {"{'files':[" APP "]}", "\"version\" must be"},
        {"[]", "\"version\" must be"},
        {"{'version':1}", "at least one file"},
        {"{'version':1,'files':[3]}", "\"files\" must be a list of objects"},
        {"{'version':1,'files':[{'path':'app'}]}", "\"type\""},
        {"{'version':1,'files':[" APP "],'warmup_until':'1s'}",
         "\"warmup_until\" must be an integer"},
        {"{'version':1,'files':[" APP "," APP "]}", "r/app twice"},
        {"{'version':1,'files':[" JOB "]}", "r/job: No such file or directory, but"},
        {"{'version':1,'files':[{'path':'fifo','type':'trace'}]}", "not a regular file"},
        {"{'version':1,'files':[{'path':'recording.json','type':'trace'}]}", "no trace"},
        {"{'version':1,'files':[{'path':'../outside','type':'trace'}]}", "leads out"},
        {"{'version':1,'files':[{'path':'/app','type':'trace'}]}", "leads out"},
        {"{'version':1,'files':[{'path':'link','type':'trace'}]}", "'link' leads out"},
        {"{'version':1,'files':[" APP "],'sources':[{'url':'a','map':'link'}]}", "leads out"},
    };
    write_profile("runs/r/app", 10, "boot", "serve");
    shell_output("cd $TMP/runs/r && cp app ../outside && ln -s ../outside link && mkfifo fifo");
    for (size_t i = 0; i < TT_COUNT(cases); i++) {
        tt_test_write("runs/r/recording.json", tt_test_json(cases[i][0]));
        tt_assert_holds(shell_failure(3, "trace-tool top $TMP/runs/r"), cases[i][1]);
        tt_assert_holds(shell_failure(3, "trace-tool check --summarize $TMP/runs"), cases[i][1]);
    }
}
END_TEST

START_TEST(a_trace_that_has_the_manifests_name_is_still_a_trace)
{
    write_profile("r/recording.json", 10, "boot", "serve");
    ck_assert_str_eq(self_times("r"), "serve=3000000 boot=2000000 ");
    ck_assert_str_eq(self_times("r/recording.json"), self_times("r"));
}
END_TEST

START_TEST(a_picture_of_a_recording_with_one_file_has_the_recordings_name)
{
    write_recording("shop", 10, "");
    tt_assert_holds(shell_output("trace-tool flamegraph -q $TMP/shop"), "<title>shop</title>");
}
END_TEST

#define VERSION_1 " testdata/recording-v1"

START_TEST(a_real_recording_of_version_1_still_reads)
{
    const char *top = shell_output("trace-tool top" VERSION_1 ROWS);
    tt_assert_holds(top, "priceCart,file:///srv/shop/src/server.ts,10,10");
    tt_assert_lacks(top, "warmCache");
    tt_assert_holds(shell_output("trace-tool report -q" VERSION_1), "its warm-up is left out");
    tt_assert_holds(shell_output("trace-tool top --since 0s --thread indexer.js" VERSION_1 ROWS),
                    ",36,buildIndex,");
    tt_assert_holds(shell_output("trace-tool top --metric bytes" VERSION_1 SELF_TIMES),
                    " warmCache=1311040 ");
    ck_assert_str_eq(shell_output("trace-tool requests" VERSION_1 ROWS " | grep -c /cart"), "3\n");
    tt_assert_holds(shell_output("trace-tool info" VERSION_1), "node 20.20.2");
}
END_TEST

TT_RUN_TESTS(a_real_recording_of_version_1_still_reads,
             a_picture_of_a_recording_with_one_file_has_the_recordings_name,
             only_the_listed_files_are_read_and_they_take_their_names,
             a_profile_and_a_trace_log_of_one_thread_are_one_named_thread,
             a_pause_in_node_takes_its_exact_time_and_the_profile_keeps_its_total,
             a_sample_in_node_without_a_stack_brings_no_function_to_another_request,
             a_turn_in_node_owns_the_whole_of_each_sample_that_was_taken_in_it,
             routes_in_node_say_what_they_need, launchers_are_left_out_unless_asked_for_or_alone,
             the_warmup_is_left_out_unless_a_window_is_given,
             a_recording_is_one_run_and_a_directory_of_them_is_several,
             time_is_the_default_and_bytes_are_the_heap_profiles,
             stored_maps_are_used_and_the_disk_is_not,
             a_profile_is_merged_into_the_worker_that_the_manifest_names,
             info_shows_the_manifest_and_every_command_its_warnings,
             a_broken_recording_is_an_error_that_says_why,
             a_trace_that_has_the_manifests_name_is_still_a_trace)
