/* What all explanations share. */
#include "explain/causes.h"

#include "base/table.h"
#include "pod.h"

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

bool explanations_share_node(const struct explanation *lead, explanation_list all)
{
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].cause == lead->cause && all.items[i].pod &&
            all.items[i].node != lead->node)
            return false;
    return lead->node != NULL;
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
