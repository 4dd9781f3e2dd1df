/* What processes and threads are called. A file may name one several times: the SDK repeats what
 * the system says, which is a command line or 15 characters, and the program knows better. */
#ifndef TT_READ_PERFETTO_OWNER_NAMES_H
#define TT_READ_PERFETTO_OWNER_NAMES_H

#include "read/perfetto/context.h"

/* From a descriptor. `name` may be empty, and `chrome_type` 0. */
void pf_name_process(struct pf_reader *reader, uint32_t process, struct tt_str name,
                     int32_t chrome_type);
void pf_name_thread(struct pf_reader *reader, uint32_t thread, struct tt_str name,
                    int32_t chrome_type);

/* From a metadata event that `thread` wrote. Ignores a `key` that names neither. */
void pf_name_by_metadata(struct pf_reader *reader, uint32_t thread, struct tt_str key,
                         struct tt_str name);

#endif
