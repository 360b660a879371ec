/* The path for 64-bit ARM, where NEON is always there. */
#include "paths.h"

#if defined(__AARCH64EL__)
#define PATH_TARGET
#define LANES 2

#include "framing.h"
#include "index.h"
#include "tallying.h"
#include "unescaping.h"

#include <arm_neon.h>

/* The top bit of each byte of a block that was loaded de-interleaved, so that byte i of part k is
 * byte 4i + k. The parts' bits are inserted into one half-byte for each i, and then narrowed. */
KERNEL uint64_t top_bits(uint8x16_t a, uint8x16_t b, uint8x16_t c, uint8x16_t d)
{
    uint8x16_t halves = vsriq_n_u8(vsriq_n_u8(d, c, 1), vsriq_n_u8(b, a, 1), 2);
    uint16x8_t doubled = vreinterpretq_u16_u8(vsriq_n_u8(halves, halves, 4));
    return vget_lane_u64(vreinterpret_u64_u8(vshrn_n_u16(doubled, 4)), 0);
}

KERNEL uint8x16_t classes_of(uint8x16_t bytes)
{
    uint8x16_t slots = (bytes & 0x0f) ^ vqtbl1q_u8(vld1q_u8(slot_shifts), bytes >> 4);
    uint8x16_t is_classed = vceqq_u8(vqtbl1q_u8(vld1q_u8(slot_bytes), slots), bytes);
    uint8x16_t is_odd = vcltq_s8(vreinterpretq_s8_u8(bytes), vdupq_n_s8(0x20));
    return (vqtbl1q_u8(vld1q_u8(slot_classes), slots) & is_classed) | (is_odd & vdupq_n_u8(ODD));
}

KERNEL struct planes classify(const char *block)
{
    uint8x16x4_t bytes = vld4q_u8((const uint8_t *)block);
    uint8x16_t a = classes_of(bytes.val[0]), b = classes_of(bytes.val[1]);
    uint8x16_t c = classes_of(bytes.val[2]), d = classes_of(bytes.val[3]);
    return (struct planes){top_bits(a, b, c, d), top_bits(a << 1, b << 1, c << 1, d << 1),
                           top_bits(a << 2, b << 2, c << 2, d << 2),
                           top_bits(a << 3, b << 3, c << 3, d << 3)};
}

KERNEL uint64_t find_byte(const char *block, char byte)
{
    uint8x16x4_t bytes = vld4q_u8((const uint8_t *)block);
    uint8x16_t wanted = vdupq_n_u8((uint8_t)byte);
    return top_bits(vceqq_u8(bytes.val[0], wanted), vceqq_u8(bytes.val[1], wanted),
                    vceqq_u8(bytes.val[2], wanted), vceqq_u8(bytes.val[3], wanted));
}

KERNEL unsigned lane_tops(lanes masks)
{
    return (unsigned)(masks[0] >> 63 | masks[1] >> 63 << 1);
}

const struct scan_path scan_path_neon = {
    .name = "neon",
    .index = index_text,
    .frame = frame_text,
    .tally = tally_text,
    .unescape_some = unescape_some,
};
#endif
