#include "io/base64.h"

int tt_base64_digit(char c)
{
    if (c >= 'A' && c <= 'Z')
        return c - 'A';
    if (c >= 'a' && c <= 'z')
        return c - 'a' + 26;
    if (c >= '0' && c <= '9')
        return c - '0' + 52;
    return c == '+' ? 62 : c == '/' ? 63 : -1;
}

bool tt_write_base64_decoded(struct tt_output *out, struct tt_str text)
{
    uint32_t bits = 0, count = 0;
    for (size_t at = 0; at < text.len && text.ptr[at] != '='; at++) {
        int digit = tt_base64_digit(text.ptr[at]);
        if (digit < 0)
            return false;
        bits = bits << 6 | (uint32_t)digit;
        count += 6;
        if (count >= 8) {
            count -= 8;
            tt_write_char(out, (char)(bits >> count & 0xFF));
        }
    }
    return true;
}
