/* What the input's own objects say about the words of a message: which are names, and which are
 * values that the default hides. A value may look like any word, so only this can find it. */
#ifndef ROLLAUDIT_ANALYSIS_VOCABULARY_H
#define ROLLAUDIT_ANALYSIS_VOCABULARY_H

#include "analysis/analysis.h"
#include "base/key_set.h"
#include "phrases.h"

/* A zeroed vocabulary is empty. Its phrases are in the arena that it was learnt in. */
struct vocabulary {
    struct key_set names;  /* of objects, images, labels and users */
    struct key_set words;  /* the values of one word, which may well be part of a longer name */
    struct phrases hidden; /* the other values, which could pass for part of a message */
    struct phrases credentials; /* the values that are hidden even under --show-values */
};

void vocabulary_add_name(struct vocabulary *vocabulary, const char *name);
void vocabulary_learn(struct arena *arena, struct vocabulary *vocabulary,
                      const struct analysis *analysis);
void vocabulary_free(struct vocabulary *vocabulary);

#endif
