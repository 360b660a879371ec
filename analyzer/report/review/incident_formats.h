/* The story's incidents in each format. The writers print whole lines, and nothing if there is no
 * incident. */
#ifndef ROLLAUDIT_REPORT_REVIEW_INCIDENT_FORMATS_H
#define ROLLAUDIT_REPORT_REVIEW_INCIDENT_FORMATS_H

#include "doc/json_writer.h"
#include "report/story.h"

void incidents_write_text(const struct view *view, const struct story *story);
void incidents_write_markdown(const struct view *view, const struct story *story);

/* Adds `incidents`. */
void json_put_incidents(struct json_writer *writer, const struct view *view,
                        const struct story *story);

#endif
