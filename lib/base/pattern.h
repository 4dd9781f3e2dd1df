/* Patterns that users type: unanchored PCRE2, over UTF-8. */
#ifndef TT_BASE_PATTERN_H
#define TT_BASE_PATTERN_H

#include "base/error.h"
#include "base/str.h"

struct tt_pattern;

/* With `exact`, the pattern matches `source` itself and nothing else. `option` names the pattern in
 * errors; both strings are borrowed. A bad pattern gives NULL and a usage error that points at the
 * mistake. `err` also receives what goes wrong in later matches, so it must outlive the pattern. */
struct tt_pattern *tt_pattern_new(const char *option, const char *source, bool exact,
                                  struct tt_error *err);

/* A pattern that backtracks without end gives false and an error, not a silent miss. */
bool tt_pattern_matches(const struct tt_pattern *pattern, struct tt_str text);

void tt_pattern_free(struct tt_pattern *pattern);

#endif
