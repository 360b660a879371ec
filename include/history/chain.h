/* The chain from a request to a pod: someone changes a Deployment, its controller resizes a
 * ReplicaSet, and that one's controller creates or deletes pods. These functions follow it
 * backwards. Each returns NULL, or unknowns, where the evidence breaks off. */
#ifndef ROLLAUDIT_HISTORY_CHAIN_H
#define ROLLAUDIT_HISTORY_CHAIN_H

#include "history/timeline.h"

/* Whether a person, a pipeline or an operator made the write. NULL is no write. */
bool write_is_by_client(const struct observation *write);

/* The annotation as a count, or unknown. */
amount state_annotation_count(const struct state *state, const char *key);

/* NULL where the state does not show the template. */
static inline symbol state_template_id(const struct state *state)
{
    return state && state->spec ? state->spec->template_id : NULL;
}

/* Whether both states show their template, and the two differ. */
static inline bool templates_differ(const struct state *a, const struct state *b)
{
    symbol one = state_template_id(a), other = state_template_id(b);
    return one && other && one != other;
}

/* Whether the object is being deleted, or is gone. */
static inline bool state_is_leaving(const struct state *state)
{
    return state->is_deleting || state->is_gone;
}

/* When the pod's deletion was requested; MOMENT_NEVER if the evidence shows none. */
moment pod_deleted_at(const struct life *pod);

enum direction { DIRECTION_DOWN = -1, DIRECTION_UP = 1 };

/* The state of a ReplicaSet that resized it in that direction, and so explains a pod's creation or
 * deletion at `at`. */
const struct state *chain_resize(const struct life *replica_set, moment at,
                                 enum direction direction);

/* The request that the Deployment's controller was answering at `at`. */
const struct observation *chain_request(const struct workload *workload, moment at);

/* The request behind a resize: the write itself, unless the Deployment's controller made it. */
const struct observation *chain_origin(const struct workload *workload, const struct state *resize);

/* A client's last write to the object that took effect in the `reach` before `at`. It need not have
 * made a state: where the log has no answer, its effect can show only later. */
const struct observation *chain_client_write(const struct life *life, moment at, int64_t reach);

/* The last request by a client, up to `state`, that changed the object's labels. */
const struct observation *chain_relabelling(const struct life *life, const struct state *state);

/* The most lenient reading of the specs that a controller, with its lagging cache, may have seen.
 */
struct leeway {
    amount ceiling, floor, least_desired;
    bool may_recreate, may_roll;
};

/* `resize` is the controller's write to a ReplicaSet at `at`, whose annotations narrow the choice;
 * it may be NULL. */
struct leeway chain_leeway(const struct workload *workload, moment at, const struct state *resize);

#endif
