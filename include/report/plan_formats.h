/* The output formats of `plan`, and the wording that they share. Each shows the plans, then the
 * view's ruling. Text lives in the view's arena, and is not yet escaped for any format. */
#ifndef ROLLAUDIT_REPORT_PLAN_FORMATS_H
#define ROLLAUDIT_REPORT_PLAN_FORMATS_H

#include "analysis/plan.h"
#include "report/phrase.h"

void plan_write_text(const struct view *view);
void plan_write_json(const struct view *view);
void plan_write_markdown(const struct view *view);

/* The plans that the filter keeps, with their changes masked. */
struct plans plans_to_show(const struct view *view);

/* "1 Deployment restarts its pods; 2 keep their pods" */
const char *plans_summary(const struct view *view, const struct plans *plans);

/* "Deployment shop/web restarts its pods" */
const char *plan_headline(const struct view *view, const struct plan *plan);

/* What follows the headline: each change, then "replicas", "bounds", "peak" and their kin. */
labelled_list plan_particulars(const struct view *view, const struct plan *plan);

/* For one that has stale readers: "ConfigMap shop/settings changes, and restarts nothing", and a
 * row for each reader. */
const char *other_headline(const struct view *view, const struct other_change *change);
labelled_list other_particulars(const struct view *view, const struct other_change *change);

/* The rest, one row for each action: "removed", "Service shop/api, Secret shop/api". */
labelled_list others_in_brief(const struct view *view, const struct plans *plans);

#endif
