#include "colours.h"

#include "base/span.h"

#define ESCAPE '\033'

bool has_colours(struct span text)
{
    return span_contains(text, "\033[");
}

/* ECMA-48: ESC and '[', then parameters from ' ' to '?', then one byte from '@' to '~'. */
size_t strip_colours(enum colour_state *state, char *text, size_t length)
{
    size_t kept = 0;
    for (size_t i = 0; i < length; i++) {
        char byte = text[i];
        if (*state == COLOUR_AFTER_ESCAPE && byte == '[') {
            *state = COLOUR_INSIDE;
        } else if (*state == COLOUR_INSIDE && byte >= ' ' && byte <= '~') {
            *state = byte < '@' ? COLOUR_INSIDE : COLOUR_OUTSIDE;
        } else if (byte == ESCAPE) {
            *state = COLOUR_AFTER_ESCAPE;
        } else {
            *state = COLOUR_OUTSIDE;
            text[kept++] = byte;
        }
    }
    return kept;
}
