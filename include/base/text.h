/* Borrowed byte ranges, and questions about C strings. Wherever a string is asked about, NULL
 * stands for "unknown": it equals only NULL, contains nothing and sorts first. */
#ifndef ROLLAUDIT_BASE_TEXT_H
#define ROLLAUDIT_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Not terminated, and not owned. */
struct span {
    const char *data;
    size_t length;
};

static inline struct span span_of(const char *text)
{
    return (struct span){text, text ? strlen(text) : 0};
}

static inline bool span_is(struct span span, const char *text)
{
    return span.data && span.length == strlen(text) && memcmp(span.data, text, span.length) == 0;
}

static inline bool span_starts_with(struct span span, const char *prefix)
{
    size_t length = strlen(prefix);
    return span.data && span.length >= length && memcmp(span.data, prefix, length) == 0;
}

/* The whole span as a decimal integer with an optional minus sign; false on overflow. */
bool span_to_integer(struct span span, int64_t *value);

/* Also takes 3.0, as tools write it that have only floating-point numbers. */
bool span_to_whole_number(struct span span, int64_t *value);

int text_compare(const char *a, const char *b);
bool text_equal(const char *a, const char *b);
bool text_starts_with(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);
bool text_contains(const char *text, const char *part);

static inline bool text_is_empty(const char *text)
{
    return !text || !*text;
}

static inline const char *text_or(const char *text, const char *fallback)
{
    return text ? text : fallback;
}

/* "s" unless `count` is 1. */
static inline const char *text_plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

/* Whether they differ only in case and by one byte: added, lost, changed or swapped. */
bool text_is_slip_for(const char *typed, const char *word);

/* The word among `words` that `typed` most likely meant, or NULL if none is close. */
const char *text_nearest(const char *typed, const char *const *words, size_t count);

#endif
