#include "base/number.h"
#include "heap/stages.h"

/* Of "1 / part of key (K @3) -> value (V @5) pair in WeakMap (table @7)", gives the table's id, and
 * all but the first number, which is what the two edges share. */
static bool parse_name(struct tt_str name, struct tt_str *shared, int64_t *table_id)
{
    size_t digits = 0;
    while (digits < name.len && name.ptr[digits] >= '0' && name.ptr[digits] <= '9')
        digits++;
    *shared = tt_str_after(name, digits);
    if (!digits || !tt_str_starts_with(*shared, " / part of key (") || !tt_str_ends_with(name, ")"))
        return false;
    struct tt_str before = {name.ptr, name.len - 1};
    while (before.ptr[before.len - 1] >= '0' && before.ptr[before.len - 1] <= '9')
        before.len--;
    return tt_str_ends_with(before, ") pair in WeakMap (table @") &&
           tt_str_find(before, ") -> value (") &&
           tt_parse_integer((struct tt_str){name.ptr + before.len, name.len - 1 - before.len},
                            table_id);
}

bool tt_weak_entries_find(const struct tt_heap *heap, struct tt_weak_entries *entries)
{
    struct tt_pool shared_names = {0};
    entries->names = tt_bits_new(heap->string_count);
    bool ok = entries->names && TT_PUSH(&entries->table_ids, 0);
    for (uint32_t string = 0; ok && string < heap->string_count; string++) {
        struct tt_str shared;
        int64_t table_id;
        uint32_t entry;
        if (!parse_name(tt_heap_string(heap, string), &shared, &table_id))
            continue;
        tt_bits_add(entries->names, string);
        ok = tt_pool_intern(&shared_names, shared, &entry) &&
             tt_id_map_put(&entries->by_name, string, entry) &&
             (entry < entries->table_ids.count || TT_PUSH(&entries->table_ids, table_id));
    }
    tt_pool_release(&shared_names);
    return ok;
}

void tt_weak_entries_release(struct tt_weak_entries *entries)
{
    free(entries->names);
    tt_id_map_release(&entries->by_name);
    free(entries->table_ids.items);
}
