#include "base/number.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static struct tt_str parse_digits(struct tt_str *text)
{
    struct tt_str digits = {text->ptr, 0};
    while (digits.len < text->len && is_digit(text->ptr[digits.len]))
        digits.len++;
    *text = tt_str_after(*text, digits.len);
    return digits;
}

static bool accept(struct tt_str *text, char c)
{
    bool found = text->len && text->ptr[0] == c;
    *text = tt_str_after(*text, found);
    return found;
}

/* Whether the sign is a minus. */
static bool parse_sign(struct tt_str *text)
{
    return !accept(text, '+') && accept(text, '-');
}

static bool parse_exponent(struct tt_str *text, int64_t *exponent)
{
    enum { BEYOND_ANY_NUMBER = 1 << 30 };
    *exponent = 0;
    if (!accept(text, 'e') && !accept(text, 'E'))
        return true;
    bool negative = parse_sign(text);
    struct tt_str digits = parse_digits(text);
    for (size_t i = 0; i < digits.len && *exponent < BEYOND_ANY_NUMBER; i++)
        *exponent = *exponent * 10 + (digits.ptr[i] - '0');
    if (negative)
        *exponent = -*exponent;
    return digits.len > 0;
}

/* The digits of `whole`, then those of `fraction`, then zeros for ever. */
static int digit_at(struct tt_str whole, struct tt_str fraction, size_t at)
{
    if (at < whole.len)
        return whole.ptr[at] - '0';
    return at - whole.len < fraction.len ? fraction.ptr[at - whole.len] - '0' : 0;
}

bool tt_parse_scaled(struct tt_str text, int scale, int64_t *value)
{
    bool negative = parse_sign(&text);
    struct tt_str whole = parse_digits(&text);
    struct tt_str fraction = accept(&text, '.') ? parse_digits(&text) : (struct tt_str){0};
    size_t written = whole.len + fraction.len;
    int64_t exponent;
    if (!written || !parse_exponent(&text, &exponent) || text.len)
        return false;

    int64_t kept = (int64_t)whole.len + exponent + scale; /* digits before the new point */
    int64_t result = 0;
    for (size_t at = 0; (int64_t)at < kept && (result || at < written); at++)
        if (__builtin_mul_overflow(result, 10, &result) ||
            __builtin_add_overflow(result, digit_at(whole, fraction, at), &result))
            return false;
    bool rounds_up = kept >= 0 && digit_at(whole, fraction, (size_t)kept) >= 5;
    if (__builtin_add_overflow(result, rounds_up ? 1 : 0, &result))
        return false;
    *value = negative ? -result : result;
    return true;
}

bool tt_parse_unsigned(struct tt_str text, uint64_t *value)
{
    uint64_t result = 0;
    for (size_t i = 0; i < text.len; i++)
        if (!is_digit(text.ptr[i]) || __builtin_mul_overflow(result, 10, &result) ||
            __builtin_add_overflow(result, text.ptr[i] - '0', &result))
            return false;
    *value = result;
    return text.len > 0;
}

bool tt_parse_hex(struct tt_str text, uint64_t *value)
{
    uint64_t result = 0;
    for (size_t i = 0; i < text.len; i++) {
        unsigned byte = (unsigned char)text.ptr[i];
        /* Digits and letters come in no order, so one test covers both. */
        if ((byte - '0' < 10) + ((byte | 0x20) - 'a' < 6) == 0 || result >> 60)
            return false;
        result = result << 4 | ((byte & 0xF) + 9 * (byte >> 6));
    }
    *value = result;
    return text.len > 0;
}

bool tt_parse_integer(struct tt_str text, int64_t *value)
{
    bool negative = accept(&text, '-');
    uint64_t magnitude;
    if (!tt_parse_unsigned(text, &magnitude) || magnitude > INT64_MAX)
        return false;
    *value = negative ? -(int64_t)magnitude : (int64_t)magnitude;
    return true;
}

bool tt_parse_double(struct tt_str text, double *value)
{
    char terminated[400]; /* the largest double, written out in full, has 309 digits */
    if (text.len == 0 || text.len >= sizeof terminated)
        return false;
    memcpy(terminated, text.ptr, text.len);
    terminated[text.len] = '\0';
    char *end;
    *value = strtod(terminated, &end);
    return end == terminated + text.len;
}

struct tt_str tt_unsigned_text(uint64_t value, struct tt_digits *digits)
{
    size_t at = sizeof digits->text;
    do
        digits->text[--at] = (char)('0' + value % 10);
    while ((value /= 10));
    return (struct tt_str){digits->text + at, sizeof digits->text - at};
}

struct tt_str tt_integer_text(int64_t value, struct tt_digits *digits)
{
    struct tt_str text =
        tt_unsigned_text(value < 0 ? 0 - (uint64_t)value : (uint64_t)value, digits);
    if (value >= 0)
        return text;
    digits->text[sizeof digits->text - text.len - 1] = '-';
    return (struct tt_str){text.ptr - 1, text.len + 1};
}

struct tt_str tt_double_text(double value, struct tt_digits *digits)
{
    if (value > -1e15 && value < 1e15 && value == (double)(int64_t)value)
        return tt_integer_text((int64_t)value, digits);
    int precision = DBL_DIG;
    do
        snprintf(digits->text, sizeof digits->text, "%.*g", precision, value);
    while (precision++ < DBL_DECIMAL_DIG && strtod(digits->text, NULL) != value);
    return tt_str_of(digits->text);
}

int64_t tt_portion(int64_t amount, int64_t part, int64_t whole)
{
    if (part >= whole)
        return amount;
    int64_t product;
    if (!__builtin_mul_overflow(amount, part, &product))
        return product / whole;
    long double portion = (long double)amount * (long double)part / (long double)whole;
    return portion < (long double)amount ? (int64_t)portion : amount;
}
