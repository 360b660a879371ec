/* The course that the controller takes from a settled workload to its new spec, if every new pod
 * is as quick as the others and none fails. */
#ifndef ROLLAUDIT_KUBE_COURSE_H
#define ROLLAUDIT_KUBE_COURSE_H

#include "base/list.h"
#include "kube/bounds.h"
#include "kube/kind.h"

/* A course lists no more steps than about this. Its other figures are exact at any size. */
#define COURSE_STEP_LIMIT 1000

struct course_request {
    struct strategy strategy;
    amount running; /* replicas beforehand; unknown if the workload is being created */
    amount desired;
    bool has_new_template;
    enum kind kind;
};

/* What the old and the new ReplicaSet ask for after one write; where there are none, the pods of
 * each template once a wave has begun. */
struct course_step {
    amount old_replicas, new_replicas;
    amount waves; /* that became available before it */
};

struct course {
    LIST(struct course_step) steps; /* none for an Argo Rollout, whose own steps decide */
    bool is_cut;                    /* there are more steps than are listed */

    /* How often it must wait for new pods to become available. No order in which they do so needs
     * fewer waits. Unknown, with no steps, where the request's bounds are. */
    amount waves;

    /* The sizes are largest at one of these: when the most old pods run beside new ones, and when
     * the most new ones run beside old ones. */
    struct course_step extremes[2];
};

struct course course_plot(struct arena *arena, const struct course_request *request);

/* The most that the pods take together, where each old and each new one takes so much. Unknown if
 * that is too large to hold. */
amount course_peak(const struct course *course, amount each_old, amount each_new);

#endif
