/* The verdict, as every format shows it. */
#ifndef ROLLAUDIT_REPORT_VERDICT_H
#define ROLLAUDIT_REPORT_VERDICT_H

#include "analysis/verdict.h"
#include "doc/json_writer.h"
#include "report/view.h"

/* The history rules must have run. */
static inline struct verdict view_verdict(const struct view *view)
{
    return verdict_reach(view->arena, view->analysis, view->ruling, view->filter);
}

/* For people: "harm", "no harm seen". */
const char *verdict_label(enum verdict_state state);

/* A new reference. */
json_t *json_from_verdict(const struct verdict *verdict);

#endif
