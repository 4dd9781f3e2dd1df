#include "json/dom.h"

#include <errno.h>

struct feed {
    struct tt_str rest;
    bool out_of_memory;
};

/* When jansson cannot grow a string it drops bytes, and then runs past the end of what it kept. It
 * reports its other failed allocations as bad syntax. Only errno tells, until the next number
 * clears it, so that is asked before each byte. */
static size_t feed_byte(void *to, size_t room, void *context)
{
    struct feed *feed = context;
    feed->out_of_memory |= errno == ENOMEM;
    if (!room || !feed->rest.len || feed->out_of_memory)
        return 0;
    *(char *)to = feed->rest.ptr[0];
    feed->rest = tt_str_after(feed->rest, 1);
    return 1;
}

struct tt_json_dom tt_json_dom_load(struct tt_str text, size_t flags)
{
    struct feed feed = {text};
    struct tt_json_dom tree;
    errno = 0;
    tree.root = json_load_callback(feed_byte, &feed, flags, &tree.error);
    tree.out_of_memory = feed.out_of_memory || errno == ENOMEM;
    if (tree.out_of_memory) {
        json_decref(tree.root);
        tree.root = NULL;
    }
    return tree;
}
