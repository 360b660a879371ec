/* Evidence in a form that is not read must not pass for something else, such as a README. */
#ifndef ROLLAUDIT_INPUT_TEXT_RESEMBLANCE_H
#define ROLLAUDIT_INPUT_TEXT_RESEMBLANCE_H

#include "base/text.h"

/* From a file's name and beginning: the problem to report if no record can be read from it. Static
 * text, or NULL where it does not look like evidence. */
const char *resemblance_of(const char *path, struct span text, bool is_binary);

/* The same for what may stand before the data, and is all that a failed command or a crash leaves:
 * kubectl's error, or zeros. */
const char *resemblance_of_preamble(const char *path, struct span text);

#endif
