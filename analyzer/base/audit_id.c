#include "base/audit_id.h"

/* A packed ID is this byte, which no UTF-8 has, and then the digits' bits, seven to a byte. The
 * eighth is set, so that no byte ends the string. */
#define PACKED '\xff'

enum { DIGIT_BITS = 4, BYTE_BITS = 7, BYTE_MARK = 1 << BYTE_BITS };

static const char digits[] = "0123456789abcdef";

static bool is_dash_at(size_t index)
{
    return index == 8 || index == 13 || index == 18 || index == 23;
}

/* Unrolled and with no branch, since no processor can predict a random ID's digits. */
const char *audit_id_keep(struct arena *arena, struct span id)
{
    if (id.length != UUID_LENGTH)
        return arena_text(arena, id.data, id.length);
    char packed[UUID_LENGTH] = {PACKED};
    size_t length = 1;
    unsigned bits = 0, held = 0, misfits = 0;
#pragma GCC unroll 36
    for (size_t i = 0; i < UUID_LENGTH; i++) {
        unsigned byte = (unsigned char)id.data[i], value = (byte + 9 * (byte >> 6)) & 0xf;
        misfits |= byte ^ (unsigned char)(is_dash_at(i) ? '-' : digits[value]);
        if (is_dash_at(i))
            continue;
        bits = bits << DIGIT_BITS | value;
        held += DIGIT_BITS;
        if (held >= BYTE_BITS) {
            held -= BYTE_BITS;
            packed[length++] = (char)(bits >> held | BYTE_MARK);
        }
    }
    packed[length++] = (char)(bits << (BYTE_BITS - held) | BYTE_MARK);
    return misfits ? arena_text(arena, id.data, id.length) : arena_text(arena, packed, length);
}

const char *audit_id_text(const char *kept, char room[UUID_LENGTH + 1])
{
    if (!kept || *kept != PACKED)
        return kept;
    unsigned bits = 0, held = 0;
    for (size_t i = 0; i < UUID_LENGTH; i++) {
        if (is_dash_at(i)) {
            room[i] = '-';
            continue;
        }
        if (held < DIGIT_BITS) {
            if (!*++kept)
                return "";
            bits = bits << BYTE_BITS | ((unsigned char)*kept & (BYTE_MARK - 1U));
            held += BYTE_BITS;
        }
        held -= DIGIT_BITS;
        room[i] = digits[bits >> held & 0xf];
    }
    room[UUID_LENGTH] = '\0';
    return room;
}
