#include "base/utf8.h"
#include "paths.h"
#include "scan/lexeme.h"

enum { HIGH_HALF = 0xd800, LOW_HALF = 0xdc00, PAST_HALVES = 0xe000, REPLACEMENT = 0xfffd };

#define QUAD_ESCAPE_LENGTH (sizeof "\\u0000" - 1)

static void advance(struct span *text, size_t count)
{
    *text = span_after(*text, count);
}

/* Takes one \u escape, or the two of a surrogate pair. */
static int32_t take_code(struct span *text)
{
    int32_t code = hex_quad(text->data + 2);
    advance(text, QUAD_ESCAPE_LENGTH);
    if (code < HIGH_HALF || code >= PAST_HALVES)
        return code;
    int32_t low = span_starts_with(*text, "\\u") ? hex_quad(text->data + 2) : 0;
    if (code >= LOW_HALF || low < LOW_HALF || low >= PAST_HALVES)
        return REPLACEMENT;
    advance(text, QUAD_ESCAPE_LENGTH);
    return 0x10000 + ((code - HIGH_HALF) << 10) + (low - LOW_HALF);
}

static char *take_escape(struct span *text, char *out)
{
    if (text->data[1] == 'u')
        return utf8_put(out, (uint32_t)take_code(text));
    *out = escape_meanings[(unsigned char)text->data[1]];
    advance(text, 2);
    return out + 1;
}

size_t scan_unescape(const struct scan_path *path, struct span escaped, char *out)
{
    const char *first = out;
    while (escaped.length) {
        if (path && path->unescape_some)
            out = path->unescape_some(&escaped, out);
        for (; escaped.length && *escaped.data != '\\'; advance(&escaped, 1))
            *out++ = *escaped.data;
        if (escaped.length)
            out = take_escape(&escaped, out);
    }
    return (size_t)(out - first);
}
