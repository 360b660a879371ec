/* A file of JSON lines on disk is read by all threads at once. Each reads a block, finds the lines
 * that begin in it, waits only to learn the first one's number, and delivers them from its own
 * cache. The first line that is anything else ends that, and is left to the file's own reader. */
#ifndef ROLLAUDIT_INPUT_TEXT_SHARED_LINES_H
#define ROLLAUDIT_INPUT_TEXT_SHARED_LINES_H

#include "window.h"

/* The window is at the start of a line. Delivers lines and passes them, if its file allows. */
void read_shared_lines(struct window *window);

/* Helps with some file that is being read so; false if there is none. It is entered, and returns,
 * with the reading's lock held. */
bool help_with_shared_lines(struct worker *worker);

#endif
