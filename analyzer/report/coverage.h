/* The coverage statement: what the evidence spans, where it has gaps, how much it shows of each
 * resource, which questions it cannot answer, and what would. */
#ifndef ROLLAUDIT_REPORT_COVERAGE_H
#define ROLLAUDIT_REPORT_COVERAGE_H

#include "report/prose.h"

#include <jansson.h>

struct open_question {
    const char *question; /* "who made each change" */
    const char *needs;    /* "an audit log" */
};

/* Of one cluster. Its text is not yet escaped for any format. */
struct statement {
    const struct cluster_coverage *coverage;
    kind_set kinds;              /* of its workloads */
    LIST(enum channel) channels; /* that those rest on */
    bool lacks_writes;           /* the log has lost some that concern a workload */
    const char *summary; /* "audit log with bodies, 2026-12-25 06:17:52 to 06:19:01 UTC, no gaps" */
    text_list details;   /* each gap; the audit levels, where they differ */
    LIST(struct open_question) blind_spots;
};

typedef LIST(struct statement) statement_list;

/* One for each cluster that the filter keeps, in `view->arena`; none if there are only manifests.
 */
statement_list coverage_statements(const struct view *view);

bool channel_is_logged(const struct cluster_coverage *coverage, enum channel channel);

/* As an audit policy spells them. The level is NULL if the channel is not logged. */
const char *channel_name(enum channel channel);
const char *channel_level_name(const struct cluster_coverage *coverage, enum channel channel);

/* The statement in sentences: the summary, the details, then the blind spots. */
text_list statement_lines(struct arena *arena, const struct statement *statement);

/* Whether the two writers have anything to state. They write whole lines with no blank line after
 * them. */
bool coverage_is_stated(const struct view *view);
void coverage_write_text(const struct view *view);
void coverage_write_markdown(const struct view *view);

/* A new reference to the `coverage` field: an array with an entry for each cluster. */
json_t *coverage_json(const struct view *view);

#endif
