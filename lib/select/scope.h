/* The filters on whose work an event is: --route and --worker. */
#ifndef TT_SELECT_SCOPE_H
#define TT_SELECT_SCOPE_H

#include "select/selection.h"

/* Fills in a selection's `scope`, and drops the tracks of the Workers that it leaves out. False
 * after filling the selection's error. */
bool tt_choose_scope(struct tt_selection *selection);

/* For a ranking with routes: warns if Node's samples cannot be tied to its requests. */
void tt_explain_missing_routes(const struct tt_selection *selection);

/* For an analysis that found nothing: warns, and returns true, if the trace cannot say what ran for
 * a route or a Worker. */
bool tt_explain_empty_scope(const struct tt_selection *selection);

#endif
