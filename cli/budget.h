/* Reads a budget file. That is done here, beside the option tables, because a rule takes the same
 * selection options as the command line, and takes them through the same parser. */
#ifndef CLI_BUDGET_H
#define CLI_BUDGET_H

#include "gate/budget.h"
#include "gate/yaml.h"
#include "views.h"

struct cli_budget {
    struct tt_budget budget;
    struct tt_yaml yaml; /* which holds its text */
};

/* Fills a zeroed budget, and adds the views of its rules, which start from the options in `shared`.
 * Its patterns go on reporting to in->err. Release it even if this fails. */
bool cli_budget_read(struct cli_budget *file, struct tt_input *in, const struct cli_shared *shared,
                     struct cli_views *views);
void cli_budget_release(struct cli_budget *file);

#endif
