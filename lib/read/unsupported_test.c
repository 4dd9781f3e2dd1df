#include "testing/traces.h"

START_TEST(names_binary_formats_and_their_converters)
{
    tt_assert_holds(tt_test_load_error(TT_BYTES_OF("PERFILE2h\0\0\0")), "`perf script -i FILE");
    tt_assert_holds(tt_test_load_error(TT_BYTES_OF("PK\3\4\24\0")), "a zip archive");
    tt_assert_holds(tt_test_load_error(TT_BYTES_OF("\3757zXZ\0\0\4")), "`xz -dc FILE");
    tt_assert_holds(tt_test_load_error(TT_BYTES_OF("BZh91AY&SY\1")), "`bzip2 -dc FILE");
}
END_TEST

START_TEST(names_an_archive_inside_gzip)
{
    struct tt_str tar =
        tt_test_join(tt_str_of(tt_test_format("%-257s", "trace.json")), TT_BYTES_OF("ustar  \0"));
    tt_assert_holds(tt_test_load_error(tt_test_gzip(tar)), "a tar archive");
}
END_TEST

START_TEST(names_json_formats_from_their_start)
{
    tt_assert_holds(
        tt_test_load_error(tt_test_json("{'edges':[],'snapshot':{'meta':{'node_fields':[")),
        "a V8 heap snapshot");
    tt_assert_holds(tt_test_load_error(tt_test_json("{'libs':[],'meta':{'x':1,'stackwalk':1}}")),
                    "a Firefox (Gecko) profile");
    tt_assert_holds(tt_test_load_error(tt_test_json("{'$schema':'speedscope.app/schema.json'}")),
                    "a speedscope file");
    tt_assert_holds(tt_test_load_error(tt_test_json("{'name':'x','shared':{'frames':[]}}")),
                    "a speedscope file");
}
END_TEST

START_TEST(a_trace_with_such_members_is_still_read)
{
    tt_assert_reads(tt_test_json("{'meta':{'a':1},'traceEvents':[{'ph':'X','name':'a','ts':1,"
                                 "'dur':2}],'shared':{'frames':[]}}"),
                    "a 1000+2000", "");
}
END_TEST

TT_RUN_TESTS(names_binary_formats_and_their_converters, names_an_archive_inside_gzip,
             names_json_formats_from_their_start, a_trace_with_such_members_is_still_read)
