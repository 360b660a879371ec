/* What the default shows of text that others wrote: a server's message, a change-cause, a comment.
 * Its words stay, as do names and whatever is plainly harmless. Whatever else it quotes is hidden,
 * since it may be the value of a variable, an argument or an annotation. */
#ifndef ROLLAUDIT_VALUES_MESSAGE_H
#define ROLLAUDIT_VALUES_MESSAGE_H

#include "base/buffer.h"
#include "base/key_set.h"

/* Appends `text` with each such part masked. `names` has what the input calls its
 * objects, images, labels and users, and `hidden_words` its values that pass for words.
 * The text may have been cut short anywhere. */
void message_mask(struct buffer *out, const char *text, const struct key_set *names,
                  const struct key_set *hidden_words);

/* Whether Kubernetes puts this word before a name, as it does "pod". */
bool message_puts_before_names(struct span word);

#endif
