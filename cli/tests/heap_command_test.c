/* heap, on the snapshots of a made-up service. `make check-record` has real ones. */
#include "testing/service_heap.h"
#include "testing/snapshots.h"
#include "tests/shell.h"

#define THREE "[123].heapsnapshot"
#define CACHE "global > .handle: handle() > var cache: Map"

static const char *heap(const char *arguments)
{
    return shell_output("cd $TMP && trace-tool heap %s", arguments);
}

/* The values of some keys, in the row of a JSON list that has this name. */
static const char *values(const char *arguments, const char *list, const char *name,
                          const char *keys)
{
    json_t *result = shell_json(heap(tt_test_format("-n 0 --format json %s", arguments)));
    json_t *rows = json_object_get(result, list), *found = json_array();
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        if (strcmp(json_string_value(json_object_get(row, "name")), name) != 0)
            continue;
        for (struct tt_str rest = tt_str_of(keys), key; tt_str_split(&rest, ' ', &key);)
            json_array_append(found, json_object_get(row, tt_test_string(key)));
    }
    char *text = json_dumps(found, JSON_COMPACT), *kept = tt_test_format("%s", text);
    free(text);
    json_decref(found);
    json_decref(result);
    for (char *quote = kept; (quote = strchr(quote, '"'));)
        *quote = '\'';
    return kept;
}

static const char *verdict_on(struct tt_test_service service)
{
    tt_test_write_service_heaps(service, 3);
    const char *text = heap(THREE);
    return tt_test_string((struct tt_str){text, strcspn(text, "\n")});
}

START_TEST(a_leak_has_its_root_growth_path_and_place)
{
    ck_assert_str_eq(verdict_on((struct tt_test_service){TT_TEST_LISTENERS, 12}), "Found 1 leak.");
    tt_assert_holds(
        heap(THREE),
        "Leak: Session at server.js:4:1 grows by 12 objects and 1.82 kB in each snapshot.\n\n"
        "held in      of          defined at\n"
        "var session  onChange()  server.js:20:1\n"
        "[]           Map\n"
        "var cache    handle()    server.js:12:1\n");
    tt_assert_holds(heap(THREE),
                    "They retain 12 (string) (480 B), 12 Function (384 B), 12 Item (288 B)");
    ck_assert_str_eq(values(THREE, "rows", "Session",
                            "verdict held_by count self total distance added removed path"),
                     "['leak',null,36,1440,2304,8,24,0,'" CACHE
                     " > []: onChange() > var session: Session']");
    ck_assert_str_eq(values(THREE, "rows", "Item", "verdict held_by"), "['leak','Session']");
    ck_assert_str_eq(values(THREE, "rows", "Map", "verdict"), "['none']");
}
END_TEST

START_TEST(a_full_cache_is_no_leak)
{
    static const struct tt_test_service caches[] = {
        {TT_TEST_SESSIONS, 12, 12},        /* turns over wholly */
        {TT_TEST_SESSIONS, 12, 24},        /* is still filling at the first snapshot */
        {TT_TEST_KEYS, 12, 24},            /* while the engine's strings grow */
        {TT_TEST_SESSIONS, 12, 24, 40000}, /* and resizes its table */
        {TT_TEST_KEYS, 3},                 /* too little to tell from noise */
    };
    for (size_t i = 0; i < TT_COUNT(caches); i++)
        tt_assert_holds(verdict_on(caches[i]), "No leak: ");
    heap("--fail-on-leak " THREE);
}
END_TEST

START_TEST(growth_that_slows_is_told_apart)
{
    tt_assert_holds(verdict_on((struct tt_test_service){TT_TEST_SESSIONS, 12, 26}), "only slowed");
    tt_assert_holds(heap("--fail-on-leak " THREE), "Slowing: Session");
    tt_assert_holds(verdict_on((struct tt_test_service){TT_TEST_SESSIONS, 12, 36}), "Found 1 leak");
    tt_test_write_service_heaps((struct tt_test_service){TT_TEST_SESSIONS, 12, 36}, 4);
    tt_assert_holds(heap("[1234].heapsnapshot"), "No leak: ");
}
END_TEST

START_TEST(small_leaks_and_those_without_a_class)
{
    ck_assert_str_eq(verdict_on((struct tt_test_service){TT_TEST_DIALOGS, 1}), "Found 1 leak.");
    ck_assert_str_eq(values(THREE, "leaks", "Detached <div>", "count_growth"), "[1]");
    verdict_on((struct tt_test_service){TT_TEST_KEYS, 12});
    ck_assert_str_eq(values(THREE, "leaks", "(string)", "count_growth growth"), "[12,480]");
    verdict_on((struct tt_test_service){.table_growth = 40000});
    ck_assert_str_eq(values(THREE, "leaks", "Map", "count_growth growth path"),
                     "[0,40000,'" CACHE "']");
    tt_assert_holds(heap(THREE), "one object that grows by at least 40.0 kB");
}
END_TEST

START_TEST(the_browsers_own_records_are_no_leak)
{
    tt_test_write_service_heaps((struct tt_test_service){TT_TEST_DIALOGS, 1}, 3);
    shell_output(
        "cd $TMP && for n in 1 2 3; do sed 's/<div>/LargestContentfulPaint/' $n.* >$n; done");
    tt_assert_holds(heap("1 2 3"), "No leak: ");
}
END_TEST

START_TEST(a_leak_fails_unless_its_root_is_ignored)
{
    tt_test_write_service_heaps((struct tt_test_service){TT_TEST_SESSIONS, 12}, 3);
    shell_failure(1, "trace-tool heap --fail-on-leak $TMP");
    shell_failure(1, "trace-tool heap --fail-on-leak --ignore Item $TMP");
    ck_assert_str_eq(values("--ignore Item .", "rows", "Item", "verdict"), "['ignored']");
    tt_assert_holds(heap("--fail-on-leak --ignore x --ignore ^Sess ."),
                    "apart from what is ignored");
    ck_assert_str_eq(values("--ignore Session .", "rows", "Item", "verdict"), "['ignored']");
    tt_assert_holds(shell_failure(2, "trace-tool heap --fail-on-leak $TMP/[12].*"),
                    "at least three");
    tt_assert_holds(shell_failure(2, "trace-tool heap --ignore '(' $TMP"), "--ignore");
}
END_TEST

START_TEST(two_snapshots_give_what_was_added_and_removed)
{
    tt_test_write_service_heaps((struct tt_test_service){TT_TEST_SESSIONS, 12, 20}, 2);
    ck_assert_str_eq(
        values(".", "rows", "Session", "count added removed removed_size self_change verdict"),
        "[20,12,4,160,320,null]");
    tt_assert_holds(heap("."), "12, 20     12        4  +320 B");
    tt_test_write_service_heaps((struct tt_test_service){TT_TEST_SESSIONS, 12}, 2);
    tt_assert_holds(shell_failure(2, "trace-tool heap $TMP/2.* $TMP/1.*"), "oldest first");
}
END_TEST

START_TEST(a_snapshot_that_is_given_twice_hides_no_leak)
{
    tt_test_write_service_heaps((struct tt_test_service){TT_TEST_SESSIONS, 12}, 3);
    tt_assert_holds(shell_failure(2, "cd $TMP && trace-tool heap [123].* 3.*"),
                    "3.heapsnapshot and 3.heapsnapshot are the same snapshot");
    tt_assert_lacks(heap("3.* 3.*"), "Session");
    tt_assert_holds(shell_failure(2, "cd $TMP && gzip -k 1.* && trace-tool heap ."),
                    "1.heapsnapshot.gz are the same snapshot");
    tt_test_write("recording.json", tt_test_json("{'version':1,'files':["
                                                 "{'path':'1.heapsnapshot','type':'heap-snapshot'},"
                                                 "{'path':'b','type':'heap-snapshot'},"
                                                 "{'path':'c','type':'heap-snapshot'}]}"));
    shell_output("cd $TMP && cp 1.heapsnapshot b && cp b c");
    tt_assert_holds(heap("."), "No leak: "); /* the process was idle */
}
END_TEST

START_TEST(different_processes_are_compared_by_class)
{
    tt_test_write_service_heaps((struct tt_test_service){TT_TEST_SESSIONS, 2}, 3);
    tt_test_write("1.heapsnapshot",
                  TT_TEST_SNAPSHOT({"synthetic", "", 0, "shortcut:global>2"},
                                   {"object", "Session", 40, .line = 99},
                                   {"object", "global", 16, "property:a>1|property:b>3"},
                                   {"object", "Gone", 8}));
    tt_assert_holds(heap(THREE), "of different processes");
    ck_assert_str_eq(values(THREE, "rows", "Session", "count count_change added verdict"),
                     "[6,5,null,null]");
    ck_assert_str_eq(values(THREE, "rows", "Gone", "count self_change path"), "[0,-8,null]");
    tt_assert_holds(shell_failure(2, "trace-tool heap --fail-on-leak $TMP"), "of one process");
}
END_TEST

START_TEST(one_snapshot_shows_where_the_memory_is)
{
    tt_test_write_service_heaps((struct tt_test_service){TT_TEST_DIALOGS, 60}, 1);
    ck_assert_str_eq(values(".", "largest", "Map", "count size path"), "[1,6320,'" CACHE "']");
    ck_assert_str_eq(values(".", "detached", "Detached <div>", "count size"), "[60,3840]");
    ck_assert_str_eq(values(".", "detached", "Detached <p>", "count"), "[]");
    ck_assert_str_eq(values(".", "duplicate_strings", "(string)", "count size"), "[60,2360]");
    const char *text = heap("1.heapsnapshot");
    tt_assert_holds(text, "var cache: Map > []\n");
    tt_assert_lacks(text, "(compiled code)");
    ck_assert_str_eq(text, shell_output("gzip $TMP/1.* && trace-tool $TMP/1.*"));
}
END_TEST

START_TEST(strings_and_keys_are_printed_only_when_asked)
{
    static const char *const views[] = {"1.*", "--name . 1.*", "[12].*", THREE};
    tt_test_write_service_heaps((struct tt_test_service){TT_TEST_PROPERTIES, 12}, 3);
    for (size_t i = 0; i < TT_COUNT(views); i++) {
        tt_assert_lacks(heap(tt_test_format("-n 0 %s", views[i])), "secret");
        tt_assert_lacks(heap(tt_test_format("-n 0 --format json %s", views[i])), "secret");
    }
    tt_assert_holds(heap("--strings 3.*"), "(string) \"secret\"");
    ck_assert_str_eq(values("--name Session 1.*", "paths", "Session", "count path"),
                     "[12,'" CACHE " > [key]: Session']");
}
END_TEST

START_TEST(a_token_is_a_key_even_if_it_could_be_an_identifier)
{
    tt_test_write(
        "1.heapsnapshot",
        TT_TEST_SNAPSHOT({"synthetic", "", 0, "shortcut:global>1"},
                         {"object", "global", 16,
                          "property:a3f09c71d2>2|property:e54b8d206f>3|property:sha256>4"},
                         {"object", "Session", 40}, {"object", "Session", 40},
                         {"object", "Session", 40}));
    ck_assert_str_eq(values("--name Session 1.*", "paths", "Session", "count path"),
                     "[2,'global > [key]: Session',1,'global > .sha256: Session']");
}
END_TEST

START_TEST(paths_are_grouped_and_their_repeats_folded)
{
    tt_test_write_service_heaps((struct tt_test_service){TT_TEST_LIST, 12}, 3);
    ck_assert_str_eq(values("--name ^Item 3.*", "paths", "Item", "count size path"),
                     "[34,816,'" CACHE " > []: Session > .next: Session (repeated) > .item: Item',"
                     "1,24,'" CACHE " > []: Session > .next: Session > .item: Item',"
                     "1,24,'" CACHE " > []: Session > .item: Item']");
    tt_assert_holds(heap("--name Session 3.*"), "34 Session objects retain 2.18 kB:\n\nheld in ");
    tt_assert_holds(heap("--name Session 3.*"), "\n.next (repeated)  Session   server.js:4:1\n");
    tt_assert_holds(heap("--name Nothing 3.*"), "No class matches");
    ck_assert_str_eq(values(THREE, "leaks", "Session", "count_growth"), "[12]");
}
END_TEST

START_TEST(a_directory_is_read_in_the_order_of_its_numbers)
{
    tt_test_write_service_heaps((struct tt_test_service){TT_TEST_SESSIONS, 12}, 3);
    shell_output(
        "cd $TMP && mkdir d && mv 1.* d/h-9 && mv 2.* d/h-10 && mv 3.* d/h-11 && echo x >d/notes");
    tt_assert_holds(heap("d"), "12, 24, 36");
    tt_assert_holds(shell_failure(3, "trace-tool heap testdata/recording-v1"), "no heap snapshot");
    tt_assert_holds(shell_failure(3, "trace-tool heap testdata/small.json"), "small.json");
}
END_TEST

START_TEST(each_heap_of_a_recording_gets_a_verdict)
{
    tt_test_write_service_heaps((struct tt_test_service){TT_TEST_SESSIONS, 1}, 3);
    shell_output("cd $TMP && for n in 1 2 3; do mv $n.* leaky-$n; done");
    tt_test_write_service_heaps((struct tt_test_service){TT_TEST_SESSIONS, 12, 12}, 3);
    const char *files = "";
    for (int n = 1; n <= 3; n++)
        files = tt_test_format(
            "%s%s{'path':'%d.heapsnapshot','type':'heap-snapshot','pid':5,'name':'a.js'},"
            "{'path':'leaky-%d','type':'heap-snapshot','pid':6,'name':'b.js'}",
            files, n > 1 ? "," : "", n, n);
    tt_test_write("recording.json",
                  tt_test_json(tt_test_format(
                      "{'version':1,'warnings':['It rained.'],'files':[%s]}", files)));
    struct shell_result result = shell("trace-tool heap --fail-on-leak $TMP");
    ck_assert_int_eq(result.status, 1);
    tt_assert_holds(result.out, "heap of         b.js, pid 6\n");
    tt_assert_holds(result.out, "\nnone     a.js, pid 5");
    tt_assert_holds(result.err, "It rained.");
}
END_TEST

START_TEST(a_control_character_in_a_name_cuts_no_sentence)
{
    tt_test_write_service_heaps((struct tt_test_service){TT_TEST_LISTENERS, 12}, 3);
    shell_output(
        "cd $TMP && for n in 1 2 3; do sed 's/Session/S\\\\u0000\\\\u001b/' $n.* >$n; done");
    tt_assert_holds(heap("1 2 3"),
                    "Leak: S\\x00\\x1b at server.js:4:1 grows by 12 objects and 1.82 kB");
    tt_assert_holds(heap("--name ^S 3"), "36 S\\x00\\x1b objects retain 2.30 kB:");
    tt_assert_lacks(heap("-n 0 --format markdown 1 2 3"), "\x1b");
    ck_assert_str_eq(values("1 2 3", "leaks", "S", "name"), "['S\\u0000\\u001B']");
}
END_TEST

START_TEST(a_table_that_is_cut_says_so)
{
    tt_test_write(
        "1.heapsnapshot",
        TT_TEST_SNAPSHOT({"synthetic", "", 0, "shortcut:global>1"},
                         {"object", "global", 16, "property:a>2|property:b>3|property:c>4"},
                         {"object", "Cart", 4000}, {"object", "Item", 3000},
                         {"object", "User", 2000}));
    const char *text = heap("--name 'Cart|Item|User' -n 2 1.*");
    tt_assert_holds(text, "Not shown: 1 class (-n 0 shows all).");
    tt_assert_holds(text, "Not shown: 2 paths (-n 0 shows all).");
    tt_assert_holds(heap("-n 1 1.*"), "Not shown: 2 rows (-n 0 shows all).");
    tt_assert_lacks(heap("-n 0 1.*"), "Not shown");
}
END_TEST

TT_RUN_TESTS(a_leak_has_its_root_growth_path_and_place, a_full_cache_is_no_leak,
             growth_that_slows_is_told_apart, small_leaks_and_those_without_a_class,
             the_browsers_own_records_are_no_leak, a_leak_fails_unless_its_root_is_ignored,
             two_snapshots_give_what_was_added_and_removed,
             a_snapshot_that_is_given_twice_hides_no_leak,
             different_processes_are_compared_by_class, one_snapshot_shows_where_the_memory_is,
             strings_and_keys_are_printed_only_when_asked,
             a_token_is_a_key_even_if_it_could_be_an_identifier,
             paths_are_grouped_and_their_repeats_folded,
             a_directory_is_read_in_the_order_of_its_numbers,
             each_heap_of_a_recording_gets_a_verdict,
             a_control_character_in_a_name_cuts_no_sentence, a_table_that_is_cut_says_so)
