/* The JSON of the inspector's messages. jansson's parser will not do for them: it refuses the lone
 * surrogates that scripts may hold, and the tree of a large profile would take gigabytes. */
#ifndef TT_RECORD_MESSAGE_H
#define TT_RECORD_MESSAGE_H

#include <jansson.h>

#include "base/str.h"

/* The value of an object's member, as it is written there. Empty if there is none. */
struct tt_str tt_message_member(struct tt_str object, const char *key);

/* Strings may hold NULs, and have U+FFFD for what is not Unicode. The caller drops the reference.
 * NULL if the text is no JSON, or memory runs out. */
json_t *tt_message_parse(struct tt_str text);

/* The string that is the member `key` of an object, or else "". `object` may be NULL. */
const char *tt_message_text(const json_t *object, const char *key);

#endif
