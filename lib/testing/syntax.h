/* Holds our output to parsers that we did not write. */
#ifndef TT_TESTING_SYNTAX_H
#define TT_TESTING_SYNTAX_H

#include "base/str.h"

enum tt_syntax {
    TT_SYNTAX_ANY,
    TT_SYNTAX_TEXT, /* UTF-8 with nothing in it that a terminal would obey */
    TT_SYNTAX_JSON,
    TT_SYNTAX_JSON_LINES,
    TT_SYNTAX_YAML,
    TT_SYNTAX_CSV, /* RFC 4180, with no cell that a spreadsheet would take for a formula */
    TT_SYNTAX_XML,
};

struct tt_syntax_fault {
    char text[256]; /* empty if there is none */
};

struct tt_syntax_fault tt_test_syntax(enum tt_syntax syntax, struct tt_str text);

#endif
