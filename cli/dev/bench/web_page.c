#include "dev/bench/web_page.h"

enum {
    FRAMES_A_BATCH = 30,
    FRAME_NS = 16667000,
    NAMES_A_FAMILY = 150,
    PROFILE_NODES = 40,
    SAMPLES_A_CHUNK = 100,
};

const struct page_thread page_threads[PAGE_THREADS] = {
    {6988, 6988, "CrRendererMain"},       {6988, 7016, "Compositor"},
    {6942, 6984, "VizCompositorThread"},  {6988, 7002, "ThreadPoolForegroundWorker"},
    {6895, 6895, "CrBrowserMain"},        {6895, 6926, "Chrome_IOThread"},
    {6942, 6983, "Chrome_ChildIOThread"}, {6895, 6921, "ThreadPoolForegroundWorker"},
};

static const unsigned tasks_a_frame[PAGE_THREADS] = {1, 6, 6, 1, 1, 1, 1, 1};

enum form { SLICE, MARK, POST, POSTED, ASYNC };

/* A row's children follow it, one level deeper. A name that ends with "::" stands for a family. */
struct row {
    unsigned depth, times;
    enum form form;
    const char *categories, *name, *args;
};

#define TIMELINE "devtools.timeline"
#define TRACKING "disabled-by-default-devtools.timeline.invalidationTracking"
#define FRAME "'frame':'2D2A2B3CD68811DE0D5C62127788C4F5'"
#define NODE "'nodeId':#,'nodeName':'DIV class=hot'"
#define SCRIPT "'scriptId':'5','url':'http://127.0.0.1:18820/busy/tile.js'"
#define STACK \
    "'stackTrace':[{'columnNumber':46,'functionName':'updateCell','lineNumber':7," SCRIPT "}]"
#define RUN_TASK                                                                                \
    {0, 1, SLICE, "disabled-by-default-devtools.timeline", "RunTask"},                          \
    {                                                                                           \
        1, 1, POSTED, "toplevel", "ThreadControllerImpl::RunTask",                              \
            "{'chrome_task_annotator':{'delay_policy':'FLEXIBLE_NO_SOONER','task_delay_us':#}," \
            "'src_file':'cc/trees/layer_tree_host_impl.cc','src_func':'Reclaim','src_line':#}"  \
    }

static const struct row main_task[] = {
    RUN_TASK,
    {2, 2, SLICE, TIMELINE, "FunctionCall",
     "{'data':{'columnNumber':62," FRAME ",'functionName':'pump','lineNumber':22," SCRIPT "}}"},
    {3, 8, SLICE, TIMELINE, "EventDispatch",
     "{'data':{'sampleTraceId':4759284653#," STACK ",'type':'quote'}}"},
    {4, 1, SLICE, "v8", "v8.callFunction"},
    {5, 3, MARK, TRACKING, "LayoutInvalidationTracking",
     "{'data':{" FRAME "," NODE ",'reason':'Removed from layout'," STACK "}}"},
    {5, 2, MARK, TRACKING, "StyleRecalcInvalidationTracking",
     "{'data':{'extraData':''," FRAME "," NODE ",'reason':'Related style rule'," STACK
     ",'subtree':false}}"},
    {5, 1, MARK, TRACKING, "ScheduleStyleInvalidationTracking",
     "{'data':{'changedClass':'hot'," FRAME ",'invalidationSet':'0x3994001e#'," NODE "," STACK
     "}}"},
    {2, 1, SLICE, "blink," TIMELINE, "UpdateLayoutTree", "{'elementCount':#}"},
    {3, 16, MARK, TRACKING, "StyleInvalidatorInvalidationTracking",
     "{'data':{" FRAME ",'invalidationList':[{'id':'0x3994001e#'}]," NODE
     ",'reason':'Invalidation set invalidates self','selectorPart':''}}"},
    {3, 16, MARK, TRACKING, "StyleResolver::ResolveStyle",
     "{'data':{'nodeId':#,'parentNodeId':#,'pseudoId':0}}"},
    {2, 1, SLICE, TIMELINE, "Layout", "{'beginData':{'dirtyObjects':#," FRAME "}}"},
    {3, 16, SLICE, "blink", "InlineNode::ShapeTextIncludingFirstLine"},
    {2, 1, SLICE, TIMELINE, "Paint", "{'data':{" FRAME ",'layerId':0,'nodeId':#}}"},
    {3, 35, SLICE, "blink,benchmark", "LocalFrameView::"},
    {4, 3, SLICE, "blink", "PaintArtifactCompositor::"},
    {2, 16, POST, "toplevel.flow", "SequenceManager PostTask"},
    {0},
};

static const struct row other_task[] = {
    RUN_TASK,
    {2, 1, SLICE, "viz,benchmark,graphics.pipeline", "Graphics.Pipeline",
     "{'chrome_graphics_pipeline':{'frame_sequence':#,'step':'STEP_RECEIVE_BEGIN_FRAME',"
     "'surface_frame_trace_id':899940556156#},'current_task':{'task_queued_time_us':2320059#,"
     "'task_queueing_time_us':#,'task_start_time_us':2320059#}}"},
    {3, 2, SLICE, "cc", "LayerTreeHostImpl::"},
    {4, 2, SLICE, "cc,benchmark", "LayerTreeHostImpl::"},
    {2, 1, POST, "toplevel.flow", "SequenceManager PostTask"},
    {2, 1, POSTED, "toplevel,mojom", "Receive mojo message",
     "{'chrome_mojo_event_info':{'ipc_hash':695817#,'mojo_interface_tag':'viz.mojom.FrameSink'}}"},
    {3, 1, MARK, "viz", "Surface::CommitFrame",
     "{'surface_id':'SurfaceId(FrameSinkId(8, 11), LocalSurfaceId(#, 1, 2E76...))'}"},
    {2, 1, POST, "toplevel.flow", "mojo::Message::Message"},
    {2, 1, ASYNC, "cc,benchmark", "PipelineReporter",
     "{'frame_reporter':{'affects_smoothness':true,'frame_sequence':#,'state':'STATE_DROPPED'}}"},
    {0},
};

struct player {
    struct generator *gen;
    TT_VECTOR(struct page_event) events;
    struct tt_pool strings; /* that the events point to */
    struct tt_output text;
    uint32_t thread;
    int64_t now;
    uint64_t posted, taken; /* flows */
};

static const char *keep_text(struct player *player)
{
    uint32_t id = 0;
    need_memory(!player->text.failure &&
                tt_pool_intern(&player->strings, tt_output_text(&player->text), &id));
    player->text.buffer.count = 0;
    return tt_pool_get(&player->strings, id).ptr;
}

static const char *name_of(struct player *player, const struct row *row)
{
    if (!tt_str_ends_with(tt_str_of(row->name), "::"))
        return row->name;
    tt_write_text(&player->text, row->name);
    write_function_name(&player->text, random_skewed(player->gen, NAMES_A_FAMILY));
    return keep_text(player);
}

static size_t add(struct player *player, struct track_event event)
{
    event.ts = player->now += 1000 + 1000 * (int64_t)random_skewed(player->gen, 150);
    need_memory(TT_PUSH(&player->events, (struct page_event){event, 0, player->thread}));
    return player->events.count - 1;
}

/* Plays `row` once, with its children. It recurses as deep as the tables above. */
static void play(struct player *player, const struct row *row)
{
    bool is_instant = row->form == MARK || row->form == POST;
    struct track_event event = {0, is_instant ? INSTANT : BEGIN, row->categories,
                                name_of(player, row), row->args};
    if (row->form == POST)
        event.flow = ++player->posted;
    if (row->form == POSTED && player->taken < player->posted)
        event.ended_flow = player->taken = player->posted;
    if (row->form == ASYNC)
        event.track = 1 + 4 * player->thread + random_below(player->gen, 4);
    size_t begin = add(player, event);
    for (const struct row *child = row + 1; child->depth > row->depth; child++)
        for (unsigned i = 0; child->depth == row->depth + 1 && i < child->times; i++)
            play(player, child);
    if (is_instant)
        return;
    add(player, (struct track_event){0, END, event.categories, event.name, .track = event.track});
    player->events.items[begin].dur = player->now - player->events.items[begin].event.ts;
}

static void add_profile_event(struct player *player, const char *name)
{
    add(player, (struct track_event){0, INSTANT, "disabled-by-default-v8.cpu_profiler", name,
                                     .profile = keep_text(player)});
}

static void write_nodes(struct generator *gen, struct tt_output *out)
{
    write_numbered(out, "'nodes':[{'callFrame':{'functionName':'(root)','scriptId':0},'id':", 1);
    for (uint32_t id = 2; id <= PROFILE_NODES; id++) {
        write_template(gen, out,
                       "},{'callFrame':{'codeType':'JS','columnNumber':#,'functionName':'");
        write_function_name(out, id);
        write_template(gen, out, "','lineNumber':#," SCRIPT "}");
        write_numbered(out, ",'id':", id);
        write_numbered(out, ",'parent':", 1 + random_below(gen, id - 1));
    }
    tt_write_text(out, "}],");
}

static void write_list(struct generator *gen, struct tt_output *out, const char *key,
                       uint32_t least, uint32_t spread)
{
    for (size_t i = 0; i < SAMPLES_A_CHUNK; i++)
        write_numbered(out, i ? "," : key, least + random_below(gen, spread));
    tt_write_char(out, ']');
}

static void add_chunk(struct player *player, bool is_first)
{
    struct generator *gen = player->gen;
    struct tt_output *out = &player->text;
    write_list(gen, out, "{'columns':[", 0, 120);
    write_template(gen, out, ",'cpuProfile':{");
    if (is_first)
        write_nodes(gen, out);
    write_list(gen, out, "'samples':[", 2, PROFILE_NODES - 1);
    write_list(gen, out, "},'lines':[", 0, 30);
    write_list(gen, out, ",'source':'Internal','timeDeltas':[", 146, 41);
    tt_write_char(out, '}');
    add_profile_event(player, "ProfileChunk");
    gen->samples += SAMPLES_A_CHUNK;
}

static void play_frame(struct player *player, size_t frame)
{
    bool is_main = player->thread == 0;
    if (is_main && frame == 0) {
        write_numbered(&player->text, "{'source':'Internal','startTime':", PAGE_START_US);
        tt_write_char(&player->text, '}');
        add_profile_event(player, "Profile");
    }
    for (unsigned i = 0; i < tasks_a_frame[player->thread]; i++)
        play(player, is_main ? main_task : other_task);
    if (is_main)
        add_chunk(player, frame == 0);
}

void play_page(struct generator *gen, size_t frames, page_writer *write, void *context)
{
    struct player player = {gen, .text = {TT_TO_MEMORY}};
    int64_t clocks[PAGE_THREADS] = {0};
    for (size_t first = 0; first < frames; first += FRAMES_A_BATCH) {
        for (player.thread = 0; player.thread < PAGE_THREADS; player.thread++) {
            player.taken = player.posted;
            for (size_t frame = first; frame < TT_MIN(frames, first + FRAMES_A_BATCH); frame++) {
                int64_t due = (int64_t)PAGE_START_US * 1000 + (int64_t)frame * FRAME_NS;
                player.now = TT_MAX(due, clocks[player.thread]);
                play_frame(&player, frame);
                clocks[player.thread] = player.now;
            }
        }
        write(context, player.events.items, player.events.count);
        player.events.count = 0;
        tt_pool_release(&player.strings);
    }
    free(player.events.items);
    tt_output_release(&player.text);
}
