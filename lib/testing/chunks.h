/* Makes a small input cross the end of its window as often as a large one does. */
#ifndef TT_TESTING_CHUNKS_H
#define TT_TESTING_CHUNKS_H

#include "io/input.h"

/* From here on `in`, of which nothing has been consumed, comes through a window that starts at
 * exactly `size` bytes, so that the sanitizers also see a read past its end. */
bool tt_test_read_in_chunks(struct tt_input *in, size_t size);

#endif
