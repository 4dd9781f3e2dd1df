/* Changes of single bytes seldom reach the edge of a 64-bit type in text, where sums overflow. So
 * one mutation in four puts such a number in the place of a whole other one. */
#include <stdint.h>

#include "base/memory.h"
#include "base/str.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

/* In nanoseconds, microseconds and seconds. */
static const char *const edges[] = {
    "0",
    "1",
    "-1",
    "0.0000001",
    "1e300",
    "2147483647",
    "4294967295",
    "4294967296",
    "4611686018427387904",
    "9223372036854775807",
    "-9223372036854775807",
    "18446744073709551615",
    "4611686018427388",
    "9223372036854775",
    "-9223372036854775",
    "9223372036",
    "-9223372036",
};

static bool is_digit(uint8_t byte)
{
    return byte >= '0' && byte <= '9';
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    if (seed % 4 || !size)
        return LLVMFuzzerMutate(data, size, room);
    seed /= 4;
    struct tt_str edge = tt_str_of(edges[seed % TT_COUNT(edges)]);
    size_t end = seed / TT_COUNT(edges) % size;
    while (end < size && !is_digit(data[end]))
        end++;
    size_t start = end;
    while (start && is_digit(data[start - 1]))
        start--;
    while (end < size && is_digit(data[end]))
        end++;
    size_t new_size = size - (end - start) + edge.len;
    if (start == end || new_size > room)
        return LLVMFuzzerMutate(data, size, room);
    memmove(data + start + edge.len, data + end, size - end);
    memcpy(data + start, edge.ptr, edge.len);
    return new_size;
}
