/* Adds up samples that differ only in their values, as they stream by. Nothing can be resolved
 * until the tables have come, and a writer that does not merge samples repeats a few stacks for
 * ever. */
#include "base/hash.h"
#include "read/pprof/pprof_reader.h"

static bool append(struct pprof *pprof, const void *bytes, size_t count)
{
    return tt_trace_allocated(pprof->trace, TT_APPEND(&pprof->batch.keys, bytes, count));
}

static bool parse_value(struct pprof *pprof, uint64_t value)
{
    return tt_trace_allocated(pprof->trace, TT_PUSH(&pprof->batch.values, (int64_t)value));
}

static bool parse_packed_values(struct pprof *pprof, struct tt_str bytes)
{
    struct tt_wire wire = tt_wire_of(bytes);
    for (uint64_t value; wire.at < wire.end;)
        if (!tt_wire_varint(&wire, &value) || !parse_value(pprof, value))
            return false;
    return true;
}

/* Such a label, often the sample's time, is not read, and so must not keep samples apart. */
static bool is_numeric_label(const struct tt_field *field)
{
    if (field->tag != PPROF_LABEL)
        return false;
    struct tt_wire wire = tt_wire_of(tt_field_bytes(field));
    return !tt_wire_find(&wire, PPROF_LABEL_TEXT, &(struct tt_field){0}) && !wire.broken;
}

/* Appends a sample's values to the batch's, and the rest as its key. That ends with the sign of
 * each value, so that no sum hides a negative one. */
static bool split_sample(struct pprof *pprof, struct tt_str bytes)
{
    struct pprof_batch *batch = &pprof->batch;
    struct tt_wire wire = tt_wire_of(bytes);
    const uint8_t *start = wire.at;
    size_t first = batch->values.count;
    bool ok = true;
    for (struct tt_field field = {0}; ok && tt_wire_next(&wire, &field); start = wire.at) {
        if (field.tag == PPROF_VALUE)
            ok = parse_value(pprof, field.value);
        else if (field.tag == (PPROF_VALUE | TT_BYTES))
            ok = parse_packed_values(pprof, tt_field_bytes(&field));
        else if (!is_numeric_label(&field))
            ok = append(pprof, start, (size_t)(wire.at - start));
    }
    for (size_t i = first; ok && i < batch->values.count; i++)
        ok = tt_trace_allocated(pprof->trace,
                                TT_PUSH(&batch->keys, (char)(batch->values.items[i] < 0)));
    return ok && !wire.broken && batch->values.count > first;
}

static struct tt_str key_of(const struct pprof_batch *batch, const struct pprof_waiting *sample)
{
    return (struct tt_str){batch->keys.items + sample->key_at, sample->key_length};
}

static struct pprof_sum *new_sum(struct pprof *pprof, const struct pprof_waiting *sample)
{
    struct tt_str key = key_of(&pprof->batch, sample);
    size_t count = sample->value_count;
    struct pprof_sum *sum =
        tt_arena_allocate(&pprof->kept, sizeof *sum + count * sizeof *sum->values + key.len);
    if (!sum || !TT_PUSH(&pprof->sums, sum))
        return NULL;
    *sum = (struct pprof_sum){sample->offset, 0, count, key.len - count};
    memset(sum->values, 0, count * sizeof *sum->values);
    memcpy(sum->values + count, key.ptr, key.len);
    return tt_index_add(&pprof->sum_index, sample->hash, pprof->sums.count) ? sum : NULL;
}

static struct pprof_sum *find_sum(struct pprof *pprof, const struct pprof_waiting *sample)
{
    struct tt_probe probe = tt_index_probe(&pprof->sum_index, sample->hash);
    for (uint32_t id; (id = tt_probe_next(&probe));) {
        struct pprof_sum *sum = pprof->sums.items[id - 1];
        struct tt_str key = pprof_sum_fields(sum);
        key.len += sum->value_count;
        if (sum->value_count == sample->value_count &&
            tt_str_equal(key, key_of(&pprof->batch, sample)))
            return sum;
    }
    return new_sum(pprof, sample);
}

/* Finding a sum misses the cache three times in a row, which would be most of the reader's time.
 * So each step is taken for the whole batch, and the misses overlap. */
static void fetch_sums(const struct pprof *pprof)
{
    const struct pprof_batch *batch = &pprof->batch;
    const struct tt_index *index = &pprof->sum_index;
    uint32_t ids[TT_COUNT(batch->samples)];
    size_t count = index->count ? batch->count : 0;
    for (size_t i = 0; i < count; i++) {
        struct tt_probe probe = tt_index_probe(index, batch->samples[i].hash);
        __builtin_prefetch(&index->slots[probe.at & (index->capacity - 1)]);
    }
    for (size_t i = 0; i < count; i++) {
        struct tt_probe probe = tt_index_probe(index, batch->samples[i].hash);
        uint32_t id = tt_probe_next(&probe);
        ids[i] = id ? id - 1 : 0;
        __builtin_prefetch(&pprof->sums.items[ids[i]]);
    }
    for (size_t i = 0; i < count; i++) {
        const struct pprof_sum *sum = pprof->sums.items[ids[i]];
        __builtin_prefetch(sum);
        __builtin_prefetch((const char *)sum + 64);
    }
}

void pprof_sum_batch(struct pprof *pprof)
{
    struct pprof_batch *batch = &pprof->batch;
    fetch_sums(pprof);
    for (size_t at = 0; at < batch->count; at++) {
        const struct pprof_waiting *sample = &batch->samples[at];
        struct pprof_sum *sum = find_sum(pprof, sample);
        if (!tt_trace_allocated(pprof->trace, sum != NULL))
            break;
        sum->records++;
        for (size_t i = 0; i < sum->value_count; i++)
            sum->values[i] = tt_add(sum->values[i], batch->values.items[sample->values_at + i]);
    }
    batch->count = batch->keys.count = batch->values.count = 0;
}

void pprof_sum_sample(struct pprof *pprof, struct pprof_record record)
{
    struct pprof_batch *batch = &pprof->batch;
    struct pprof_waiting *sample = &batch->samples[batch->count];
    sample->offset = record.offset;
    sample->key_at = batch->keys.count;
    sample->values_at = batch->values.count;
    if (!split_sample(pprof, record.bytes)) {
        pprof_reject(pprof, record.offset);
        batch->keys.count = sample->key_at;
        batch->values.count = sample->values_at;
        return;
    }
    sample->key_length = batch->keys.count - sample->key_at;
    sample->value_count = batch->values.count - sample->values_at;
    sample->hash = tt_hash_str(key_of(batch, sample));
    if (++batch->count == TT_COUNT(batch->samples))
        pprof_sum_batch(pprof);
}
