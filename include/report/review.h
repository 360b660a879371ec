/* The output formats of `timeline`, `report`, `history` and `state`. */
#ifndef ROLLAUDIT_REPORT_REVIEW_H
#define ROLLAUDIT_REPORT_REVIEW_H

#include "report/view.h"

/* Both have a template. */
struct revision_pair {
    const struct workload *workload;
    const struct rollout *from, *to;
};

/* These need the view's analysis to have been judged. */
void timeline_write_text(const struct view *view);
void timeline_write_json(const struct view *view);
void review_write_markdown(const struct view *view);
void review_write_html(const struct view *view);

/* With `view->comparison`, these show that Deployment alone. */
void history_write_text(const struct view *view);
void history_write_json(const struct view *view);

/* At `view->at`. */
void state_write_text(const struct view *view);
void state_write_json(const struct view *view);

#endif
