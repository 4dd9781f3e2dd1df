#include "read/phase.h"

static const struct tt_phase phases[] = {
    ['B'] = {TT_PLACE_ON_THREAD, TT_BEGIN},
    ['E'] = {TT_PLACE_ON_THREAD, TT_END},
    ['X'] = {TT_PLACE_ON_THREAD, TT_SLICE},
    ['R'] = {TT_PLACE_ON_THREAD, TT_INSTANT},
    ['s'] = {TT_PLACE_ON_THREAD, TT_FLOW},
    ['t'] = {TT_PLACE_ON_THREAD, TT_FLOW},
    ['f'] = {TT_PLACE_ON_THREAD, TT_FLOW},
    ['i'] = {TT_PLACE_BY_SCOPE, TT_INSTANT},
    ['I'] = {TT_PLACE_BY_SCOPE, TT_INSTANT},
    ['b'] = {TT_PLACE_BY_CATEGORY_AND_ID, TT_BEGIN},
    ['e'] = {TT_PLACE_BY_CATEGORY_AND_ID, TT_END},
    ['n'] = {TT_PLACE_BY_CATEGORY_AND_ID, TT_INSTANT},
    ['S'] = {TT_PLACE_BY_NAME_AND_ID, TT_BEGIN},
    ['F'] = {TT_PLACE_BY_NAME_AND_ID, TT_END},
    ['T'] = {TT_PLACE_BY_NAME_AND_ID, TT_INSTANT},
    ['p'] = {TT_PLACE_BY_NAME_AND_ID, TT_INSTANT},
};

struct tt_phase tt_phase_of(int letter)
{
    return phases[letter >= 0 && (size_t)letter < TT_COUNT(phases) ? letter : 0];
}
