
#include "export/protobuf_output.h"

static bool fill_annotation(Pf__DebugAnnotation *annotation, const struct tt_trace *trace,
                            uint32_t id, struct tt_arena *arena);

static size_t length_of(const struct tt_trace *trace, uint32_t first)
{
    size_t count = 0;
    for (; first; first = trace->args.items[first].next)
        count++;
    return count;
}

/* Recurses at most TT_ARGS_MAX_DEPTH deep. NULL when memory runs out. */
static ProtobufCBinaryData *pack_members(const struct tt_trace *trace, uint32_t first,
                                         struct tt_arena *arena)
{
    ProtobufCBinaryData *members =
        tt_arena_allocate(arena, length_of(trace, first) * sizeof *members);
    for (size_t i = 0; members && first; first = trace->args.items[first].next, i++) {
        Pf__DebugAnnotation member;
        if (!fill_annotation(&member, trace, first, arena))
            return NULL;
        members[i].len = pf__debug_annotation__get_packed_size(&member);
        members[i].data = tt_arena_allocate(arena, members[i].len);
        if (!members[i].data)
            return NULL;
        pf__debug_annotation__pack(&member, members[i].data);
    }
    return members;
}

/* Only JSON can say that a container is empty. */
static void set_json(Pf__DebugAnnotation *annotation, const char *json)
{
    TT_SET_FIELD(annotation, legacy_json_value, tt_protobuf_bytes(tt_str_of(json)));
}

static bool fill_container(Pf__DebugAnnotation *annotation, const struct tt_trace *trace,
                           const struct tt_arg *arg, struct tt_arena *arena)
{
    if (!arg->first) {
        set_json(annotation, arg->type == TT_ARG_OBJECT ? "{}" : "[]");
        return true;
    }
    ProtobufCBinaryData *members = pack_members(trace, arg->first, arena);
    if (arg->type == TT_ARG_OBJECT) {
        annotation->n_dict_entries = length_of(trace, arg->first);
        annotation->dict_entries = members;
    } else {
        annotation->n_array_values = length_of(trace, arg->first);
        annotation->array_values = members;
    }
    return members != NULL;
}

static bool fill_annotation(Pf__DebugAnnotation *annotation, const struct tt_trace *trace,
                            uint32_t id, struct tt_arena *arena)
{
    const struct tt_arg *arg = &trace->args.items[id];
    pf__debug_annotation__init(annotation);
    if (arg->key)
        TT_SET_FIELD(annotation, name, tt_protobuf_bytes(tt_trace_text(trace, arg->key)));
    switch ((enum tt_arg_type)arg->type) {
    case TT_ARG_NULL: /* gets no value, since a null in JSON aborts trace_processor */
        break;
    case TT_ARG_BOOL:
        TT_SET_FIELD(annotation, bool_value, arg->integer != 0);
        break;
    case TT_ARG_INTEGER:
        TT_SET_FIELD(annotation, int_value, arg->integer);
        break;
    case TT_ARG_UNSIGNED:
        TT_SET_FIELD(annotation, uint_value, arg->bits);
        break;
    case TT_ARG_POINTER:
        TT_SET_FIELD(annotation, pointer_value, arg->bits);
        break;
    case TT_ARG_DOUBLE:
        TT_SET_FIELD(annotation, double_value, arg->real);
        break;
    case TT_ARG_STRING:
        TT_SET_FIELD(annotation, string_value,
                     tt_protobuf_bytes(tt_trace_text(trace, arg->string)));
        break;
    case TT_ARG_OBJECT:
    case TT_ARG_ARRAY:
        return fill_container(annotation, trace, arg, arena);
    }
    return true;
}

bool tt_annotate_event(Pf__TrackEvent *event, const struct tt_trace *trace, uint32_t first,
                       struct tt_arena *arena)
{
    size_t count = length_of(trace, first);
    if (!count)
        return true;
    Pf__DebugAnnotation *annotations = tt_arena_allocate(arena, count * sizeof *annotations);
    Pf__DebugAnnotation **list = tt_arena_allocate(arena, count * sizeof(Pf__DebugAnnotation *));
    if (!annotations || !list)
        return false;
    for (size_t i = 0; i < count; first = trace->args.items[first].next, i++) {
        list[i] = &annotations[i];
        if (!fill_annotation(list[i], trace, first, arena))
            return false;
    }
    event->n_debug_annotations = count;
    event->debug_annotations = list;
    return true;
}
