/* One object of a manifest, beside what runs now: what the change rules and `plan`
 * look at. What runs is a dump, or the previous render. */
#ifndef ROLLAUDIT_KUBE_TRANSITION_H
#define ROLLAUDIT_KUBE_TRANSITION_H

#include "kube/apply.h"
#include "kube/object_set.h"
#include "kube/template.h"

struct transition {
    struct arena *scratch; /* holds `applied`, and what the functions below return */
    const struct member *proposed;
    const struct member *running; /* NULL if applying creates it */
    struct applied applied;

    /* Where `running` is NULL although the object may well exist: what would settle that. */
    const char *needs;

    symbol cluster;            /* that it is applied to */
    const struct space *space; /* what runs in its namespace; NULL if nothing does */
    struct neighbours *around; /* the indexes of that */
};

/* Visits each proposed workload, Job, CronJob, Service, budget, HorizontalPodAutoscaler, claim,
 * ConfigMap and Secret in the order of an object set, once for each cluster in `running`. A
 * transition lives only as long as its visit. */
void transitions_visit(const object_list *running, const object_list *proposed,
                       void (*visit)(void *context, const struct transition *transition),
                       void *context);

/* The running pods that a selector matches or may match: Pods that have not ended, or where the
 * input has no Pod in that namespace, the objects that make them. */
struct selection transition_select_pods(const struct transition *transition,
                                        const struct selector *selector);

/* The running ReplicaSets with no owner and some replicas whose own labels it matches or may. */
struct selection transition_select_orphans(const struct transition *transition,
                                           const struct selector *selector);

/* Whether a proposed custom resource, such as an ExternalSecret or a Certificate, has that name or
 * gives it to a Secret. */
bool transition_may_make_secret(const struct transition *transition, const char *name);

#endif
