#include "runtime/route.h"
#include "runtime/route_guess.h"
#include "runtime/route_pattern.h"
#include "testing/testing.h"

static void assert_guess(const char *path, const char *route)
{
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    tt_write_guessed_route(&out, tt_str_of(path));
    tt_assert_text(tt_output_text(&out), route);
    tt_output_release(&out);
}

START_TEST(identifiers_are_folded)
{
    static const char *const ids[] = {"7",
                                      "404",
                                      "-12",
                                      "1,2,3",
                                      "2026-12-25",
                                      "10.0.0.1",
                                      "3f9a2c1",
                                      "deadbeefcafe",
                                      "d8cc8472-4d04-4c02-8e92-e78c925d9613",
                                      "507f1f77bcf86cd799439011",
                                      "01ARZ3NDEKTSV4RRFFQ69G5FAV",
                                      "V1StGXR8_Z5jdHi6B-myT",
                                      "cus_NffrFeUfNV2Hib",
                                      "cjld2cjxh0000qzrmn831i7rn",
                                      "dQw4w9WgXcQ",
                                      "INV-2026-001",
                                      "ann@example.com",
                                      "ann%40example.com"};
    for (size_t i = 0; i < TT_COUNT(ids); i++)
        assert_guess(tt_test_format("/a/%s/b", ids[i]), "/a/:id/b");
    assert_guess("/1/2//3/", "/:id/:id//:id/");
}
END_TEST

START_TEST(names_are_kept)
{
    static const char *const names[] = {"",
                                        "v1",
                                        "v2beta1",
                                        "1.1",
                                        "1.2.3",
                                        "oauth2",
                                        "oauth2callback",
                                        "404.html",
                                        "s3",
                                        "2fa",
                                        "i18n",
                                        "sha256",
                                        "utf-8",
                                        "top-100",
                                        "defaced",
                                        "alice",
                                        "my-title",
                                        "getUserProfileById",
                                        "ListObjectsV2",
                                        "convertUtf8ToBase64",
                                        "getUserByID",
                                        "XMLHttpRequest",
                                        ".well-known",
                                        "react@18.2.0",
                                        "logo@2x.png",
                                        "@vite",
                                        "jquery-3.7.1.min.js",
                                        "app-Settings.js",
                                        "ui-UserCard.js",
                                        "google.pubsub.v1.Publisher",
                                        "a%2012",
                                        "font.woff2"};
    for (size_t i = 0; i < TT_COUNT(names); i++)
        assert_guess(tt_test_format("/a/%s", names[i]), tt_test_format("/a/%s", names[i]));
    assert_guess("SELECT 1/2", "SELECT 1/2");
}
END_TEST

START_TEST(files_keep_their_type_and_bundles_their_name)
{
    assert_guess("/users/12.json", "/users/:id.json");
    assert_guess("/img/photo-20261225.jpg", "/img/:id.jpg");
    assert_guess("/js/app.3f9a2c1b.js", "/js/app.:id.js");
    assert_guess("/js/12.3f9a2c1b.chunk.js.map", "/js/12.:id.chunk.js.map");
    assert_guess("/assets/index-BxK-_a9Z.css", "/assets/index-:id.css");
    assert_guess("/d8cc8472-4d04-4c02-8e92-e78c925d9613.js", "/:id.js");
}
END_TEST

START_TEST(patterns_match_whole_paths)
{
    static const struct {
        const char *pattern, *path;
        bool matches;
    } cases[] = {{"/posts/:slug", "/posts/a", true},
                 {"/posts/:slug", "/posts/a/", true},
                 {"/posts/:slug/", "/posts/a", true},
                 {"/posts/:slug", "/posts/", false},
                 {"/posts/:slug", "/posts", false},
                 {"/posts/:slug", "/posts/a/b", false},
                 {"/posts/:slug", "/x/posts/a", false},
                 {"/@:user.json", "/@ann.json", true},
                 {"/@:user.json", "/@.json", false},
                 {"/a:list", "/a:list", true},
                 {"/a:list", "/a:get", false},
                 {"/files/*", "/files/a/b", true},
                 {"/files/*", "/files", true},
                 {"/files/*", "/filesystem", false},
                 {"/", "/", true},
                 {"/", "/a", false},
                 {"/*", "SELECT", false}};
    for (size_t i = 0; i < TT_COUNT(cases); i++) {
        struct tt_str pattern = tt_str_of(cases[i].pattern);
        ck_assert_ptr_null(tt_route_pattern_check(pattern).problem);
        ck_assert_msg(tt_route_pattern_matches(pattern, tt_str_of(cases[i].path)) ==
                          cases[i].matches,
                      "%s and %s", cases[i].pattern, cases[i].path);
    }
}
END_TEST

START_TEST(a_bad_pattern_is_pointed_at)
{
    static const struct {
        const char *pattern;
        size_t at;
    } cases[] = {{"", 0},      {"posts/:a", 0}, {"/a/:", 4}, {"/a/*/b", 3},
                 {"/a/.*", 4}, {"/a/{id}", 3},  {"/a?b", 2}, {"/:a-:b", 4}};
    for (size_t i = 0; i < TT_COUNT(cases); i++) {
        struct tt_mistake mistake = tt_route_pattern_check(tt_str_of(cases[i].pattern));
        ck_assert_msg(mistake.problem && mistake.at == cases[i].at, "%s", cases[i].pattern);
    }
}
END_TEST

static void assert_route(struct tt_route_rules rules, enum tt_request_kind kind, const char *stated,
                         const char *route)
{
    struct tt_trace *trace = tt_trace_new();
    struct tt_request request = {.url = tt_trace_intern(trace, tt_str_of("http://h/u/1?q")),
                                 .route = tt_trace_intern(trace, tt_str_of(stated)),
                                 .kind = kind};
    ck_assert(tt_assign_routes(trace, &rules, &(tt_requests){&request, 1, 1}));
    tt_assert_text(tt_trace_text(trace, request.route), route);
    tt_assert_text(tt_trace_text(trace, request.path), kind == TT_REQUEST_HTTP ? "/u/1" : stated);
    tt_assert_text(tt_trace_text(trace, request.exact_route), *stated ? stated : "/u/1");
    tt_trace_free(trace);
}

START_TEST(a_pattern_wins_over_a_stated_route_and_that_over_the_guess)
{
    const char *patterns[] = {"/x", "/u/:first", "/u/:second"};
    struct tt_route_rules guess = {0}, exact = {.exact = true}, given = {{patterns, 3}};
    assert_route(guess, TT_REQUEST_HTTP, "", "/u/:id");
    assert_route(exact, TT_REQUEST_HTTP, "", "/u/1");
    assert_route(guess, TT_REQUEST_HTTP, "/u/{n}", "/u/{n}");
    assert_route(exact, TT_REQUEST_HTTP, "/u/{n}", "/u/{n}");
    assert_route(given, TT_REQUEST_HTTP, "/u/{n}", "/u/:first");
    assert_route(given, TT_REQUEST_RPC, "/u/2", "/u/2");
}
END_TEST

TT_RUN_TESTS(identifiers_are_folded, names_are_kept, files_keep_their_type_and_bundles_their_name,
             patterns_match_whole_paths, a_bad_pattern_is_pointed_at,
             a_pattern_wins_over_a_stated_route_and_that_over_the_guess)
