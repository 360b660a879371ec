/* The parts of the HTML review, which review.c puts in order. */
#ifndef ROLLAUDIT_REPORT_HTML_PARTS_H
#define ROLLAUDIT_REPORT_HTML_PARTS_H

#include "base/table.h"
#include "report/html.h"
#include "report/story.h"

struct review {
    const struct view *view;
    const struct story *story;
    const char *noun;    /* the kind of all its workloads, or "workload" */
    const char *heading; /* a sentence of the story, which is not said again */
    bool has_many_kinds;
    size_t charted_count;      /* the first chapters; the rest get a row */
    struct table *finding_ids; /* how often each has been written */
    struct table culprits;     /* by `struct rollout *`: the worst `struct impact` that it caused */
    struct table service_ids;  /* by `struct workload *`: a text_list of its Services' data */
    LIST(const struct service *) other_services; /* that select the pods of no chapter */
};

/* chapter.c */
const char *chapter_id(struct arena *arena, const struct chapter *chapter);
const char *part_id(struct arena *arena, const struct chapter *chapter, const char *part);
void write_name(const struct review *review, const struct chapter *chapter);
void write_facets(const struct view *view, const struct chapter *chapter);
void write_rule_ids(const struct view *view, const struct chapter *chapter);
void write_gravity(const struct view *view, const struct chapter *chapter);
void write_figures(const struct view *view, const struct chapter *chapter);
void write_sole_chapter(const struct review *review, const struct chapter *chapter);
void write_folded_chapter(const struct review *review, size_t index);

/* facts.c. Each fact is a term and its value in a <dl class="facts">; an unknown one is left out.
 */
void write_fact(const struct view *view, const char *label, const char *text);
void write_time_fact(const struct view *view, const char *label, moment from, moment until);
void write_source(const struct view *view, const struct source *source);

/* "3 Deployments", as a count that follows the filter. */
void write_tally(const struct view *view, size_t count, const char *noun);

/* With its date if the evidence is of more than one day. */
void write_moment(const struct view *view, moment at);

/* A link to it in the chart of the element `id`, unless that is NULL. */
void write_moment_link(const struct view *view, const char *id, moment at);

/* finding.c, incident.c, revision.c and overview.c */
void write_finding(const struct review *review, const struct finding *finding);
void write_revision(const struct review *review, const struct chapter *chapter,
                    const struct revision *revision);
void find_culprits(struct review *review);

/* The worst harm that the rollout did, or NULL. */
const struct impact *harm_done_by(const struct review *review, const struct rollout *rollout);
void write_incidents(const struct review *review);
void write_overview(const struct review *review);

/* How many of the first chapters the overview lists. */
size_t overview_count(const struct review *review);

/* rows.c */
size_t count_charted(const struct story *story);
void write_rows(const struct review *review);

/* services.c. Services are assigned, and their data written, before any chart. */
void services_assign(struct review *review);
bool is_charted(const struct review *review, const struct chapter *chapter);
void write_other_services(const struct review *review);

#endif
