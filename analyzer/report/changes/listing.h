/* The changes that the view's filter keeps, for the formats of `changes`. All of it lives in the
 * view's arena. */
#ifndef ROLLAUDIT_REPORT_CHANGES_LISTING_H
#define ROLLAUDIT_REPORT_CHANGES_LISTING_H

#include "explain/change_log.h"
#include "report/view.h"

struct listing {
    change_log changes; /* by time */
    struct usage *usage;
};

struct listing changes_list(const struct view *view);

/* One line for people. Its texts are masked, but not yet escaped. */
struct change_line {
    const char *time, *who, *what;
    const char *used_by; /* may be NULL */
    const struct source *source;
    bool is_part; /* of the delivery on a line above; then it has no `time` and no `who` */
};

typedef LIST(struct change_line) change_lines;

/* A delivery of several objects is one line, with a line below it for each. */
change_lines changes_lines(const struct view *view);

/* What to say where there is no line. */
const char *changes_absence(const struct view *view);

#endif
