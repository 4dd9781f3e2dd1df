/* A whole document as jansson's tree, for the small files that are not traces. */
#ifndef TT_JSON_DOM_H
#define TT_JSON_DOM_H

#include <jansson.h>

#include "base/str.h"

struct tt_json_dom {
    json_t *root; /* NULL if it failed; the caller drops the reference */
    bool out_of_memory;
    json_error_t error; /* of any other failure */
};

/* `flags` are those of json_loadb(). */
struct tt_json_dom tt_json_dom_load(struct tt_str text, size_t flags);

#endif
