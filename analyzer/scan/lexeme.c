#include "scan/lexeme.h"

#include "base/utf8.h"

/* NUL past the end, which no rule accepts. */
static unsigned char byte_at(struct span text, size_t offset)
{
    return offset < text.length ? (unsigned char)text.data[offset] : 0;
}

static bool skip_digits(struct span text, size_t *offset)
{
    size_t first = *offset;
    while (is_digit((char)byte_at(text, *offset)))
        ++*offset;
    return *offset > first;
}

static bool skip_byte(struct span text, size_t *offset, unsigned char byte)
{
    bool is_there = byte_at(text, *offset) == byte;
    *offset += is_there;
    return is_there;
}

static bool skip_number(struct span text, size_t *offset)
{
    skip_byte(text, offset, '-');
    if (!skip_byte(text, offset, '0') && !skip_digits(text, offset))
        return false;
    if (skip_byte(text, offset, '.') && !skip_digits(text, offset))
        return false;
    if (!skip_byte(text, offset, 'e') && !skip_byte(text, offset, 'E'))
        return true;
    if (!skip_byte(text, offset, '+'))
        skip_byte(text, offset, '-');
    return skip_digits(text, offset);
}

size_t scalar_length(struct span text)
{
    if (span_starts_with(text, "true") || span_starts_with(text, "null"))
        return strlen("true");
    if (span_starts_with(text, "false"))
        return strlen("false");
    size_t length = 0;
    return skip_number(text, &length) ? length : 0;
}

bool any_scalar_is_sound(struct span text, size_t offset)
{
    size_t end = offset + scalar_length(span_after(text, offset));
    return end > offset && (end == text.length || ends_scalar(text.data[end]));
}

int32_t hex_quad(const char *digits)
{
    int32_t value = 0;
    for (int i = 0; i < 4; i++) {
        if (hex_value(digits[i]) < 0)
            return -1;
        value = value * 16 + hex_value(digits[i]);
    }
    return value;
}

const char escape_meanings[256] = {
    ['b'] = '\b', ['f'] = '\f', ['n'] = '\n', ['r'] = '\r',
    ['t'] = '\t', ['"'] = '"',  ['/'] = '/',  ['\\'] = '\\',
};

bool escape_is_sound(struct span text, size_t offset)
{
    unsigned char letter = byte_at(text, offset);
    if (letter == 'u')
        return text.length - offset > 4 && hex_quad(text.data + offset + 1) >= 0;
    return escape_meanings[letter] != 0;
}

static bool is_continuation(unsigned char byte)
{
    return (byte & 0xc0) == 0x80;
}

bool string_byte_is_sound(struct span text, size_t offset)
{
    size_t back = 0;
    while (back < 3 && back < offset && is_continuation(byte_at(text, offset - back)))
        back++;
    struct span rest = span_after(text, offset - back);
    uint32_t code = utf8_take(&rest);
    return code >= ' ' && code != UTF8_INVALID && rest.data > text.data + offset;
}
