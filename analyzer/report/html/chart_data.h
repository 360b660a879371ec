/* What the script draws from; assets/review/model.js gives its types. Times are milliseconds since
 * 1970, and only what is in force during the view's window is written. */
#ifndef ROLLAUDIT_REPORT_HTML_CHART_DATA_H
#define ROLLAUDIT_REPORT_HTML_CHART_DATA_H

#include "parts.h"

#include "doc/json_writer.h"

/* chart_span.c */

/* What one chart is drawn over. */
struct extent {
    struct interval span;  /* all that it can show */
    struct interval focus; /* what it shows first */
    moment end;            /* of the last state that the evidence knows */
};

struct extent chapter_extent(const struct review *review, const struct chapter *chapter);
struct extent incident_extent(const struct review *review, const struct told_incident *incident,
                              const chapter_list *members);
struct extent service_extent(const struct review *review, const struct service *service);
void write_overview_span(const struct review *review, const chapter_list *rows);

/* Unknown if the evidence does not say. Its own timestamp is cut to a second, so a logged creation
 * is preferred. */
moment life_born_at(const struct life *life);

/* New references. An end of a span that is not known lies beyond any chart. */
json_t *json_from_instant(moment at);
json_t *json_from_span(struct interval span);

/* Appends {from, until} to `list` and returns it, for the caller to add to. NULL, with nothing
 * appended, if the span is empty or outside the window. */
json_t *push_span(const struct review *review, json_t *list, moment from, moment until);

/* chart_lanes.c. A new reference to the groups of pods, each with its revisions. */
json_t *json_from_groups(const struct review *review, const struct workload *workload, moment end);

/* chart_data.c */

/* A new reference to text from the input, masked, with its control characters spelt out. */
json_t *json_from_input(const struct view *view, const char *text);

void write_workload_chart(const struct review *review, const struct chapter *chapter);
void write_incident_chart(const struct review *review, const struct told_incident *incident,
                          const chapter_list *members, const char *id);
void write_service_chart(const struct review *review, const struct service *service, const char *id,
                         const char *data_id);

#endif
