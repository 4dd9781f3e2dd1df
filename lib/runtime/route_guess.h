/* Guesses the route of a path from the shape of its segments. It looks at no other path, so a route
 * has the same name in every run, whatever the traffic. Budgets and baseline files hold these
 * names, so a change to the rules renames what users have stored. */
#ifndef TT_RUNTIME_ROUTE_GUESS_H
#define TT_RUNTIME_ROUTE_GUESS_H

#include "io/output.h"

/* Writes the path with ":id" in place of each identifier. Text that does not start with a slash,
 * such as the name of a span, is written as it is. */
void tt_write_guessed_route(struct tt_output *out, struct tt_str path);

#endif
