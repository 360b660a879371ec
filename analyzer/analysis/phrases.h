/* Phrases to replace wherever they stand in a text as whole words. A zeroed set is empty. */
#ifndef ROLLAUDIT_ANALYSIS_PHRASES_H
#define ROLLAUDIT_ANALYSIS_PHRASES_H

#include "base/buffer.h"
#include "base/table.h"

#include <limits.h>

#define LONGEST_PHRASE 256

struct phrases {
    struct table replacements;
    bool has_length[LONGEST_PHRASE + 1], has_initial[UCHAR_MAX + 1];
};

/* Copies both texts. An empty phrase, or a longer one than the limit, is left out. */
void phrases_add(struct arena *arena, struct phrases *phrases, struct span phrase,
                 const char *replacement);

/* Appends `text`, with the longest phrase replaced at each place where one begins. */
void phrases_replace(const struct phrases *phrases, struct buffer *out, struct span text);

#endif
