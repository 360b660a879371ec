/* Who decides a workload's replicas. */
#include "kube/definitions.h"
#include "relations.h"

static const struct member *last_of(struct member_range range)
{
    return &range.items[range.count - 1];
}

/* Whatever took the first and the last definition in a file took them all. Asking that spares a
 * file that repeats a workload and its scaler from trying every pair. */
static bool is_one_file(struct member_range targets)
{
    return targets.items[0].object->source.file == last_of(targets)->object->source.file;
}

static void attach_autoscalers(const struct space *space, enum kind kind)
{
    struct member_range scalers = space_of_kind(space, kind);
    for (size_t i = 0; i < scalers.count; i++) {
        const struct member *member = &scalers.items[i];
        const struct autoscaler *scaler = member->autoscaler;
        struct member_range targets = nearest_definitions(
            space_find(space, scaler->target_kind, scaler->target_name), member);
        if (!(KIND_BIT(scaler->target_kind) & WORKLOAD_KINDS) || !targets.count)
            continue;
        if (is_one_file(targets) && targets.items[0].maker->autoscaler &&
            last_of(targets)->maker->autoscaler)
            continue;
        for (size_t t = 0; t < targets.count; t++) {
            struct member *target = &targets.items[t];
            if (!target->is_workload || target->maker->autoscaler ||
                !member_goes_with(member, target))
                continue;
            target->maker->autoscaler = member;
            /* A HorizontalPodAutoscaler leaves alone what someone has scaled to 0. */
            if (target->maker->most == 0 && kind == KIND_AUTOSCALER)
                continue;
            target->maker->least = scaler->least;
            target->maker->most = scaler->most;
        }
    }
}

static void join_rollout(const struct space *space, struct member *rollout)
{
    const struct node *reference = node_get(rollout->spec, "workloadRef");
    if (!text_equal(node_string(node_get(reference, "kind")), kind_name(KIND_DEPLOYMENT)))
        return;
    struct member_range deployments = nearest_definitions(
        space_find(space, KIND_DEPLOYMENT, node_scalar(node_get(reference, "name"))), rollout);
    if (!deployments.count)
        return;
    rollout->maker->partner = last_of(deployments);
    rollout->maker->pod = (struct pod_template){0};
    if (is_one_file(deployments) && last_of(deployments)->maker->partner)
        return;
    for (size_t i = 0; i < deployments.count; i++) {
        struct member *deployment = &deployments.items[i];
        if (deployment->maker->partner || !member_goes_with(rollout, deployment))
            continue;
        deployment->maker->partner = rollout;
        deployment->maker->least = rollout->maker->least;
        deployment->maker->most = rollout->maker->most;
    }
}

void relate_scaling(const struct space *space)
{
    /* KEDA first: in a cluster it drives the target through an autoscaler of its own making. */
    attach_autoscalers(space, KIND_SCALED_OBJECT);
    attach_autoscalers(space, KIND_AUTOSCALER);

    /* Of several Rollouts that name one Deployment, the last counts. */
    struct member_range rollouts = space_of_kind(space, KIND_ARGO_ROLLOUT);
    for (size_t i = rollouts.count; i-- > 0;)
        join_rollout(space, &rollouts.items[i]);
}
