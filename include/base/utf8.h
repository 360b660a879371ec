/* UTF-8, in text that need not be valid. */
#ifndef ROLLAUDIT_BASE_UTF8_H
#define ROLLAUDIT_BASE_UTF8_H

#include "base/buffer.h"

#define UTF8_REPLACEMENT "\xef\xbf\xbd"

/* What utf8_take() gives for a byte that starts no character. */
#define UTF8_INVALID UINT32_MAX

/* Takes the first character, or one invalid byte, off `text`, which is not empty. */
uint32_t utf8_take(struct span *text);

#define UTF8_LONGEST 4

/* Writes one character, and returns the place after it. */
static inline char *utf8_put(char *out, uint32_t code)
{
    static const unsigned char first_bits[] = {0x00, 0xc0, 0xe0, 0xf0};
    int following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(first_bits[following] | code >> 6 * following);
    while (following--)
        *out++ = (char)(0x80 | (code >> 6 * following & 0x3f));
    return out;
}

bool utf8_is_valid(struct span text);

/* Adds `text` with U+FFFD for each invalid byte. */
void utf8_add_repaired(struct buffer *out, struct span text);

#endif
