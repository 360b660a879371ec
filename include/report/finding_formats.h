/* The output formats of `check` and `lint`, one file each. All show the view's ruling. */
#ifndef ROLLAUDIT_REPORT_FINDING_FORMATS_H
#define ROLLAUDIT_REPORT_FINDING_FORMATS_H

#include "report/view.h"

void findings_write_text(const struct view *view);
void findings_write_json(const struct view *view);
void findings_write_sarif(const struct view *view);
void findings_write_junit(const struct view *view);
void findings_write_github(const struct view *view);
void findings_write_gitlab(const struct view *view);
void findings_write_markdown(const struct view *view);

/* For a comment in which `used` bytes come before the findings. */
void findings_write_markdown_after(const struct view *view, size_t used);

#endif
