/* Which facts a write can have changed, told from its verb, its body and its author. */
#include "history/order/order.h"
#include "history/replay/replay.h"

static unsigned reach_of_patch(const struct node *patch)
{
    if (!node_is(patch, NODE_MAP))
        return FACT_LABELS | FACT_ANNOTATIONS | FACT_OWNER | FACTS_OF_SPEC;
    /* An apply also removes what it no longer names. */
    bool is_apply = node_get(patch, "kind") != NULL;
    return FACT_GENERATION | (is_apply || node_at(patch, "metadata.labels") ? FACT_LABELS : 0U) |
           (is_apply || node_at(patch, "metadata.annotations") ? FACT_ANNOTATIONS : 0U) |
           (node_at(patch, "metadata.ownerReferences") ? FACT_OWNER : 0U) |
           (node_get(patch, "spec") ? FACT_SPEC : 0U) |
           (is_apply || node_at(patch, "spec.replicas") ? FACT_REPLICAS : 0U);
}

/* For a write to the object itself whose body is unknown. */
static unsigned reach_of_writer(const struct observation *write)
{
    enum role role = actor_role(write->actor);
    if (role != ROLE_CLIENT && write->verb == VERB_PATCH &&
        (write->kind == KIND_POD || write->kind == KIND_REPLICA_SET ||
         write->kind == KIND_CONTROLLER_REVISION))
        return FACT_OWNER;
    if (write->kind == KIND_POD)
        return FACT_LABELS | FACT_ANNOTATIONS;
    if (role == ROLE_ROLLOUT_CONTROLLER && write->kind == KIND_REPLICA_SET)
        return FACT_REPLICAS | FACT_GENERATION | FACT_ANNOTATIONS;
    return role == ROLE_GARBAGE_COLLECTOR ? 0 : FACT_LABELS | FACT_ANNOTATIONS | FACTS_OF_SPEC;
}

unsigned write_reach(struct builder *builder, const struct observation *write)
{
    if (!write)
        return 0;
    if (is_creation(write))
        return FACT_ALL;
    if (observation_is_removal(write))
        return FACT_DELETING | FACT_GENERATION;
    switch (write->subresource) {
    case SUBRESOURCE_STATUS:
        return FACTS_OF_STATUS | (write->kind == KIND_DEPLOYMENT ? FACT_ANNOTATIONS : 0U);
    case SUBRESOURCE_SCALE:
        return FACT_REPLICAS | FACT_GENERATION;
    case SUBRESOURCE_BINDING:
        return FACT_NODE;
    default:
        return write->details->patch && write->kind != KIND_POD
                   ? reach_of_patch(tree_of(builder, write->details->patch))
                   : reach_of_writer(write);
    }
}
