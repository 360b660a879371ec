#include "phrases.h"

#include "base/span.h"

void phrases_add(struct arena *arena, struct phrases *phrases, struct span phrase,
                 const char *replacement)
{
    if (phrase.length == 0 || phrase.length > LONGEST_PHRASE)
        return;
    void **slot = table_slot(arena, &phrases->replacements, phrase.data, phrase.length);

    /* Two users may share a short form; the choice must not depend on who was met first. */
    if (!*slot || strcmp(replacement, *slot) < 0)
        *slot = arena_format(arena, "%s", replacement);
    phrases->has_length[phrase.length] = true;
    phrases->has_initial[(unsigned char)phrase.data[0]] = true;
}

static bool is_word_byte(char byte)
{
    return is_letter_or_digit(byte) || byte == '-' || byte == '_';
}

/* The longest phrase that begins at `text` and ends where a word does. */
static const char *find_phrase(const struct phrases *phrases, struct span text, size_t *length)
{
    if (!phrases->has_initial[(unsigned char)text.data[0]])
        return NULL;
    for (*length = LESSER(text.length, (size_t)LONGEST_PHRASE); *length > 0; --*length) {
        if (!phrases->has_length[*length] || is_word_byte(text.data[*length]))
            continue;
        const char *replacement = table_get(&phrases->replacements, text.data, *length);
        if (replacement)
            return replacement;
    }
    return NULL;
}

void phrases_replace(const struct phrases *phrases, struct buffer *out, struct span text)
{
    size_t copied = 0;
    for (size_t at = 0; at < text.length;) {
        size_t length = 0;
        bool starts_word = at == 0 || !is_word_byte(text.data[at - 1]);
        const char *replacement =
            starts_word ? find_phrase(phrases, span_after(text, at), &length) : NULL;
        if (!replacement) {
            at++;
            continue;
        }
        buffer_add(out, text.data + copied, at - copied);
        buffer_add_text(out, replacement);
        copied = at += length;
    }
    buffer_add(out, text.data + copied, text.length - copied);
}
