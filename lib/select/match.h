/* Finds the frames, threads or processes that one filter means, and says so if there are none. */
#ifndef TT_SELECT_MATCH_H
#define TT_SELECT_MATCH_H

#include "model/trace.h"

struct tt_matcher {
    const char *option; /* for messages */
    const char *text;
    enum {
        TT_MATCH_CATEGORY, /* a list of globs */
        TT_MATCH_NAME,     /* from here on a pattern, or exactly a name that the trace has */
        TT_MATCH_EVENT_NAME,
        TT_MATCH_NAME_OR_URL,
        TT_MATCH_STRING, /* one of `strings` */
        TT_MATCH_THREAD, /* or a number */
        TT_MATCH_PROCESS,
    } subject;
    const tt_ids *strings;
};

/* Whether each frame, thread, process or string matches, by index; the caller frees it. If none
 * does, warns with the nearest names. NULL after filling `err`. */
bool *tt_match(struct tt_trace *trace, struct tt_matcher matcher, struct tt_error *err);

/* Warns that no event passes `option text`, with the nearest keys if none has `key`. */
void tt_warn_of_unmatched_arg(struct tt_trace *trace, const char *option, const char *text,
                              struct tt_str key);

#endif
