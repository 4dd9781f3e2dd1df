#include "analyze/chart/request_choice.h"

#include "base/sort.h"

enum { FEW_ROWS = 120, USUAL_ROWS = 40, MOST_CALLS = 10 };

/* A request with no caller, and all that it calls. */
struct family {
    uint32_t root; /* set for every member; the others only for the root */
    size_t calls;  /* that are still to get a row */
    bool has_failure;
};

struct choice {
    const tt_requests *requests;
    const tt_ids *order;
    struct family *families; /* by index */
    bool *chosen;
    size_t rows;
};

static bool is_waited_for(const struct tt_request *request)
{
    return tt_request_is_from_client(request) && request->dur != TT_NONE;
}

static int compare_requests(const void *a, const void *b, const void *context)
{
    const struct tt_request *items = context;
    const struct tt_request *x = &items[*(const uint32_t *)a - 1],
                            *y = &items[*(const uint32_t *)b - 1];
    if (is_waited_for(x) != is_waited_for(y))
        return is_waited_for(x) ? -1 : 1;
    return TT_COMPARE(tt_request_length(y), tt_request_length(x));
}

bool tt_rank_requests(const tt_requests *requests, tt_ids *order)
{
    if (!TT_EXTEND(order, requests->count))
        return false;
    for (uint32_t i = 0; i < requests->count; i++)
        order->items[i] = i + 1;
    return tt_sort(order->items, order->count, sizeof *order->items, compare_requests,
                   requests->items);
}

static void find_families(const struct choice *choice)
{
    for (uint32_t index = 1; index <= choice->requests->count; index++) {
        const struct tt_request *request = &choice->requests->items[index - 1];
        uint32_t root = request->caller ? choice->families[request->caller].root : index;
        choice->families[index].root = root;
        choice->families[root].has_failure |= tt_request_failed(request);
        if (root != index && choice->families[root].calls < MOST_CALLS)
            choice->families[root].calls++;
    }
}

static void choose_roots(struct choice *choice, size_t until_rows, bool only_failures)
{
    for (size_t i = 0; i < choice->order->count && choice->rows < until_rows; i++) {
        uint32_t index = choice->order->items[i];
        const struct family *family = &choice->families[index];
        if (family->root != index || choice->chosen[index] ||
            (only_failures && !family->has_failure))
            continue;
        choice->chosen[index] = true;
        choice->rows += 1 + family->calls;
    }
}

/* A call brings its callers with it. */
static void choose_calls(const struct choice *choice, bool only_failures)
{
    const struct tt_request *requests = choice->requests->items;
    for (size_t i = 0; i < choice->order->count; i++) {
        uint32_t index = choice->order->items[i];
        struct family *family = &choice->families[choice->families[index].root];
        if (!choice->chosen[family->root] || !family->calls ||
            (only_failures && !tt_request_failed(&requests[index - 1])))
            continue;
        for (; !choice->chosen[index]; index = requests[index - 1].caller) {
            choice->chosen[index] = true;
            family->calls -= family->calls > 0;
        }
    }
}

bool tt_choose_requests(const tt_requests *requests, const tt_ids *order, size_t rows, bool *chosen)
{
    if (!rows || requests->count <= (rows == TT_SOME_ROWS ? FEW_ROWS : rows)) {
        memset(chosen + 1, true, requests->count);
        return true;
    }
    rows = rows == TT_SOME_ROWS ? USUAL_ROWS : rows;
    struct choice choice = {requests, order,
                            tt_allocate(requests->count + 1, sizeof *choice.families), chosen};
    if (!choice.families)
        return false;
    find_families(&choice);
    choose_roots(&choice, 1, false);
    choose_roots(&choice, choice.rows + rows / 2, true);
    choose_roots(&choice, rows, false);
    choose_calls(&choice, true);
    choose_calls(&choice, false);
    free(choice.families);
    return true;
}
