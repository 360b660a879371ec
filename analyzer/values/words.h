/* Lists of words, each ended by NULL. */
#ifndef ROLLAUDIT_VALUES_WORDS_H
#define ROLLAUDIT_VALUES_WORDS_H

#include "base/text.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static inline bool words_hold(const char *const *words, struct span text)
{
    while (*words && !span_is(text, *words))
        words++;
    return *words != NULL;
}

#endif
