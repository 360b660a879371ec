/* Takes a terminal's colour codes out of text, as `jq -C`, `yq -C`, kubecolor and `grep --color`
 * leave them in a file. Neither JSON nor YAML may hold their first byte, so no data is lost. */
#ifndef ROLLAUDIT_INPUT_TEXT_COLOURS_H
#define ROLLAUDIT_INPUT_TEXT_COLOURS_H

#include "base/text.h"

/* Where the text before has left off. */
enum colour_state { COLOUR_OUTSIDE, COLOUR_AFTER_ESCAPE, COLOUR_INSIDE };

bool has_colours(struct span text);

/* Works in place, and returns the length that is left. */
size_t strip_colours(enum colour_state *state, char *text, size_t length);

#endif
