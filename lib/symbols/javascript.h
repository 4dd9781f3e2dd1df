/* The text of a generated script, as far as naming its functions takes. */
#ifndef TT_SYMBOLS_JAVASCRIPT_H
#define TT_SYMBOLS_JAVASCRIPT_H

#include "symbols/source_map.h"

/* The value of a comment such as "//# sourceMappingURL=VALUE" among those that end `text`. It may
 * also be a block comment, have @ for #, or lack the space. */
struct tt_str tt_script_comment(struct tt_str text, const char *key);

typedef TT_VECTOR(size_t) tt_script_offsets;

/* One byte for each UTF-16 unit, so that a column is an index. All beyond ASCII look alike. */
struct tt_script {
    tt_chars units;
    tt_script_offsets line_starts, classes; /* the second are where that keyword stands */
};

/* Fills a zeroed script; release it either way. False when memory runs out. */
bool tt_script_index(struct tt_str text, struct tt_script *script);
void tt_script_release(struct tt_script *script);

/* Whether V8 could have placed a function here. */
bool tt_script_has_function(const struct tt_script *script, struct tt_position function);

/* Finds where the function at such a position is given `name`. False if it got it elsewhere. */
bool tt_script_find_name(const struct tt_script *script, struct tt_position function,
                         struct tt_str name, struct tt_position *found);

/* Finds the variable or key that is given the expression around such a position, as in
 * "NAME = a ? b : x => x". V8 names an anonymous function after that. Empty if there is none. */
struct tt_str tt_script_find_target(const struct tt_script *script, struct tt_position function,
                                    struct tt_position *found);

/* Whether the function or method `name` starts there, or its modifiers do. Minifiers rename private
 * methods, so any of those will do for another. */
bool tt_script_declares(const struct tt_script *script, struct tt_position start,
                        struct tt_str name);

/* The name that the text plainly gives to the anonymous function there, as in "NAME = () =>", with
 * its position. The text may be TypeScript. Empty for a function that is passed to a call, which
 * may return anything. */
struct tt_str tt_script_plain_name(const struct tt_script *script, struct tt_position function,
                                   struct tt_position *found);

/* Stricter than tt_script_has_function(): false for what a class has without writing it, unless
 * that is its constructor. */
bool tt_script_has_parameters(const struct tt_script *script, struct tt_position function);

/* The rest are for original sources, in JavaScript or TypeScript. */

/* Whether a keyword that starts a function is there, or the parameters of an anonymous one. */
bool tt_script_starts_function(const struct tt_script *script, struct tt_position position);

/* Whether the word at `name` is plainly not being given to a function there. `of_expression` says
 * that the function is known not to be a method. */
bool tt_script_is_variable(const struct tt_script *script, struct tt_position name,
                           bool of_expression);

#endif
