/* Whether the evidence could have shown a fault. A rule that found none says through these what it
 * lacked, so that its silence never reads as a pass. */
#ifndef ROLLAUDIT_RULES_HISTORY_SUPPORT_NEEDS_H
#define ROLLAUDIT_RULES_HISTORY_SUPPORT_NEEDS_H

#include "history/timeline.h"
#include "rules/rule.h"

enum evidence_need {
    NEED_REQUESTS,  /* who wrote to what, and the answer's code */
    NEED_SPECS,     /* each version of the workload */
    NEED_SIZES,     /* and of its ReplicaSets */
    NEED_PODS,      /* and of their pods */
    NEED_LAST_SETS, /* one version of the workload and of what holds its revisions */
    NEED_LAST_PODS, /* one version of its pods */
};

/* Adds an unknown unless the evidence has that, or the running rule has just reported on this
 * workload. */
void evidence_require(struct verdicts *out, const struct workload *workload,
                      enum evidence_need need);

/* The same with NEED_PODS, and where a blue-green preview may have hidden a loss. */
void evidence_require_serving(struct verdicts *out, const struct workload *workload);

/* As evidence_require(), for each workload of a namespace, after a rule that judges it as a whole.
 */
void evidence_require_of_all(struct verdicts *out, const struct history *history,
                             enum evidence_need need);

/* Adds an unknown, unless the running rule has just reported on this object. */
void evidence_lack(struct verdicts *out, const struct life *life, const char *needs);

/* The evidence that would give it, in words. */
const char *evidence_remedy(const struct workload *workload, enum evidence_need need);

/* Whether the log holds the bodies of a channel's writes, as far as there are any. */
bool log_has_bodies(const struct history *history, enum channel channel);

#endif
