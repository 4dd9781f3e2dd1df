#include "render/ci_annotations.h"

#include "io/escape.h"

static const char *const level_names[] = {"error", "warning", "notice"};

static size_t count_level(const struct tt_annotations *annotations, enum tt_annotation_level level)
{
    size_t count = 0;
    for (size_t i = 0; i < annotations->count; i++)
        count += annotations->items[i].level == level;
    return count;
}

static void write_attribute(struct tt_output *out, const char *name, const char *value)
{
    tt_write_format(out, " %s=\"", name);
    tt_write_xml(out, tt_str_of(value));
    tt_write_char(out, '"');
}

static void write_test_case(struct tt_output *out, const char *path,
                            const struct tt_annotation *annotation)
{
    enum tt_annotation_level level = annotation->level;
    const char *element = level == TT_ANNOTATION_ERROR     ? "failure"
                          : level == TT_ANNOTATION_SKIPPED ? "skipped"
                                                           : NULL;
    tt_write_text(out, "    <testcase");
    write_attribute(out, "classname", annotation->group);
    write_attribute(out, "name", annotation->title);
    tt_write_format(out, ">\n      <%s", element ? element : "system-out");
    if (element)
        write_attribute(out, "message", annotation->message);
    tt_write_char(out, '>');
    if (!element && level != TT_ANNOTATION_PASSED)
        tt_write_format(out, "%s: ", level_names[level]);
    tt_write_xml(out, tt_str_of(annotation->message));
    if (element && annotation->line) { /* Jenkins' schema gives a test case no file or line */
        tt_write_text(out, "\nThe rule is at ");
        tt_write_xml(out, tt_str_of(path));
        tt_write_format(out, ":%u.", (unsigned)annotation->line);
    }
    tt_write_format(out, "</%s>\n    </testcase>\n", element ? element : "system-out");
}

void tt_write_junit(struct tt_output *out, const struct tt_annotations *annotations)
{
    tt_write_text(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite");
    write_attribute(out, "name", annotations->path);
    write_attribute(out, "file", annotations->path);
    tt_write_format(out, " tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\">\n",
                    annotations->count, count_level(annotations, TT_ANNOTATION_ERROR),
                    count_level(annotations, TT_ANNOTATION_SKIPPED));
    for (size_t i = 0; i < annotations->count; i++)
        write_test_case(out, annotations->path, &annotations->items[i]);
    tt_write_text(out, "  </testsuite>\n</testsuites>\n");
}

/* Line breaks are escaped, so no text can start a command of its own. */
static void write_percent_encoded(struct tt_output *out, const char *text, const char *special)
{
    while (*text) {
        size_t length = strcspn(text, special);
        tt_write_log_text(out, (struct tt_str){text, length});
        text += length;
        if (*text)
            tt_write_format(out, "%%%02X", (unsigned)*text++);
    }
}

static void write_command(struct tt_output *out, const char *path,
                          const struct tt_annotation *annotation)
{
    tt_write_format(out, "::%s file=", level_names[annotation->level]);
    write_percent_encoded(out, path, "%:,");
    if (annotation->line)
        tt_write_format(out, ",line=%u", (unsigned)annotation->line);
    tt_write_text(out, ",title=");
    write_percent_encoded(out, annotation->title, "%:,");
    tt_write_text(out, "::");
    write_percent_encoded(out, annotation->message, "%");
    tt_write_char(out, '\n');
}

void tt_write_github(struct tt_output *out, const struct tt_annotations *annotations)
{
    enum { SHOWN_BY_GITHUB = 10 };
    size_t shown = 0, left_out[TT_COUNT(level_names)] = {0};
    for (size_t i = 0; i < annotations->count; i++) {
        const struct tt_annotation *annotation = &annotations->items[i];
        if (annotation->level > TT_ANNOTATION_NOTICE)
            continue;
        if (shown++ < SHOWN_BY_GITHUB)
            write_command(out, annotations->path, annotation);
        else
            left_out[annotation->level]++;
    }
    tt_write_format(out, "%zu of %zu checks failed", count_level(annotations, TT_ANNOTATION_ERROR),
                    annotations->count);
    const char *separator = "; not shown: ";
    for (size_t level = 0; level < TT_COUNT(left_out); level++) {
        if (!left_out[level])
            continue;
        tt_write_format(out, "%s%zu more %s%s", separator, left_out[level], level_names[level],
                        TT_PLURAL(left_out[level]));
        separator = ", ";
    }
    tt_write_char(out, '\n');
}
