/* Stores a page's sampled scripts, and their maps. */
#ifndef TT_RECORD_CHROMIUM_SOURCES_H
#define TT_RECORD_CHROMIUM_SOURCES_H

#include "record/chromium_tab.h"
#include "record/sources.h"

/* Adds the scripts that the text of a profile names, but for those that are part of a document. */
void tt_tab_find_scripts(struct tt_tab *tab, struct tt_str profile,
                         struct tt_sampled_scripts *scripts);

/* Takes the texts from the trace at `path`, which also has those of workers and pages that are
 * gone. `urls` is a set. */
void tt_tab_store_sources(struct tt_tab *tab, const char *path, const json_t *urls);

#endif
