/* Decides from its beginning what a text is, and has it cut into pieces. */
#ifndef ROLLAUDIT_INPUT_TEXT_SNIFF_H
#define ROLLAUDIT_INPUT_TEXT_SNIFF_H

#include "window.h"

void read_text(struct worker *worker, struct input_file *file, struct stream *stream);

/* JSON documents and lines in any mix, and log lines that carry JSON. */
void read_json_stream(struct window *window);
void read_yaml_stream(struct window *window);

/* CSV, from the line of its headings on. */
bool opens_audit_table(struct span text);
void read_audit_table(struct window *window);

#endif
