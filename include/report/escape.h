/* Text from the input stays text. In every markup, control characters, the marks that reverse the
 * direction of writing, and bytes that are not UTF-8 are spelt out ("\x1b", "\n", "\u202e"), so the
 * result is valid UTF-8 on one line. */
#ifndef ROLLAUDIT_REPORT_ESCAPE_H
#define ROLLAUDIT_REPORT_ESCAPE_H

#include "base/buffer.h"

#include <stdio.h>

enum markup {
    MARKUP_TERMINAL,
    MARKUP_MARKDOWN,          /* prose or a table's cell; makes no link, mention or HTML */
    MARKUP_MARKDOWN_CODE,     /* a whole code span, with its backticks; not in a table's cell */
    MARKUP_MARKDOWN_ADVICE,   /* prose whose commands, between backticks, become code spans */
    MARKUP_XML,               /* content or a quoted attribute, also of HTML */
    MARKUP_CSV,               /* a whole cell, quoted where need be; never a formula */
    MARKUP_WORKFLOW_MESSAGE,  /* of a GitHub workflow command */
    MARKUP_WORKFLOW_PROPERTY, /* likewise */
};

/* NULL is "". */
void escape_add(struct buffer *out, enum markup markup, const char *text);
void escape_write(FILE *out, enum markup markup, const char *text);

/* The result is `text` itself if that needs no escaping. */
const char *escaped(struct arena *arena, enum markup markup, const char *text);

/* Advice, such as a fix, has its commands between backticks. This finds the first, less its
 * backticks; it has no data if there is none. A backtick with no partner is only text. */
struct span advice_command(const char *advice);

#endif
