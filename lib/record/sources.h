/* The sampled scripts and their source maps, which a recording keeps in its folder "sources".
 *
 * Under --no-sources nothing is stored. A script that is there already, with the same URL and text,
 * is not stored again. What cannot be had is left out, and only a failure to write or to allocate
 * fills the recorder's error. */
#ifndef TT_RECORD_SOURCES_H
#define TT_RECORD_SOURCES_H

#include "record/inspector.h"
#include "record/recorder.h"

struct tt_script_source {
    const char *url; /* as the profile has it */
    struct tt_str text;
    const char *map_url;  /* as the script spells it; NULL to look for it in the text */
    const char *location; /* the URL or path that `map_url` is relative to; NULL for `url` */
    struct tt_str map;    /* its text, if the caller has it already */
};

/* The map is taken from a data: URL, from a file if the script is one too, or by plain HTTP from
 * the script's own origin if that is on this machine. It is kept only if it is a source map. */
void tt_store_source(struct tt_recorder *recorder, struct tt_script_source source);

/* Reads that map into `map`, whose items the caller frees. */
bool tt_find_source_map(struct tt_recorder *recorder, struct tt_script_source source,
                        tt_chars *map);

/* False for Wasm and for the runtime's own scripts. */
bool tt_has_source(const char *url);

/* Stores the script that a file: URL or a path names, unless one with that URL is stored already or
 * the file is no script. */
void tt_store_source_from_disk(struct tt_recorder *recorder, const char *url);

/* The scripts of one thread, but for Wasm and the runtime's own. Zero is empty. */
struct tt_sampled_scripts {
    json_t *urls; /* by script id */
};

/* Adds those that the text of a CPU or heap profile names. False when memory runs out. */
bool tt_find_sampled_scripts(struct tt_str profile, struct tt_sampled_scripts *scripts);
void tt_sampled_scripts_release(struct tt_sampled_scripts *scripts);

/* Stores the text that really ran, and warns if the inspector fails. The thread does not pause. */
void tt_store_sources_from_inspector(struct tt_recorder *recorder, struct tt_target target,
                                     const struct tt_sampled_scripts *scripts);

#endif
