/* The causes' names and wording, and what all explanations share. */
#include "history/causes.h"

#include "base/table.h"
#include "pod.h"

static const struct {
    const char *name, *of_one, *of_many;
} causes[CAUSE_COUNT] = {
    [CAUSE_UNKNOWN] = {NULL, "stopped being ready", NULL},
    [CAUSE_ROLLOUT] = {"rollout", "was scaled down", "were scaled down"},
    [CAUSE_REPLICASET_EDITED] = {"replicaset-edited", "was removed by a write to its ReplicaSet",
                                 "were removed by a write to their ReplicaSet"},
    [CAUSE_DELETED] = {"deleted", "was deleted", "were deleted"},
    [CAUSE_RELEASED] = {"released", "was relabelled out of its ReplicaSet",
                        "were relabelled out of their ReplicaSet"},
    [CAUSE_EVICTED] = {"evicted", "was evicted", "were evicted"},
    [CAUSE_PREEMPTED] = {"preempted", "was preempted", "were preempted"},
    [CAUSE_NODE_LOST] = {"node-lost", "lost its node", "lost their node"},
    [CAUSE_CRASHED] = {"crashed", "crashed", NULL},
    [CAUSE_OOM_KILLED] = {"oom-killed", "ran out of memory", NULL},
    [CAUSE_LIVENESS] = {"liveness", "was restarted by a probe", "were restarted by a probe"},
    [CAUSE_NOT_READY] = {"not-ready", "failed to be ready", NULL},
    [CAUSE_IMAGE_PULL] = {"image-pull", "could not pull its image", "could not pull their image"},
    [CAUSE_CONFIG_ERROR] = {"config-error", "could not create a container", NULL},
    [CAUSE_UNSCHEDULABLE] = {"unschedulable", "found no node", NULL},
    [CAUSE_VOLUME] = {"volume", "could not get a volume", NULL},
    [CAUSE_QUOTA] = {"quota", "was refused by a quota", "were refused by a quota"},
    [CAUSE_CREATE_REFUSED] = {"create-refused", "was refused by the API server",
                              "were refused by the API server"},
    [CAUSE_STALE_ANNOTATION] = {"stale-annotation", "was never asked for", "were never asked for"},
};

const char *cause_name(enum cause cause)
{
    return causes[cause].name;
}

const char *cause_phrase(enum cause cause, size_t count)
{
    return count == 1 ? causes[cause].of_one : text_or(causes[cause].of_many, causes[cause].of_one);
}

bool cause_is_failure(enum cause cause)
{
    return cause == CAUSE_CRASHED || cause == CAUSE_OOM_KILLED || cause == CAUSE_LIVENESS;
}

struct explanation explanation_of(enum cause cause, moment at, const struct observation *proof)
{
    return (struct explanation){
        .cause = cause, .at = at, .proof = proof, .node_last_heard = MOMENT_UNKNOWN};
}

static int compare_explanations(const void *left, const void *right)
{
    const struct explanation *a = left, *b = right;
    if (a->at != b->at)
        return COMPARE(a->at, b->at);
    int order = text_compare(a->pod ? a->pod->name : NULL, b->pod ? b->pod->name : NULL);
    if (!order)
        order = COMPARE(a->cause, b->cause);
    if (!order)
        order = text_compare(a->container, b->container);
    return order ? order : text_compare(a->detail, b->detail);
}

void explanations_sort(explanation_list *list)
{
    LIST_SORT(*list, compare_explanations);
}

struct explanation explanations_commonest(struct arena *arena, explanation_list list)
{
    size_t pods[CAUSE_COUNT] = {0};
    struct table seen = {0};
    for (size_t i = 0; i < list.count; i++) {
        uintptr_t key[] = {(uintptr_t)list.items[i].pod, list.items[i].cause};
        void **slot = table_slot(arena, &seen, TABLE_KEY(key));
        pods[list.items[i].cause] += *slot == NULL;
        *slot = &list.items[i];
    }
    const struct explanation *best = list.items;
    for (size_t i = 1; i < list.count; i++)
        if (pods[list.items[i].cause] > pods[best->cause])
            best = &list.items[i];
    return *best;
}

explanation_list explain_pod(struct arena *arena, const struct life *pod)
{
    explanation_list troubles = pod_failures(arena, pod);
    explanation_list obstacles = pod_obstacles(arena, pod);
    for (size_t i = 0; i < obstacles.count; i++)
        LIST_PUSH(arena, troubles, obstacles.items[i]);
    explanations_sort(&troubles);
    return troubles;
}

struct explanation explain_refusal(const char *message, moment at, const struct observation *proof)
{
    struct meaning meaning = refusal_meaning(message);
    struct explanation refusal =
        explanation_of(meaning.sign == SIGN_QUOTA ? CAUSE_QUOTA : CAUSE_CREATE_REFUSED, at, proof);
    refusal.meaning = meaning;
    refusal.detail = meaning.gist.data;
    return refusal;
}
