/* Annotations that silence a rule on one object: ours, and those of other linters.
 *
 *     ignore.rollaudit/single-replica: "until 2027-03-01: the second zone is not ready"
 */
#ifndef ROLLAUDIT_ANALYSIS_SUPPRESSION_H
#define ROLLAUDIT_ANALYSIS_SUPPRESSION_H

#include "history/coverage.h"
#include "rules/rule.h"

#define MARK_PREFIX "ignore.rollaudit/"

enum lapse_type { LAPSE_UNUSED, LAPSE_EXPIRED, LAPSE_INVALID, LAPSE_UNNEEDED };

/* A suppression that does nothing, or a baseline's entry that is no longer needed. */
struct lapse {
    enum lapse_type type;
    struct source source;
    const char *message;
};

typedef LIST(struct lapse) lapse_list;

/* One annotation of ours. It borrows from the node. */
struct mark {
    const char *rule_id;
    const char *reason;
    struct span until; /* as written */
    moment expires;    /* MOMENT_NEVER if it does not */
    const char *fault; /* why it does not count; NULL if it is sound */
};

/* False if the annotation is not ours. */
bool mark_read(const struct node *annotation, struct mark *mark);

/* The reason of a sound annotation of ours that silences the finding at `now`; else NULL. */
const char *suppression_by_mark(const struct finding *finding, moment now);

/* Likewise for other linters' annotations; the reason names the linter. */
const char *suppression_by_peer(struct arena *arena, const struct finding *finding);

/* Whether an annotation with this key can silence a rule: ours, or another linter's. */
bool suppression_reads_annotation(const char *key);

/* A date is that whole day in UTC, and an RFC 3339 time is a point. Else both ends are unknown. */
struct interval suppression_read_time(struct span text);

const char *lapse_type_name(enum lapse_type type);

#endif
