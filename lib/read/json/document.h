/* The reader for every kind of JSON file. Keys come in any order, so only the whole document tells
 * Trace Event JSON from a .cpuprofile. See struct tt_reader for the contract. */
#ifndef TT_READ_JSON_DOCUMENT_H
#define TT_READ_JSON_DOCUMENT_H

#include "io/read_ahead.h"
#include "model/builder.h"

bool tt_json_sniff(struct tt_str head);
void tt_json_preparse(struct tt_preparse_block *block);
const char *tt_json_read(struct tt_builder *builder, struct tt_input *in);

#endif
