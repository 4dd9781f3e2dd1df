#include "render/svg/palette.h"

/* A name picks its colour from between two, each 0xRRGGBB. */
struct ramp {
    uint32_t from, to;
};

enum { RAMP_STEPS = 16 };

/* Kinds that meet often differ in lightness, or from blue to yellow, which the common forms of
 * colour blindness leave intact. */
static const struct {
    const char *caption;
    struct ramp ramp;
    enum tt_palette by_language; /* in the js and java palettes */
} kinds[TT_KINDS] = {
    [TT_KIND_OTHER] = {"other", {0xC4C4C2, 0xD2D2D0}, TT_PALETTE_KIND},
    [TT_KIND_CODE] = {"your code", {0xF59B45, 0xFBB868}, TT_PALETTE_GREEN},
    [TT_KIND_DEPENDENCY] = {"dependencies", {0xF3E27A, 0xFAF0A0}, TT_PALETTE_AQUA},
    [TT_KIND_RUNTIME] = {"runtime", {0x569CF2, 0x6CAAF6}, TT_PALETTE_YELLOW},
    [TT_KIND_NATIVE] = {"native", {0x9AD2F2, 0xC2E8FA}, TT_PALETTE_RED},
    [TT_KIND_WASM] = {"Wasm", {0xB66CB8, 0xC07CC2}, TT_PALETTE_PURPLE},
    [TT_KIND_BOUNDARY] = {"JS/Wasm calls", {0xD0B0FA, 0xD8BCFC}, TT_PALETTE_BLUE},
    [TT_KIND_GC] = {"GC", {0xDE6660, 0xE4756D}, TT_PALETTE_ORANGE},
    [TT_KIND_COMPILE] = {"compile", {0x9A951F, 0xA6A12E}, TT_PALETTE_YELLOW},
    [TT_KIND_LAYOUT] = {"layout", {0x2FA79E, 0x42B3AA}, TT_PALETTE_RED},
    [TT_KIND_PAINT] = {"paint", {0x8FD6A0, 0xA0DFAE}, TT_PALETTE_RED},
    [TT_KIND_IDLE] = {"idle", {0xEBEBE9, 0xEBEBE9}, TT_PALETTE_KIND},
};

static const struct ramp plain_ramps[] = {
    [TT_PALETTE_HOT] = {0xF0603A, 0xFAD642},    [TT_PALETTE_MEM] = {0x3CC864, 0x8CEB96},
    [TT_PALETTE_IO] = {0x8C8CE6, 0xB9BEF8},     [TT_PALETTE_WAKEUP] = {0x55C3C8, 0x9BEBEB},
    [TT_PALETTE_RED] = {0xEB6464, 0xFA9B91},    [TT_PALETTE_GREEN] = {0x55C85A, 0x96EB8C},
    [TT_PALETTE_BLUE] = {0x789BF0, 0xAAC3FA},   [TT_PALETTE_AQUA] = {0x55C3C8, 0x9BEBEB},
    [TT_PALETTE_YELLOW] = {0xD2C83C, 0xF0EB78}, [TT_PALETTE_PURPLE] = {0xC378DC, 0xE6AAF0},
    [TT_PALETTE_ORANGE] = {0xEB8C28, 0xFAB95F},
};

bool tt_palette_shows_kinds(enum tt_palette palette)
{
    return palette == TT_PALETTE_KIND || palette == TT_PALETTE_JS || palette == TT_PALETTE_JAVA;
}

static struct ramp ramp_of(enum tt_palette palette, enum tt_kind kind)
{
    if (palette == TT_PALETTE_JS || palette == TT_PALETTE_JAVA)
        palette = kinds[kind].by_language;
    return palette == TT_PALETTE_KIND ? kinds[kind].ramp : plain_ramps[palette];
}

static struct tt_fill blend(struct ramp ramp, uint32_t step)
{
    static const char hex[] = "0123456789abcdef";
    struct tt_fill fill = {"#"};
    char *at = fill.text + 1;
    for (int shift = 16; shift >= 0; shift -= 8) {
        uint32_t from = ramp.from >> shift & 0xFF, to = ramp.to >> shift & 0xFF;
        uint32_t channel = (from * (RAMP_STEPS - step) + to * step) / RAMP_STEPS;
        *at++ = hex[channel / 16];
        *at++ = hex[channel % 16];
    }
    return fill;
}

struct tt_fill tt_kind_fill(enum tt_palette palette, enum tt_kind kind)
{
    return blend(ramp_of(palette, kind), RAMP_STEPS / 2);
}

/* Not tt_hash_str(), whose values differ from run to run. */
struct tt_fill tt_frame_fill(enum tt_palette palette, enum tt_kind kind, struct tt_str name)
{
    uint32_t hash = 0;
    for (size_t i = 0; i < name.len; i++)
        hash = hash * 31 + (unsigned char)name.ptr[i];
    return blend(ramp_of(palette, kind), hash % (RAMP_STEPS + 1));
}

const char *tt_kind_caption(enum tt_kind kind)
{
    return kinds[kind].caption;
}
