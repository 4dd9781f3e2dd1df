#include "render/svg/embedded_script.h"

/* The build lists each file's bytes, since C promises only 4,095 characters in a literal. */
static const unsigned char viewer[] = {
#include "viewer.js.inc"
};
static const unsigned char flamegraph[] = {
#include "flamegraph.js.inc"
};
static const unsigned char chart[] = {
#include "chart.js.inc"
};

#define TEXT_OF(bytes) ((struct tt_str){(const char *)(bytes), sizeof(bytes)})

void tt_write_script(struct tt_output *out, enum tt_script script)
{
    tt_write_text(out, "<script><![CDATA[\n");
    tt_write(out, TEXT_OF(viewer));
    tt_write(out, script == TT_SCRIPT_CHART ? TEXT_OF(chart) : TEXT_OF(flamegraph));
    tt_write_text(out, "]]></script>\n");
}
