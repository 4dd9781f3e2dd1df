/* Pids and tids for an export. Viewers tell threads apart by nothing else, but a trace may lack
 * them, or hold files that use the same ones. */
#ifndef TT_EXPORT_OS_IDS_H
#define TT_EXPORT_OS_IDS_H

#include "model/trace.h"

/* By process and by thread, the blank records included. Each fits in 32 bits. */
struct tt_export_ids {
    tt_integers pids, tids;
    int64_t changed; /* how many recorded ids could not be kept */
};

/* False when memory runs out. Release them either way. */
bool tt_export_ids_init(struct tt_export_ids *ids, const struct tt_trace *trace);
void tt_export_ids_release(struct tt_export_ids *ids);

#endif
