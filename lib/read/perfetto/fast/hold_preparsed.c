/* Under a load that overflows its buffer, workerd leaves a gap at every flush, so nearly all of its
 * packets are held back for a while. They keep their records meanwhile. */
#include "read/perfetto/recovery.h"

/* The trace must not get a name from a packet that may yet turn out to be lost. So an event with a
 * new one loses its record, and a descriptor's is read later from the end of its payload. */
TT_INLINE void keep_inline_name(const struct tt_trace *trace, struct tt_preparsed_text *text,
                                struct pf_plain_packet *kept)
{
    if (!text->string && text->text.len && kept->header.kind == PF_PLAIN_DESCRIPTOR) {
        kept->traits |= PF_NAME_IS_LAST;
        kept->name = (uint32_t)text->text.len;
        return;
    }
    if (!text->string && text->text.len)
        text->string = tt_pool_find(&trace->strings, text->text);
    kept->name = text->string;
    if (!text->string && text->text.len)
        kept->header.length = 0;
}

/* The bytes of the tag and the length before a packet. */
TT_INLINE size_t framing_of(const char *start)
{
    size_t size = 2;
    while (start[size - 1] & 0x80)
        size++;
    return size;
}

/* Makes room for the packets from `first` on that follow one another and are of its sequence.
 * Returns the first that does not, or `first` when memory runs out. */
static const struct pf_plain_packet *reserve_run(struct tt_trace *trace,
                                                 struct pf_recovery *recovery,
                                                 const struct pf_plain_packet *first)
{
    const struct pf_plain_packet *end = first;
    size_t bytes = 0;
    while (end->header.at == first->header.at + bytes && end->sequence_id == first->sequence_id)
        bytes += end++->header.length;
    bool ok = TT_RESERVE_AMPLY(&recovery->held, recovery->held.count + (size_t)(end - first)) &&
              TT_RESERVE_AMPLY(&recovery->held_bytes, recovery->held_bytes.count + bytes);
    return tt_trace_allocated(trace, ok) ? end : first;
}

const struct pf_plain_packet *pf_hold_preparsed(struct pf_reader *reader,
                                                struct pf_sequence *sequence,
                                                const struct pf_plain_packet *plain,
                                                struct tt_input *in, int64_t wrapper_offset)
{
    struct pf_recovery *recovery = &sequence->recovery;
    const struct pf_plain_packet *end = reserve_run(reader->trace, recovery, plain);
    int64_t offset = tt_input_offset(in, in->at);
    size_t done = 0;
    for (; plain < end && !pf_holds_enough(recovery); done += plain++->header.length) {
        struct pf_held_packet *held = &recovery->held.items[recovery->held.count++];
        size_t at = recovery->held_bytes.count + done, framing = framing_of(in->at + done);
        held->at = at + framing;
        held->size = plain->header.length - framing;
        held->offset = wrapper_offset == TT_NONE ? offset + (int64_t)done : wrapper_offset;
        held->plain = *plain;
        held->plain.header.at = (uint32_t)at;
        recovery->held_size += held->size;
        if (plain->traits & PF_NAME_IS_INLINE)
            keep_inline_name(reader->trace, &in->preparsed->texts[plain->name], &held->plain);
    }
    tt_vector_copy(recovery->held_bytes.items, &recovery->held_bytes.count, in->at, done, 1);
    in->at += done;
    return plain;
}
