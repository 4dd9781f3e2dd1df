/* A summary knows a function by its readable name. It keeps the mangled symbols behind each name as
 * well, because budgets may hold those. When memory runs out, these set `out_of_memory`. */
#ifndef TT_GATE_MANGLED_H
#define TT_GATE_MANGLED_H

#include "base/pattern.h"
#include "gate/summary.h"

void tt_summary_add_trace_symbols(struct tt_summary *summary, const struct tt_trace *trace);
void tt_summary_merge_symbols(struct tt_summary *into, const struct tt_summary *from);

/* Appends all the symbols, in alphabetical order. False when memory runs out. */
bool tt_summary_list_symbols(const struct tt_summary *summary, tt_ids *symbols);

/* Whether the pattern matches the name, or one of its symbols. */
bool tt_summary_name_matches(const struct tt_summary *summary, const struct tt_pattern *pattern,
                             uint32_t name);

/* For a summary from a baseline file, whose entities may have mangled names. Renames those, adds up
 * the ones that then have the same key, and keeps their symbols and those in `symbols`, to which it
 * appends. */
void tt_summary_demangle(struct tt_summary *summary, const tt_views *views, tt_ids *symbols,
                         const char *path);

#endif
