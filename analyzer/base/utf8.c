#include "base/utf8.h"

/* The length of the character that `text` starts with, or 0. */
static size_t decode(struct span text, uint32_t *code)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text.data;
    *code = bytes[0];
    if (*code < 0x80)
        return 1;
    size_t length = *code >= 0xf0 ? 4 : *code >= 0xe0 ? 3 : 2;
    if (*code < 0xc0 || *code > 0xf4 || length > text.length)
        return 0;
    *code &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3fU);
    }
    bool is_surrogate = *code >= 0xd800 && *code <= 0xdfff;
    return *code < least[length] || *code > 0x10ffff || is_surrogate ? 0 : length;
}

uint32_t utf8_take(struct span *text)
{
    uint32_t code;
    size_t length = decode(*text, &code);
    size_t taken = length ? length : 1;
    text->data += taken;
    text->length -= taken;
    return length ? code : UTF8_INVALID;
}

bool utf8_is_valid(struct span text)
{
    uint64_t bits = 0;
    size_t i = 0;
    for (uint64_t word; i + sizeof word <= text.length; i += sizeof word) {
        memcpy(&word, text.data + i, sizeof word);
        bits |= word;
    }
    for (; i < text.length; i++)
        bits |= (unsigned char)text.data[i];
    bool is_ascii = (bits & UINT64_C(0x8080808080808080)) == 0;
    while (!is_ascii && text.length)
        if (utf8_take(&text) == UTF8_INVALID)
            return false;
    return true;
}

void utf8_add_repaired(struct buffer *out, struct span text)
{
    while (text.length) {
        const char *start = text.data;
        if (utf8_take(&text) == UTF8_INVALID)
            buffer_add_text(out, UTF8_REPLACEMENT);
        else
            buffer_add(out, start, (size_t)(text.data - start));
    }
}
