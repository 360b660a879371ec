/* The output formats of `changes`. The view's analysis need not have been judged. */
#ifndef ROLLAUDIT_REPORT_CHANGE_FORMATS_H
#define ROLLAUDIT_REPORT_CHANGE_FORMATS_H

#include "report/view.h"

void changes_write_text(const struct view *view);
void changes_write_json(const struct view *view);
void changes_write_markdown(const struct view *view);

#endif
