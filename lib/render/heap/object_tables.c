#include <inttypes.h>

#include "analyze/heap/object_groups.h"
#include "render/heap/tables.h"

enum { SMALL_SHARE = 3, PATH_STEPS = 10, LEAST_WASTE = 1000 };

static const struct tt_column columns[] = {
    {"count", "count", TT_COLUMN_NUMBER},
    {"size", "size", TT_COLUMN_NUMBER},
    {"name", "name", TT_COLUMN_TEXT},
    {"path", "held in", TT_COLUMN_LOCATION},
};

static void add_group(struct tt_table *table, const struct tt_heap_view *view,
                      struct tt_object_group group)
{
    TT_ADD_ROW(table, tt_integer_cell(group.count), tt_size_cell(table, view, group.size, false),
               tt_object_cell(table, view, group.node), tt_path_cell(table, view, group.path));
}

/* Releases the groups. */
static struct tt_table list_groups(const struct tt_heap_view *view, const char *key,
                                   const char *title, struct tt_object_groups *groups, size_t share)
{
    struct tt_table table = {key, title, TT_COLUMNS(columns)};
    for (size_t i = 0; i < tt_heap_shown(view, groups->list.count, share); i++)
        add_group(&table, view, groups->list.items[i]);
    table.footnote =
        tt_heap_hidden_text(&table, groups->list.count - table.row_count, "row", "rows");
    tt_object_groups_release(groups);
    return table;
}

static struct tt_table list_duplicates(const struct tt_heap_view *view)
{
    struct tt_table table = {
        "duplicate_strings",
        view->shows_strings
            ? "Duplicated strings, and the size of the copies:"
            : "Duplicated strings, and the size of the copies (--strings shows the text):",
        TT_COLUMNS(columns)};
    tt_duplicate_strings strings = {0};
    table.out_of_memory = !tt_find_duplicate_strings(&view->study->program, &strings);
    for (size_t i = 0; i < tt_heap_shown(view, strings.count, SMALL_SHARE); i++) {
        struct tt_duplicate_string string = strings.items[i];
        if (view->for_people && view->limit && string.wasted_size < LEAST_WASTE)
            break;
        uint32_t path = tt_retainer_path(&view->study->retainers, string.node);
        add_group(&table, view,
                  (struct tt_object_group){path, string.node, string.count, string.wasted_size});
    }
    if (table.row_count)
        table.footnote =
            tt_heap_hidden_text(&table, strings.count - table.row_count, "string", "strings");
    free(strings.items);
    return table;
}

void tt_add_heap_objects(const struct tt_heap_view *view, tt_tables *tables)
{
    struct tt_object_groups largest = {0}, detached = {0};
    tt_find_largest_objects(&view->study->retainers, &largest);
    tt_find_detached_trees(&view->study->retainers, &detached);
    tt_heap_add_table(view, tables,
                      list_groups(view, "largest", "The largest objects:", &largest, 1));
    tt_heap_add_table(view, tables,
                      list_groups(view, "detached", "Detached DOM trees:", &detached, SMALL_SHARE));
    tt_heap_add_table(view, tables, list_duplicates(view));
}

static struct tt_table describe_group(const struct tt_heap_view *view,
                                      const struct tt_object_group *group)
{
    struct tt_table table = tt_path_table(view, group->path, view->limit ? PATH_STEPS : SIZE_MAX);
    struct tt_cell name = tt_object_cell(&table, view, group->node);
    struct tt_cell size = tt_size_cell(&table, view, group->size, false);
    bool is_one = group->count == 1;
    const char *ending = is_one ? ", and no object holds it." : ", and no object holds them.";
    table.headline =
        tt_sentence(&table, "%" PRId64 " %.*s %s %.*s%s", group->count, TT_STR_ARGS(name.text),
                    is_one ? "object retains" : "objects retain", TT_STR_ARGS(size.text),
                    table.row_count ? ":" : ending);
    return table;
}

static void describe_groups(const struct tt_heap_view *view, struct tt_object_groups *groups,
                            tt_tables *tables)
{
    size_t shown = tt_heap_shown(view, groups->list.count, SMALL_SHARE);
    for (size_t i = 0; i < shown; i++) {
        struct tt_table table = describe_group(view, &groups->list.items[i]);
        if (i + 1 == shown)
            table.footnote =
                tt_heap_hidden_text(&table, groups->list.count - shown, "path", "paths");
        tt_heap_add_table(view, tables, table);
    }
    tt_object_groups_release(groups);
}

void tt_add_heap_retainers(const struct tt_heap_view *view, tt_tables *tables)
{
    struct tt_heap_study *study = view->study;
    struct tt_object_groups groups = {0};
    bool *is_wanted = tt_allocate(study->heap->classes.count, sizeof *is_wanted);
    study->retainers.out_of_memory |= !is_wanted;
    for (uint32_t i = 0; is_wanted && i < study->heap->classes.count; i++)
        is_wanted[i] = tt_pattern_matches(view->name, tt_heap_class_name(study->heap, i));
    if (is_wanted)
        tt_find_members(&study->retainers, is_wanted, &groups);
    free(is_wanted);
    if (view->for_people)
        describe_groups(view, &groups, tables);
    else
        tt_heap_add_table(view, tables, list_groups(view, "paths", NULL, &groups, 1));
}
