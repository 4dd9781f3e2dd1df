/* Stores a page's scripts from its trace, which also has those of workers and pages that are gone.
 */
#ifndef TT_RECORD_CHROMIUM_SOURCES_H
#define TT_RECORD_CHROMIUM_SOURCES_H

#include "record/chromium_tab.h"

/* Adds the URLs in the text of a profile, or of a part of one, to a set. */
void tt_tab_note_sampled(struct tt_tab *tab, struct tt_str profile, json_t *urls);

/* Stores the scripts with those URLs that the trace at `path` has, and their maps. */
void tt_tab_store_sources(struct tt_tab *tab, const char *path, const json_t *urls);

#endif
