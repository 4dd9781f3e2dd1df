#include "analyze/requests.h"

#include "analyze/hot_functions.h"
#include "base/sort.h"
#include "select/walk.h"

struct rank {
    int64_t key;
    uint32_t index; /* from 1 */
};

static bool choose_and_order(const tt_requests *all, const bool *selected, tt_requests *chosen)
{
    struct rank *ranks = tt_allocate(all->count, sizeof *ranks);
    uint32_t *new_indexes = tt_allocate(all->count + 1, sizeof *new_indexes);
    size_t count = 0;
    for (uint32_t i = 0; ranks && i < all->count; i++) {
        int64_t dur = all->items[i].dur;
        if (selected[i])
            ranks[count++] = (struct rank){dur == TT_NONE ? INT64_MAX : -dur, i + 1};
    }
    bool ok = ranks && new_indexes && tt_sort_by_key(ranks, count, sizeof *ranks);
    for (uint32_t i = 0; ok && i < count; i++)
        new_indexes[ranks[i].index] = i + 1;
    for (size_t i = 0; ok && i < count; i++) {
        struct tt_request request = all->items[ranks[i].index - 1];
        request.caller = new_indexes[request.caller];
        ok = TT_PUSH(chosen, request);
    }
    free(ranks);
    free(new_indexes);
    return ok;
}

bool tt_list_requests(const struct tt_selection *selection, tt_requests *requests)
{
    tt_requests all = {0};
    bool ok = tt_find_requests(selection->trace, &selection->filters->routes, &all, NULL);
    bool *selected = ok ? tt_allocate(all.count, sizeof *selected) : NULL;
    for (size_t i = 0; selected && i < all.count; i++)
        selected[i] = tt_selection_has_request(selection, &all.items[i]);
    ok = selected && tt_find_hot_functions(selection->trace, &all, selected) &&
         choose_and_order(&all, selected, requests);
    free(selected);
    free(all.items);
    return tt_selection_succeeded(selection, ok);
}

bool tt_nest_requests(const tt_requests *requests, tt_ids *order, tt_ids *depths)
{
    struct links {
        uint32_t first_call, next_sibling;
    } *links = tt_allocate(requests->count + 1, sizeof *links); /* by index, from 1 */
    bool ok = links && TT_EXTEND(depths, requests->count);
    for (uint32_t index = (uint32_t)requests->count; ok && index; index--) {
        struct links *caller = &links[requests->items[index - 1].caller];
        links[index].next_sibling = caller->first_call;
        caller->first_call = index;
    }
    for (uint32_t index = ok ? links[0].first_call : 0; ok && index;) {
        uint32_t caller = requests->items[index - 1].caller;
        depths->items[index - 1] = caller ? depths->items[caller - 1] + 1 : 0;
        ok = TT_PUSH(order, index - 1);
        uint32_t next = links[index].first_call;
        for (; !next && index; index = requests->items[index - 1].caller)
            next = links[index].next_sibling;
        index = next;
    }
    free(links);
    return ok;
}
