/* For counts in sentences. */
#ifndef TT_IO_PLURAL_H
#define TT_IO_PLURAL_H

/* The ending of a regular noun. It is a macro, since counts come signed and unsigned. */
#define TT_PLURAL(count) ((count) == 1 ? "" : "s")

#endif
