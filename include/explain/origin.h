/* Which writes led to a harm, wherever they were made. docs/origins.md has the rules. A tracer and
 * all that it gives live in its arena, one thread uses it, and nothing in an origin is masked. */
#ifndef ROLLAUDIT_EXPLAIN_ORIGIN_H
#define ROLLAUDIT_EXPLAIN_ORIGIN_H

#include "explain/edit.h"
#include "explain/harm.h"

enum origin_role {
    ORIGIN_FAULT,   /* it made the pods fail, or the harm last */
    ORIGIN_TRIGGER, /* it set the harm off */
};

enum origin_basis {
    BASIS_SHOWN,  /* a record names the object */
    BASIS_LIKELY, /* a reference and the order of events leave no other candidate */
};

/* How the write reached the pods. */
enum route {
    ROUTE_TEMPLATE,
    ROUTE_SCALING,
    ROUTE_READ_AT_START, /* a ConfigMap or a Secret that they read */
    ROUTE_NEEDED,        /* an object, or a key of it, without which they cannot start */
    ROUTE_ADMISSION,     /* a quota, a LimitRange, Pod Security, a webhook or a policy */
    ROUTE_PLACEMENT,     /* the last node that would have taken them */
    ROUTE_REMOVAL,       /* a request took the pods themselves */
    ROUTE_DRAIN,
    ROUTE_TAINT,
    ROUTE_NODE_LOSS,
    ROUTE_PREEMPTION, /* it made the pod that took their place */
    ROUTE_TAKEDOWN,   /* a workload or a Service was deleted, or scaled to 0 */
    ROUTE_SERVICE,    /* a Service was pointed elsewhere */
    ROUTE_NETWORK,
    ROUTE_COUNT
};

typedef LIST(struct object_name) object_names;

struct origin {
    enum origin_role role;
    enum origin_basis basis;
    enum route route;
    bool is_alternative; /* it or another fault of the same harm; the evidence cannot tell which */

    struct object_name object;
    const struct history *history; /* gives the cluster */
    moment at;                     /* may be unknown */

    /* NULL for a lost node, where the evidence lacks the write, and where it may be any of
     * `suspects`, which several users made and the log has no body of. */
    const struct edit *edit;
    edit_list suspects;
    size_t pod_count; /* of a removal: how many the user took, that of `edit` among them */

    /* What lies between it and the workload, nearest to it first. */
    object_names via;
    const struct workload *hit; /* whose pods it reached first; may be NULL */
    struct explanation symptom; /* what those met; its proof links them to the object */

    const struct edit *mend; /* that undid it, or NULL */
    edit_list attempts;      /* earlier writes that may have been meant to */

    /* Where a back-off kept the pods waiting after the mend: when they were next tried. Else
     * unknown. */
    moment retried_at;
};

struct tracer;

struct tracer *tracer_new(struct arena *arena, const struct timeline *timeline);
struct journal *tracer_journal(struct tracer *tracer);

/* `during` is the harm's time; it ends in MOMENT_NEVER if the evidence shows no end. */
origin_list origins_of_harm(struct tracer *tracer, const struct harm *harm, struct interval during);

/* The impact that its shortfall is part of, or NULL. */
struct impact *harm_impact(const struct harm *harm);

/* Makes a write to one of the harm's origins the first corrective action of its impact, where that
 * came before any change to the workload. */
void origins_correct_impact(struct arena *arena, const struct harm *harm);

/* Whether they stand for one write, or with no write for one object. */
bool origin_is_same(const struct origin *a, const struct origin *b);

/* Faults first, then by time and object. For LIST_SORT. */
int origin_compare(const void *left, const void *right);

#endif
