/* The checks on single tokens and bytes, which masks cannot make. The tree's parser shares them. */
#ifndef ROLLAUDIT_SCAN_LEXEME_H
#define ROLLAUDIT_SCAN_LEXEME_H

#include "base/span.h"

static inline bool ends_scalar(char byte)
{
    return byte == ',' || (byte | 0x20) == '}' || is_blank(byte) || (byte | 0x20) == '{' ||
           byte == ':' || byte == '"';
}

/* Of the number, true, false or null that `text` begins with; 0 if there is none. */
size_t scalar_length(struct span text);

/* Whether one of those begins at `offset`, and the token ends with it. */
bool any_scalar_is_sound(struct span text, size_t offset);

/* The same, but quicker for the usual ones. */
static inline bool scalar_is_sound(struct span text, size_t offset)
{
    enum { ROOM = 8 };
    const char *first = text.data + offset, *end = first + 1;
    if (text.length - offset < ROOM)
        return any_scalar_is_sound(text, offset);
    if (*first > '0' && *first <= '9')
        while (end < first + ROOM - 1 && *end >= '0' && *end <= '9')
            end++;
    else if (memcmp(first, "null", 4) == 0 || memcmp(first, "true", 4) == 0)
        end = first + 4;
    else if (*first != '0')
        return any_scalar_is_sound(text, offset);
    return *end == ',' || *end == '}' || any_scalar_is_sound(text, offset);
}

/* By the byte after a backslash, what the two stand for; else 0. */
extern const char escape_meanings[256];

/* `offset` is that of the byte after the backslash. */
bool escape_is_sound(struct span text, size_t offset);

/* Whether the byte is part of a character that may stand in a string as it is. */
bool string_byte_is_sound(struct span text, size_t offset);

/* The value of four hexadecimal digits, or -1. */
int32_t hex_quad(const char *digits);

#endif
