#include "record/recorder.h"

static bool start(struct tt_recorder *recorder)
{
    return tt_fail(recorder->err, TT_ERROR_USAGE, "not yet");
}

const struct tt_runtime tt_node_runtime = {"node", 1, start};
