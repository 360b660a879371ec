/* Credentials that a sentence introduces, as in "the password is sunshine". Such a one may be any
 * word, so the word in its place is hidden unless it is one that sentences commonly have there. */
#ifndef ROLLAUDIT_VALUES_PROSE_H
#define ROLLAUDIT_VALUES_PROSE_H

#include "base/buffer.h"
#include "base/key_set.h"

/* Appends `text` with each of them masked. `names` has what the input calls its
 * objects, which stay. */
void prose_mask_credentials(struct buffer *out, const char *text, const struct key_set *names);

/* Whether messages are full of this word, so that it tells nothing, and a mask in its place would
 * be read through. */
bool prose_is_common(struct span word);

#endif
