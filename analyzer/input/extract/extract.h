/* Reads an extract. Its records go to the sink with the sources that they first had, and the files
 * that it was made from take their place among the inputs, with their problems. */
#ifndef ROLLAUDIT_INPUT_EXTRACT_EXTRACT_H
#define ROLLAUDIT_INPUT_EXTRACT_EXTRACT_H

#include "../delivery.h"
#include "../text/window.h"
#include "input/extract_format.h"

/* The window is at EXTRACT_START. Extracts that were joined with `cat` are read one by one. */
void read_extract(struct window *window);

/* For a piece that it emitted. */
void deliver_extracted(struct delivery *delivery, const struct piece *piece);

/* Adds what the extracts said of their files to `inputs`, and sorts that. */
void extracts_conclude(struct reading *reading, struct inputs *inputs);

#endif
