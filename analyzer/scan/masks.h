/* Arithmetic on masks, in which bit i stands for byte i of a 64-byte block.
 *
 * This is compiled once in each path, with that path's instructions. Before including it a path
 * defines PATH_TARGET (the attributes of its functions) and LANES (how many masks a register
 * holds), and afterwards the three primitives declared here. */
#ifndef ROLLAUDIT_SCAN_MASKS_H
#define ROLLAUDIT_SCAN_MASKS_H

#include "paths.h"

#define KERNEL __attribute__((always_inline)) PATH_TARGET static inline
#define RARELY(condition) __builtin_expect(!!(condition), 0)

/* The masks of consecutive blocks. */
typedef uint64_t lanes __attribute__((vector_size(8 * LANES)));

/* Turning bytes into a mask is the dearest step, so a byte's class is spelt in only four bits.
 * Whatever is below 0x20 or above 0x7f has ODD as well. */
enum { SIGN = 0x80, PAIRED = 0x40, LEADING = 0x20, ODD = 0x10 };

enum {
    CLASS_OPEN_CURLY = SIGN | PAIRED | LEADING | ODD,
    CLASS_CLOSE_CURLY = SIGN | PAIRED | ODD,
    CLASS_OPEN_SQUARE = SIGN | PAIRED | LEADING,
    CLASS_CLOSE_SQUARE = SIGN | PAIRED,
    CLASS_COLON = SIGN | LEADING,
    CLASS_COMMA = SIGN,
    CLASS_QUOTE = PAIRED | LEADING,
    CLASS_BACKSLASH = PAIRED,
    CLASS_SPACE = LEADING,
    /* SIGN | ODD marks what lies past the text. */
};

/* Each byte that has a class, with a slot among 16: its low half, xor a number for its high half.
 */
#define EACH_CLASSED_BYTE(X)                                                                       \
    X(0x0, ' ', CLASS_SPACE), X(0x1, '}', CLASS_CLOSE_CURLY), X(0x2, '"', CLASS_QUOTE),            \
        X(0x3, '[', CLASS_OPEN_SQUARE), X(0x4, '\\', CLASS_BACKSLASH),                             \
        X(0x5, ']', CLASS_CLOSE_SQUARE), X(0x7, '{', CLASS_OPEN_CURLY), X(0x9, '\t', CLASS_SPACE), \
        X(0xa, '\n', CLASS_SPACE), X(0xb, ':', CLASS_COLON), X(0xc, ',', CLASS_COMMA),             \
        X(0xd, '\r', CLASS_SPACE)

#if LANES == 2 || LANES == 4
#define BYTE_IN_SLOT(slot, byte, class) [slot] = (byte)
#define CLASS_IN_SLOT(slot, byte, class) [slot] = (class)

static const uint8_t slot_shifts[16] = {[0x3] = 0x1, [0x5] = 0x8, [0x7] = 0xc};
static const uint8_t slot_bytes[16] = {EACH_CLASSED_BYTE(BYTE_IN_SLOT)};
static const uint8_t slot_classes[16] = {EACH_CLASSED_BYTE(CLASS_IN_SLOT)};
#endif

/* A mask for each bit of the class. */
struct planes {
    uint64_t sign, paired, leading, odd;
};

KERNEL struct planes classify(const char *block);
KERNEL uint64_t find_byte(const char *block, char byte);

/* Bit i is the top bit of lane i. */
KERNEL unsigned lane_tops(lanes masks);

KERNEL unsigned lowest_bit(uint64_t mask)
{
    return (unsigned)__builtin_ctzll(mask);
}

KERNEL unsigned count_bits(uint64_t mask)
{
    return (unsigned)__builtin_popcountll(mask);
}

/* `count` is below 64. */
KERNEL uint64_t low_bits(size_t count)
{
    return (UINT64_C(1) << count) - 1;
}

/* The block at `offset`; the last one is filled up with spaces in `spare`. */
KERNEL const char *block_at(struct span text, size_t offset, char spare[SCAN_BLOCK])
{
    if (!RARELY(text.length - offset < SCAN_BLOCK))
        return text.data + offset;
    memset(spare, ' ', SCAN_BLOCK);
    return memcpy(spare, text.data + offset, text.length - offset);
}

/* The next three serve both a mask and lanes. */

#define EVEN_BYTES UINT64_C(0x5555555555555555)

/* The backslashes that escape. Adding a run's first bit to the run clears it, which singles out the
 * runs that begin on an even byte; in those the even backslashes escape, and else the odd ones. */
#define ESCAPING(runs) ((runs) & (((runs) + ((runs) & ~((runs) << 1) & EVEN_BYTES)) ^ EVEN_BYTES))

/* `carry` is 1 where the block before ends in a backslash that escapes: that turns the first run.
 */
#define ESCAPED(runs, carry) (ESCAPING(runs) << 1 ^ (runs) ^ ((runs) + (carry)))

/* Makes bit i the parity of bits 0 to i. */
#define PREFIX_XOR(mask)                                                                           \
    ((mask) ^= (mask) << 1, (mask) ^= (mask) << 2, (mask) ^= (mask) << 4, (mask) ^= (mask) << 8,   \
     (mask) ^= (mask) << 16, (mask) ^= (mask) << 32)

KERNEL lanes load_lanes(const uint64_t *masks)
{
    lanes loaded;
    memcpy(&loaded, masks, sizeof loaded);
    return loaded;
}

KERNEL void store_lanes(uint64_t *masks, lanes value)
{
    memcpy(masks, &value, sizeof value);
}

KERNEL unsigned empty_lanes(lanes masks)
{
    return lane_tops((lanes)(masks == 0));
}

KERNEL uint64_t filled_lanes(lanes masks)
{
    return empty_lanes(masks) ^ low_bits(LANES);
}

/* Lane i is bit i. A path with more than four lanes defines this too. */
#if LANES > 4
KERNEL lanes lanes_of_bits(unsigned bits);
#else
KERNEL lanes lanes_of_bits(unsigned bits)
{
    static const uint64_t rows[16][4] = {
        {0, 0, 0, 0}, {1, 0, 0, 0}, {0, 1, 0, 0}, {1, 1, 0, 0}, {0, 0, 1, 0}, {1, 0, 1, 0},
        {0, 1, 1, 0}, {1, 1, 1, 0}, {0, 0, 0, 1}, {1, 0, 0, 1}, {0, 1, 0, 1}, {1, 1, 0, 1},
        {0, 0, 1, 1}, {1, 0, 1, 1}, {0, 1, 1, 1}, {1, 1, 1, 1},
    };
    return load_lanes(rows[bits & 15]);
}
#endif

/* The bit past the lanes goes to `carry`. */
KERNEL lanes spread_bits(unsigned bits, unsigned *carry)
{
    *carry = bits >> LANES;
    return lanes_of_bits(bits);
}

/* 1 in each lane that a carry enters, given the lanes that make one and those that pass one on. */
KERNEL lanes carries_in(unsigned making, unsigned passing, unsigned *carry)
{
    return spread_bits((2 * making + passing + *carry) ^ passing, carry);
}

/* Each lane says where a state differs from that at the lane's start. Returns the state itself. */
KERNEL lanes follow_state(lanes changed, unsigned *state)
{
    unsigned flips = lane_tops(changed) << 1 | *state;
    flips ^= flips << 1;
    flips ^= flips << 2;
    flips ^= flips << 4;
    flips ^= LANES > 4 ? flips << 8 : 0;
    return changed ^ (0 - spread_bits(flips & (unsigned)low_bits(LANES + 1), state));
}

#endif
