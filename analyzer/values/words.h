/* Lists of words, each ended by NULL. No word is empty. */
#ifndef ROLLAUDIT_VALUES_WORDS_H
#define ROLLAUDIT_VALUES_WORDS_H

#include "base/text.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static inline bool words_hold(const char *const *words, struct span text)
{
    for (; text.length && *words; words++)
        if (**words == *text.data && span_is(text, *words))
            return true;
    return false;
}

#endif
