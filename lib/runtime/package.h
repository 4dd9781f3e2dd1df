/* Whose code a script is, going by its URL. */
#ifndef TT_RUNTIME_PACKAGE_H
#define TT_RUNTIME_PACKAGE_H

#include "model/trace.h"

struct tt_package {
    struct tt_str name; /* part of the URL, or static text */
    enum tt_kind kind;  /* code, dependency or runtime */
};

/* An npm package ("@scope/name"), a built-in module ("node:fs"), an origin, or "(local)". */
struct tt_package tt_package_of(struct tt_str url);

#endif
