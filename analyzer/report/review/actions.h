/* What to do after an incident: the fixes of its findings, each stated once. Texts live in the
 * view's arena, and are not yet escaped. */
#ifndef ROLLAUDIT_REPORT_REVIEW_ACTIONS_H
#define ROLLAUDIT_REPORT_REVIEW_ACTIONS_H

#include "report/story.h"

typedef LIST(struct action *) action_list;

struct action {
    const char *fix, *rule;
    text_list objects; /* "Deployment shop/web", each once */

    /* The fixes of the rules that would have warned. They say much the same more exactly, and so
     * are part of this action and not further ones. */
    action_list steps;
};

/* Those for the worst hit come first. */
action_list actions_collect(const struct view *view, const struct story *story);

#endif
