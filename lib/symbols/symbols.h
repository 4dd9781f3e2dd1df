/* Real names for minified and stripped code. */
#ifndef TT_SYMBOLS_SYMBOLS_H
#define TT_SYMBOLS_SYMBOLS_H

#include "model/trace.h"
#include "symbols/symbol_path.h"

/* Gives the sampled functions of a classified trace their original names, files, lines and kinds.
 * With `search`, maps also come from the trace itself and from beside local scripts. What is
 * malformed, or from another build, gets a warning and changes nothing. */
void tt_apply_symbols(struct tt_trace *trace, const struct tt_symbol_path *symbol_path,
                      bool search);

/* Whether that stopped short: a small trace can name one large file under many URLs. */
bool tt_symbols_pass_limit(const struct tt_trace *trace);

#endif
