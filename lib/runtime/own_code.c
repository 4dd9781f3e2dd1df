#include "runtime/own_code.h"

#include "base/map.h"
#include "runtime/classify.h"

static uint32_t module_of(const struct tt_frame *frame)
{
    return frame->module ? frame->module : frame->url;
}

/* A module that was compiled from bytes has no telling URL, and a bundler moves a package's module
 * among the page's own files. So a module is the user's if the user's own script calls it. */
static bool find_own_modules(const struct tt_trace *trace, struct tt_map *modules)
{
    uint8_t *callers = tt_allocate(trace->stacks.count, 1); /* by stack: its last script's kind */
    bool ok = callers;
    for (size_t id = 1; ok && id < trace->stacks.count; id++) {
        struct tt_stack stack = trace->stacks.items[id];
        const struct tt_frame *frame = &trace->frames.items[stack.frame];
        bool is_script = frame->url && !tt_frame_is_wasm(frame);
        callers[id] = is_script ? frame->kind : callers[stack.parent];
        if (frame->kind == TT_KIND_WASM && callers[id] == TT_KIND_CODE)
            ok = tt_map_put(modules, (struct tt_key){module_of(frame)}, true);
    }
    free(callers);
    return ok;
}

bool *tt_find_own_frames(const struct tt_trace *trace)
{
    struct tt_map modules = {0};
    bool *own =
        find_own_modules(trace, &modules) ? tt_allocate(trace->frames.count, sizeof *own) : NULL;
    for (size_t id = 1; own && id < trace->frames.count; id++) {
        const struct tt_frame *frame = &trace->frames.items[id];
        own[id] = frame->kind == TT_KIND_CODE;
        if (frame->kind == TT_KIND_WASM)
            own[id] = tt_map_get(&modules, (struct tt_key){module_of(frame)}) &&
                      tt_package_of(tt_trace_text(trace, module_of(frame))).kind == TT_KIND_CODE;
    }
    tt_map_release(&modules);
    return own;
}
