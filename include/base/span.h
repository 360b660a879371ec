/* Classes of ASCII bytes, and finding and trimming within spans. */
#ifndef ROLLAUDIT_BASE_SPAN_H
#define ROLLAUDIT_BASE_SPAN_H

#include "base/text.h"

#define UTF8_BOM "\xef\xbb\xbf"

/* For strspn(). */
#define DECIMAL_DIGITS "0123456789"

static inline bool is_blank(char byte)
{
    return byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t';
}

static inline bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static inline bool is_letter(char byte)
{
    return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
}

static inline bool is_letter_or_digit(char byte)
{
    return is_digit(byte) || is_letter(byte);
}

/* -1 unless the byte is a hexadecimal digit. */
static inline int hex_value(char digit)
{
    int letter = digit | 0x20;
    if (is_digit(digit))
        return digit - '0';
    return letter >= 'a' && letter <= 'f' ? letter - 'a' + 10 : -1;
}

static inline const char *span_end(struct span text)
{
    return text.data + text.length;
}

static inline struct span span_after(struct span text, size_t count)
{
    return (struct span){text.data + count, text.length - count};
}

static inline struct span trim_start(struct span text)
{
    while (text.length && is_blank(*text.data))
        text = span_after(text, 1);
    return text;
}

static inline struct span trim_end(struct span text)
{
    while (text.length && is_blank(text.data[text.length - 1]))
        text.length--;
    return text;
}

static inline bool span_ends_in(struct span text, char last)
{
    return text.length && text.data[text.length - 1] == last;
}

static inline bool span_ends_with(struct span text, const char *suffix)
{
    size_t length = strlen(suffix);
    return text.length >= length && span_is(span_after(text, text.length - length), suffix);
}

/* Takes off the text up to `separator`, or all of it. The separator belongs to neither part. */
static inline struct span take_until(struct span *text, char separator)
{
    const char *found = text->length ? memchr(text->data, separator, text->length) : NULL;
    struct span taken = {text->data, found ? (size_t)(found - text->data) : text->length};
    if (text->length)
        *text = span_after(*text, taken.length + (found != NULL));
    return taken;
}

static inline struct span take_line(struct span *text)
{
    return take_until(text, '\n');
}

/* The text from the first `part` on; no data if there is none. */
struct span span_from(struct span text, const char *part);

static inline bool span_contains(struct span text, const char *part)
{
    return span_from(text, part).data != NULL;
}

/* `words` ends with NULL. */
bool span_contains_any(struct span text, const char *const *words);
bool span_starts_with_any(struct span text, const char *const *words);

size_t count_newlines(struct span text);

#endif
