/* Under a load that overflows its buffer, workerd leaves a gap at every flush, so nearly all of its
 * packets are held back for a while. They keep their records meanwhile. */
#include "read/perfetto/recovery.h"

/* False if the trace does not have the name yet. It must not get one from a packet that may yet
 * turn out to be lost. */
static bool find_name(const struct tt_trace *trace, struct tt_preparsed_text *text)
{
    if (!text->string && text->text.len)
        text->string = tt_pool_find(&trace->strings, text->text);
    return text->string || !text->text.len;
}

static void keep_record(struct pf_held_packet *held, const struct pf_plain_packet *plain,
                        uint32_t name)
{
    size_t framing = plain->header.length - held->size;
    struct pf_plain_packet *kept = &held->plain;
    *kept = *plain;
    kept->header.at = (uint32_t)held->at;
    kept->header.length = (uint16_t)held->size;
    kept->before_payload = (uint8_t)(plain->before_payload - framing);
    kept->before_details = (uint8_t)(plain->before_details ? plain->before_details - framing : 0);
    kept->name = name;
}

const struct pf_plain_packet *pf_hold_preparsed(struct pf_reader *reader,
                                                struct pf_sequence *sequence,
                                                const struct pf_plain_packet *plain,
                                                struct tt_input *in, int64_t wrapper_offset)
{
    struct pf_recovery *recovery = &sequence->recovery;
    for (uint32_t at = plain->header.at;
         plain->header.at == at && plain->sequence_id == sequence->id && !pf_holds_enough(recovery);
         plain++) {
        struct tt_wire wire = tt_wire_of((struct tt_str){in->at, plain->header.length});
        struct tt_field packet = {0};
        tt_wire_expect(&wire, TRACE_PACKET, &packet);
        struct pf_held_packet *held = pf_hold_packet(
            reader, recovery, tt_field_bytes(&packet),
            wrapper_offset == TT_NONE ? tt_input_offset(in, in->at) : wrapper_offset);
        if (!held)
            break;
        if (!(plain->traits & PF_NAME_IS_INLINE))
            keep_record(held, plain, plain->name);
        else if (find_name(reader->trace, &in->preparsed->texts[plain->name]))
            keep_record(held, plain, in->preparsed->texts[plain->name].string);
        at += plain->header.length;
        in->at += plain->header.length;
    }
    return plain;
}
