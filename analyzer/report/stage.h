/* The one word for how a pod is doing. */
#ifndef ROLLAUDIT_REPORT_STAGE_H
#define ROLLAUDIT_REPORT_STAGE_H

#include "explain/causes.h"
#include "history/life.h"

enum stage {
    STAGE_UNKNOWN,
    STAGE_PENDING,
    STAGE_RUNNING, /* but not ready */
    STAGE_READY,
    STAGE_TERMINATING,
    STAGE_FINISHED,
    STAGE_GONE,
};

enum stage pod_stage(const struct life *pod, const struct state *state);

/* As the JSON output spells it; NULL for unknown. */
const char *stage_name(enum stage stage);

/* For people: "running, not ready". NULL for unknown. */
const char *stage_text(enum stage stage);

/* What `kubectl get pods` would give as the trouble: "CrashLoopBackOff". NULL with none. */
const char *pod_trouble(const struct life *pod, const struct state *state);

/* Of all its containers; unknown where the state does not show them. */
amount pod_restarts(const struct life *pod, const struct state *state);

#endif
