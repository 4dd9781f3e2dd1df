#include "render/svg/box.h"

#include <math.h>

#include "testing/testing.h"

/* On a page where a unit is a pixel. A column of a label is 6.71 pixels. */
static const char *drawn_box(struct tt_box box)
{
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    struct tt_page page = {&out, {.width_px = 1024, .row_px = 16}, .whole = 1000};
    tt_box_begin(&page, &box);
    tt_box_amount(&page, "self", 25, "<apples>");
    tt_box_end(&page, &box);
    return tt_test_keep(&out).ptr;
}

static const char *drawn(const char *name, int64_t size)
{
    return drawn_box((struct tt_box){100, size, 50, tt_str_of(name), {"red"}});
}

static const char *noted(int64_t size)
{
    return drawn_box((struct tt_box){.size = size, .name = tt_str_of("parse"), .note = "<32%"});
}

START_TEST(box_is_a_group_with_a_title_and_a_rect)
{
    ck_assert_str_eq(drawn("parse", 200),
                     "<g class=\"frame\" data-at=\"100 200\"><title>parse\n"
                     "self 25 &lt;apples&gt; (2.5%)</title>"
                     "<rect x=\"112.00\" y=\"50\" width=\"199.50\" height=\"15\" fill=\"red\"/>"
                     "<text x=\"115.00\" y=\"61\">parse</text></g>\n");
}
END_TEST

START_TEST(label_is_cut_to_fit_between_characters)
{
    tt_assert_holds(drawn("parse", 40), ">parse</text>");
    tt_assert_holds(drawn("parse", 39), ">par…</text>");
    tt_assert_holds(drawn("计算价格", 47), ">计算…</text>");
    tt_assert_holds(drawn("a<&>bc", 39), ">a&lt;&amp;…</text>");
    tt_assert_lacks(drawn("parse", 26), "<text");
}
END_TEST

START_TEST(name_gives_way_to_the_note)
{
    tt_assert_holds(noted(74), "data-note=\"&lt;32%\"><title>parse\n");
    tt_assert_holds(noted(74), ">parse &lt;32%</text>");
    tt_assert_holds(noted(60), ">pa… &lt;32%</text>");
    tt_assert_holds(noted(59), ">&lt;32%</text>");
    tt_assert_holds(noted(33), ">&lt;32%</text>");
    tt_assert_holds(noted(32), ">pa…</text>");
}
END_TEST

START_TEST(box_can_have_a_request_a_height_and_no_label)
{
    struct tt_box box = {.size = 200, .name = tt_str_of("wait"), .request = 7, .height_px = 30};
    tt_assert_holds(drawn_box(box), "data-at=\"0 200\" data-request=\"7\">");
    tt_assert_holds(drawn_box(box), "height=\"29\"");
    tt_assert_holds(drawn_box(box), "y=\"18\">wait</text>");
    box.has_no_label = true;
    tt_assert_holds(drawn_box(box), "data-label=\"none\"");
    tt_assert_lacks(drawn_box(box), "<text");
}
END_TEST

START_TEST(name_cannot_add_markup_or_a_line)
{
    tt_assert_holds(drawn("]]></title>\n\x1b", 1), "<title>]]&gt;&lt;/title&gt;\\n\\x1b\nself");
}
END_TEST

START_TEST(instant_is_still_visible)
{
    tt_assert_holds(drawn("mark", 0), "width=\"0.50\"");
}
END_TEST

/* Relative luminance, as WCAG defines it. */
static double luminance(const char *fill)
{
    static const double weights[] = {0.0722, 0.7152, 0.2126};
    unsigned long rgb = strtoul(fill + 1, NULL, 16);
    double sum = 0;
    for (size_t i = 0; i < TT_COUNT(weights); i++, rgb >>= 8) {
        double level = (double)(rgb & 0xFF) / 255;
        sum += weights[i] * (level <= 0.04045 ? level / 12.92 : pow((level + 0.055) / 1.055, 2.4));
    }
    return sum;
}

START_TEST(labels_are_legible_on_every_fill)
{
    for (enum tt_palette palette = 0; palette <= TT_PALETTE_ORANGE; palette++) {
        for (enum tt_kind kind = 0; kind < TT_KINDS; kind++) {
            for (const char *name = "abcdefghijklmnopq"; *name; name++) {
                struct tt_fill fill = tt_frame_fill(palette, kind, (struct tt_str){name, 1});
                if ((luminance(fill.text) + 0.05) / (luminance("#14171a") + 0.05) < 4.5)
                    ck_abort_msg("%s is too dark", fill.text);
            }
        }
    }
}
END_TEST

TT_RUN_TESTS(box_is_a_group_with_a_title_and_a_rect, label_is_cut_to_fit_between_characters,
             name_gives_way_to_the_note, box_can_have_a_request_a_height_and_no_label,
             name_cannot_add_markup_or_a_line, instant_is_still_visible,
             labels_are_legible_on_every_fill)
