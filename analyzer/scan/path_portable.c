/* The path for any processor: a table classes each byte, and a multiplication gathers eight. */
#define PATH_TARGET
#define LANES 1

#include "framing.h"
#include "index.h"
#include "tallying.h"

#define EACH_BYTE UINT64_C(0x0101010101010101)
#define CLASS_OF_BYTE(slot, byte, class) [byte] = (class)

/* One bit of each of eight bytes, as eight bits. */
KERNEL uint64_t gather(uint64_t bytes, unsigned bit)
{
    return (bytes / bit & EACH_BYTE) * UINT64_C(0x0102040810204080) >> 56;
}

/* The first byte is the lowest, on any machine. */
KERNEL uint64_t eight_bytes(const char *text, const uint8_t *translation)
{
    uint64_t word = 0;
#pragma GCC unroll 8
    for (unsigned i = 0; i < 8; i++) {
        uint8_t byte = (uint8_t)text[i];
        word |= (uint64_t)(translation ? translation[byte] : byte) << 8 * i;
    }
    return word;
}

KERNEL struct planes classify(const char *block)
{
    static const uint8_t table[256] = {EACH_CLASSED_BYTE(CLASS_OF_BYTE)};
    struct planes planes = {0};
#pragma GCC unroll 8
    for (unsigned at = 0; at < SCAN_BLOCK; at += 8) {
        uint64_t bytes = eight_bytes(block + at, NULL), classes = eight_bytes(block + at, table);
        uint64_t is_odd = bytes | ~(bytes << 1 | bytes << 2);
        planes.sign |= gather(classes, SIGN) << at;
        planes.paired |= gather(classes, PAIRED) << at;
        planes.leading |= gather(classes, LEADING) << at;
        planes.odd |= gather(classes | is_odd >> 3, ODD) << at;
    }
    return planes;
}

KERNEL uint64_t find_byte(const char *block, char byte)
{
    uint64_t found = 0;
    for (unsigned at = 0; at < SCAN_BLOCK; at += 8) {
        uint64_t difference = eight_bytes(block + at, NULL) ^ (uint8_t)byte * EACH_BYTE;
        uint64_t differs = difference | ((difference & 0x7f * EACH_BYTE) + 0x7f * EACH_BYTE);
        found |= gather(~differs, 0x80) << at;
    }
    return found;
}

KERNEL unsigned lane_tops(lanes masks)
{
    return (unsigned)(masks[0] >> 63);
}

const struct scan_path scan_path_portable = {
    .name = "portable",
    .index = index_text,
    .frame = frame_text,
    .tally = tally_text,
};
