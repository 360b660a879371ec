/* Services that a change left with nowhere to send, although pods were ready. */
#ifndef ROLLAUDIT_EXPLAIN_STARVATION_H
#define ROLLAUDIT_EXPLAIN_STARVATION_H

#include "explain/stretch.h"

struct starvation {
    struct stretch stretch;
    const struct service_sample *sample; /* the first that shows it */
    amount ready_before;

    /* Where the pods' side changed, and not the Service: their workload, and the rollout if known.
     */
    const struct workload *workload;
    const struct rollout *rollout;
    const struct observation *write; /* may be NULL */
};

typedef LIST(struct starvation) starvation_list;

/* In order, in the arena. One is about a port if its sample has an `unserved_port`. */
starvation_list service_starvations(struct arena *arena, const struct service *service);

/* NULL where the state does not show one. */
const struct node *service_selector(const struct state *state);

/* Whether a logged write gave the Service another selector with this state. */
bool service_changes_selector(const struct life *service, const struct state *state);

/* The workload whose pod the Service had last gained by `at`; NULL if none is known. */
const struct workload *service_workload(const struct service *service, moment at);

#endif
