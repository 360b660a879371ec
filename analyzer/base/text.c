#include "base/text.h"

#include "base/list.h"
#include "base/span.h"

bool span_to_integer(struct span span, int64_t *value)
{
    bool negative = span.length && span.data[0] == '-';
    size_t at = negative;
    if (at == span.length)
        return false;
    int64_t sum = 0;
    for (; at < span.length; at++) {
        int digit = span.data[at] - '0';
        if (digit < 0 || digit > 9 || __builtin_mul_overflow(sum, 10, &sum) ||
            __builtin_add_overflow(sum, negative ? -digit : digit, &sum))
            return false;
    }
    *value = sum;
    return true;
}

bool span_to_whole_number(struct span span, int64_t *value)
{
    size_t end = span.length;
    while (end && span.data[end - 1] == '0')
        end--;
    if (end && end < span.length && span.data[end - 1] == '.')
        span.length = end - 1;
    return span_to_integer(span, value);
}

int text_compare(const char *a, const char *b)
{
    if (a == b)
        return 0;
    return a && b ? strcmp(a, b) : a ? 1 : -1;
}

bool text_equal(const char *a, const char *b)
{
    return text_compare(a, b) == 0;
}

bool text_starts_with(const char *text, const char *prefix)
{
    return text && strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *text, const char *suffix)
{
    if (!text)
        return false;
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

bool text_contains(const char *text, const char *part)
{
    return text && strstr(text, part);
}

/* Longer words are nobody's typing mistake. */
enum { LONGEST_WORD = 64 };

static bool same_letter(char a, char b)
{
    return a == b || (is_letter(a) && (a | 0x20) == (b | 0x20));
}

/* Edits between two words, where swapping neighbours is one edit and case is none. */
static size_t edit_distance(struct span a, struct span b)
{
    size_t rows[3][LONGEST_WORD + 1] = {{0}};
    for (size_t j = 0; j <= b.length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a.length; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b.length; j++) {
            size_t replaced = above[j - 1] + !same_letter(a.data[i - 1], b.data[j - 1]);
            size_t added = LESSER(above[j], row[j - 1]) + 1;
            row[j] = LESSER(replaced, added);
            if (i > 1 && j > 1 && same_letter(a.data[i - 1], b.data[j - 2]) &&
                same_letter(a.data[i - 2], b.data[j - 1]))
                row[j] = LESSER(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a.length % 3][b.length];
}

bool text_is_slip_for(const char *typed, const char *word)
{
    struct span a = span_of(typed), b = span_of(word);
    return a.length <= b.length + 1 && b.length <= LESSER(a.length + 1, LONGEST_WORD) &&
           edit_distance(a, b) <= 1;
}

const char *text_nearest(const char *typed, const char *const *words, size_t count)
{
    struct span wanted = span_of(typed);
    if (!wanted.length || wanted.length > LONGEST_WORD)
        return NULL;
    const char *nearest = NULL, *completion = NULL;
    size_t least = (wanted.length + 2) / 3 + 1;
    for (size_t i = 0; i < count; i++) {
        struct span word = span_of(words[i]);
        size_t distance = word.length > LONGEST_WORD ? least : edit_distance(wanted, word);
        if (distance < least) {
            least = distance;
            nearest = words[i];
        }
        if (!completion && wanted.length >= 3 && span_starts_with(word, typed))
            completion = words[i];
    }
    return nearest ? nearest : completion;
}
