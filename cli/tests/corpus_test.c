/* The report on real programs, each recorded healthy and with a planted fault. */
#include "testing/testing.h"
#include "tests/shell.h"

/* `blamed` is in the first finding's message, and `shown` in the output of its command. */
static const struct {
    const char *program, *fault, *kind;
    const char *code, *blamed, *quoted, *shown;
} programs[] = {
    {"chartjs", "gc-churn", "page", "gc-churn", "short-lived", "readings.map(", "meanOf"},
    {"eslint", "slow-plugin", "command", "slow-plugin", "eslint-plugin-house", "countUses(",
     "getTokens"},
    {"express", "sync-call", "server", "sync-call", "pbkdf2Sync under hashPassword",
     "crypto.pbkdf2Sync(", "hashPassword"},
    {"fastify", "regex-backtracking", "server", "regex-backtracking", "under isValidCoupon",
     "COUPON.test(", "isValidCoupon"},
    {"handlebars", "event-loop-blocked", "server", "hot-function", "countCheaper",
     "other.price < product.price", "cheapest"},
    {"hapi", "heap-grows", "server", "heap-grows", "MiB", NULL, "usedHeapSizeAfter"},
    {"hono", "requests-compute", "workers", "hot-function", "countSimilar", "Math.hypot(",
     "countSimilar"},
    {"itty", "requests-wait", "workers", "requests-wait", "/cart/:id", NULL, "/cart/"},
    {"koa", "json-serialization", "server", "json-serialization", "pageOf",
     "JSON.stringify(catalog)", "JSON.stringify(catalog)"},
    {"marked", "slow-start-up", "command", "slow-start-up", "in typescript", NULL, "typescript"},
    {"preact", "forced-layout", "page", "forced-layout", "alignRows", "root.offsetWidth : width",
     "alignRows"},
    {"prettier", "hot-function", "command", "hot-function", "lineOf", "charCodeAt(", "lineOf"},
    {"sqljs", "wasm-hot-function", "page", "wasm-hot-function", "app.js", "query.get(",
     "wasm-function[1537]"},
    {"tsc", "gc-churn", "command", "gc-heavy", "Garbage collection", NULL, "MinorGC"},
    {"vite", "regex-backtracking", "command", "regex-backtracking", "under stripDebugCalls",
     ".replace(CALL", "stripDebugCalls"},
    {"winston", "logging", "server", "logging", "at server.js:13", NULL, "search"},
    {"zod", "slow-startup", "workers", "slow-start-up", "the Worker shop", NULL,
     "factory_new_worker"},
};

static json_t *report_on(const char *program, const char *variant)
{
    return shell_json(
        shell_output("trace-tool report -q --format json testdata/corpus/%s-%s", program, variant));
}

static const char *codes_of(const char *recording)
{
    return shell_output("trace-tool report -q --format csv testdata/corpus/%s | cut -d, -f1",
                        recording);
}

static const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static const json_t *first_of(const json_t *report, const char *key)
{
    return json_array_get(json_object_get(report, key), 0);
}

START_TEST(a_healthy_program_has_no_finding)
{
    for (size_t i = 0; i < TT_COUNT(programs); i++) {
        json_t *report = report_on(programs[i].program, "healthy");
        const json_t *finding = first_of(report, "findings");
        ck_assert_msg(!finding, "%s: %s", programs[i].program, text_at(finding, "message"));
        ck_assert_str_eq(text_at(report, "program"), programs[i].kind);
        json_decref(report);
    }
}
END_TEST

START_TEST(the_planted_fault_comes_first_and_its_command_shows_it)
{
    for (size_t i = 0; i < TT_COUNT(programs); i++) {
        json_t *report = report_on(programs[i].program, programs[i].fault);
        const json_t *finding = first_of(report, "findings"), *quote = first_of(report, "quotes");
        ck_assert_str_eq(text_at(finding, "code"), programs[i].code);
        tt_assert_holds(text_at(finding, "message"), programs[i].blamed);
        if (programs[i].quoted) {
            ck_assert_str_eq(text_at(quote, "code"), programs[i].code);
            tt_assert_holds(text_at(quote, "text"), programs[i].quoted);
        }
        tt_assert_holds(shell_output("%s -q", text_at(finding, "command")), programs[i].shown);
        json_decref(report);
    }
}
END_TEST

START_TEST(a_symptom_follows_its_cause)
{
    ck_assert_str_eq(codes_of("handlebars-event-loop-blocked"),
                     "code\nhot-function\nevent-loop-blocked\n");
    ck_assert_str_eq(codes_of("hono-requests-compute"), "code\nhot-function\nrequests-compute\n");
}
END_TEST

START_TEST(every_recording_is_checked)
{
    ck_assert_str_eq(shell_output("ls testdata/corpus/*/recording.json | wc -l | tr -d ' '"),
                     tt_test_format("%zu\n", 2 * TT_COUNT(programs)));
}
END_TEST

START_TEST(a_quote_stands_between_the_finding_and_its_command)
{
    const char *command = "trace-tool report -q testdata/corpus/fastify-regex-backtracking";
    tt_assert_holds(shell_output("%s", command),
                    ".\n    server.mjs:7: return COUPON.test(code);\n  $ trace-tool ");
    tt_assert_holds(shell_output("%s --format markdown", command),
                    ".\n\n      server.mjs:7: return COUPON.test(code);\n      trace-tool ");
}
END_TEST

TT_RUN_TESTS(a_healthy_program_has_no_finding,
             the_planted_fault_comes_first_and_its_command_shows_it, a_symptom_follows_its_cause,
             every_recording_is_checked, a_quote_stands_between_the_finding_and_its_command)
