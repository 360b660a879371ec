/* A workload's strategy, and the bounds that follow from it. This is the only copy of that
 * arithmetic: the history, the manifest rules and `plan` all call it. */
#ifndef ROLLAUDIT_KUBE_BOUNDS_H
#define ROLLAUDIT_KUBE_BOUNDS_H

#include "base/known.h"
#include "doc/node.h"

/* What the controller reads as "off" in a deadline. */
#define STRATEGY_UNLIMITED INT32_MAX

/* An integer or a percentage. */
struct portion {
    amount value; /* unknown if malformed, negative or a placeholder */
    bool percent;
};

enum strategy_type {
    STRATEGY_UNKNOWN,
    STRATEGY_ROLLING,
    STRATEGY_RECREATE,
    STRATEGY_ON_DELETE,
    STRATEGY_CANARY,
    STRATEGY_BLUE_GREEN,
};

struct strategy {
    enum strategy_type type;
    struct portion max_surge, max_unavailable;
    amount min_ready_seconds, deadline_seconds;
    amount partition;     /* how many pods, from the first ordinal on, an update leaves alone */
    amount first_ordinal; /* of a StatefulSet */
    bool paused;
    bool is_ordered; /* nothing moves while any pod is not ready */
    bool rounds_unavailable_up;
    bool has_no_ceiling; /* a whole revision may run beside another */
};

struct bounds {
    amount surge, unavailable, ceiling, floor;
};

/* A count or a number of seconds: `fallback` if it is absent or null, unknown if it is anything but
 * an integer from 0 to INT32_MAX. */
amount count_read(const struct node *node, amount fallback);

/* `fallback` serves where the node is absent or null. */
struct portion portion_read(const struct node *node, struct portion fallback);

/* Models GetScaledValueFromIntOrPercent. */
amount portion_resolve(struct portion portion, amount total, bool round_up);

/* Reads a Deployment's `spec`, with the defaults of `api_version` (NULL: apps/v1). With no spec,
 * everything is unknown. strategy_of() in workload_kind.h reads that of any kind. */
struct strategy strategy_read(const struct node *spec, const char *api_version);

/* `spec.replicas`, which defaults to 1; unknown with no spec, or if it is no count. */
amount replicas_read(const struct node *spec);

/* "RollingUpdate"; NULL for unknown. */
const char *strategy_type_name(enum strategy_type type);

/* Models ResolveFenceposts and MaxUnavailable, and their likes for the other kinds. Under OnDelete
 * pods are meant to go one at a time. What rests on an unknown is unknown. */
struct bounds bounds_resolve(const struct strategy *strategy, amount replicas);

#endif
