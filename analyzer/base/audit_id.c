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

const char *audit_id_keep(struct arena *arena, struct span id)
{
    char packed[UUID_LENGTH] = {PACKED};
    size_t length = 1;
    unsigned bits = 0, held = 0;
    bool is_uuid = id.length == UUID_LENGTH;
    for (size_t i = 0; is_uuid && i < UUID_LENGTH; i++) {
        char byte = id.data[i];
        if (is_dash_at(i)) {
            is_uuid = byte == '-';
            continue;
        }
        is_uuid = (byte >= '0' && byte <= '9') || (byte >= 'a' && byte <= 'f');
        bits = bits << DIGIT_BITS | (unsigned)(byte >= 'a' ? byte - 'a' + 10 : byte - '0');
        held += DIGIT_BITS;
        if (held >= BYTE_BITS) {
            held -= BYTE_BITS;
            packed[length++] = (char)(bits >> held | BYTE_MARK);
        }
    }
    packed[length++] = (char)(bits << (BYTE_BITS - held) | BYTE_MARK);
    return is_uuid ? arena_text(arena, packed, length) : arena_text(arena, id.data, id.length);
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
