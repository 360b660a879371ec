/* The life of one object: the states that it went through, as far as the evidence shows them.
 * Stored versions, patches, bare writes, events and timestamps all become states of this one
 * shape, in which every field can be unknown. Everything belongs to the run. */
#ifndef ROLLAUDIT_HISTORY_LIFE_H
#define ROLLAUDIT_HISTORY_LIFE_H

#include "decode/observation.h"
#include "kube/workload_kind.h"

/* One distinct spec, parsed once. Where only a Deployment's strategy can be inferred, all else is
 * NULL. Its `replicas` may be out of date: the state's is what counts. */
struct spec {
    const struct node *root;
    const struct node *template; /* of a workload, a ReplicaSet or a ControllerRevision */
    symbol template_id;          /* the same pointer exactly where the controller sees no change */
    struct strategy strategy;    /* of a workload; a ReplicaSet has only min_ready_seconds */
};

/* What a pod counts as. */
struct standing {
    enum truth active, ready, terminating;
};

struct state {
    moment at; /* it holds from here until the next state */

    /* The record that shows it. Never NULL, but for an inferred state it may be an Event or a later
     * dump; `write` says who acted. */
    const struct observation *proof;

    /* The logged request that brought it about; NULL where there is none. */
    const struct observation *write;

    /* All that is known of the object, patches merged; see `facts->known`. Never NULL. An inferred
     * state may know `replicas` or `standing` and little else. */
    const struct facts *facts;
    const struct spec *spec;                 /* NULL if unknown */
    const struct node *labels, *annotations; /* NULL if unknown or empty */
    struct life *owner;                      /* its workload or ReplicaSet; NULL if it has none */

    int32_t replicas;         /* that a workload or a ReplicaSet wants, or AMOUNT_UNKNOWN */
    int32_t revision;         /* its number; 0 if unknown or none */
    struct standing standing; /* of a pod */
    bool is_whole : 1;        /* of an owner: all that it owns at this time is known */
    bool is_deleting : 1;
    bool is_gone : 1;     /* the last state of a deleted object; its fields are the last known */
    bool is_inferred : 1; /* worked out from events, timestamps or counters, not from a body */
    bool marks_loss : 1;  /* it stands for writes that the log has lost, until the next record */
    uint32_t rank;        /* orders logged writes of one moment; else 0 */
    uint32_t spec_age;    /* how many states back the record lies that first showed this spec */
};

typedef LIST(const struct state *) state_list;
typedef LIST(struct life *) life_list;

struct life {
    enum kind kind;
    uint32_t specless_tail; /* at least so many of its last states show no spec */
    symbol name;
    symbol uid; /* NULL where no record shows it */
    struct history *history;
    moment created; /* unknown where no record shows it */

    LIST(struct state) states; /* in order, and never empty. No-op writes make none. */
    observation_list records;  /* all about it, in order, with refusals and dry runs; no repeats */
    observation_list events;   /* each version of each Event about it, by `event->last` */
    life_list owned;           /* its pods or ReplicaSets of any time, oldest first */
};

/* The state in force at `at`; NULL before the first one. It may be gone. */
const struct state *life_state_at(const struct life *life, moment at);

/* The state before `state`, or NULL. */
const struct state *life_state_before(const struct life *life, const struct state *state);

/* How many states had begun by `at`. */
size_t life_states_until(const struct life *life, moment at);

const struct state *life_last_state(const struct life *life);

/* When it ceased to exist, or MOMENT_NEVER. */
moment life_gone_at(const struct life *life);

/* The last state that shows its spec, or NULL. */
const struct state *life_last_with_spec(const struct life *life);

/* A pod's own spec, else the one in the template of `owner`, which may be NULL; else NULL. */
const struct node *life_pod_spec(const struct life *pod, const struct life *owner);

/* The annotation's value, or NULL. */
const char *state_annotation(const struct state *state, const char *key);

/* Whether the state knows all of `wanted`, a set of `enum fact`. */
static inline bool state_knows(const struct state *state, unsigned wanted)
{
    return (state->facts->known & wanted) == wanted;
}

/* As Kubernetes spells it; NULL for unknown. */
const char *phase_name(enum phase phase);

/* Who made the write, or NULL. */
const struct actor *state_actor(const struct state *state);

/* Whether the status shows that the controller had caught up with the spec. */
bool state_is_observed(const struct life *life, const struct state *state);

/* NULL where the state does not show it, or is of another kind. */
const struct workload_status *state_workload_status(const struct life *life,
                                                    const struct state *state);
const struct pod_status *state_pod_status(const struct life *life, const struct state *state);

#endif
