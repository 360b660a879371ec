#include "kube/transition.h"
#include "rules/examples.h"
#include "rules/object_finding.h"
#include "rules/rule.h"

/* A ReplicaSet with the Deployment's own template becomes its current one, and keeps its pods. */
static bool is_replaced(const struct transition *transition, const struct selected *orphan)
{
    return orphan->match == MATCH_ALL &&
           template_diff(transition->scratch, orphan->member->maker->pod.node,
                         transition->proposed->maker->pod.node)
                   .count > 0;
}

/* A Deployment in a cluster has ReplicaSets, so a dump that has the one without the other was not
 * asked for them. */
static bool omits_replica_sets(const struct space *space)
{
    struct member_range deployments = space_of_kind(space, KIND_DEPLOYMENT);
    return deployments.count > 0 && deployments.items[0].object->origin != ORIGIN_MANIFEST &&
           space_of_kind(space, KIND_REPLICA_SET).count == 0;
}

static void check(struct verdicts *out, const struct transition *transition)
{
    const struct member *proposed = transition->proposed;
    if (!proposed->selector || !proposed->maker->pod.node ||
        proposed->selector->requirements.count == 0 ||
        node_is_true(node_get(transition->applied.most, "paused")))
        return;
    /* One that runs has already taken whatever its selector matches. */
    if (transition->running)
        return;

    if (omits_replica_sets(transition->space))
        verdict_unknown(out, subject_of_object(proposed->object),
                        "a dump that includes the namespace's ReplicaSets");

    struct selection orphans = transition_select_orphans(transition, proposed->selector);
    LIST(const struct object *) victims = {0};
    struct buffer names = {0};
    for (size_t i = 0; i < orphans.matches.count; i++) {
        if (!is_replaced(transition, &orphans.matches.items[i]))
            continue;
        LIST_PUSH(transition->scratch, victims, orphans.matches.items[i].member->object);
        buffer_join(&names, ", ", text_or(LIST_LAST(victims)->name, "(no name)"));
    }
    if (victims.count == 0)
        return;
    struct finding *finding = object_finding(
        out, proposed->object, node_get(proposed->spec, "selector"),
        "will adopt the bare ReplicaSet%s %s and scale %s to 0",
        text_plural((int64_t)victims.count), buffer_finish(&names, transition->scratch),
        victims.count == 1 ? "it" : "them");
    for (size_t i = 0; i < victims.count; i++)
        finding_cite(
            out, finding,
            source_of_field(victims.items[i], node_at(victims.items[i]->root, "metadata.labels")),
            "labels that the selector matches");
}

const struct rule rule_will_adopt = {
    .id = "will-adopt",
    .group = GROUP_CHANGE,
    .severity = SEVERITY_WARNING,
    .summary = "A new Deployment or Rollout would adopt a bare ReplicaSet and scale it away",
    .why = "A Deployment takes over each ReplicaSet with no owner whose labels its selector "
           "matches. It treats one with another template as an old revision: it stops those pods, "
           "and in time deletes the ReplicaSet.",
    .fix = "Add a label that the ReplicaSet lacks to the Deployment's selector and template, or "
           "relabel the ReplicaSet first.",
    // clang-format off
    .running =
        EXAMPLE_HEAD("apps/v1", "ReplicaSet", "legacy, labels: {app: web}")
        "spec:\n"
        "  selector: {matchLabels: {app: web}}\n"
        EXAMPLE_TEMPLATE
        "      containers: [{name: app, image: 'legacy:0.9.0'}]\n",
    .bad =
        EXAMPLE_DEPLOYMENT EXAMPLE_PODS,
    .good =
        EXAMPLE_HEAD("apps/v1", "Deployment", "web")
        "spec:\n"
        "  selector: {matchLabels: {app: web, track: stable}}\n"
        "  template:\n"
        "    metadata: {labels: {app: web, track: stable}}\n"
        "    spec:\n"
        EXAMPLE_CONTAINER,
    // clang-format on
    .on = KIND_BIT(KIND_DEPLOYMENT) | KIND_BIT(KIND_ARGO_ROLLOUT),
    .needs = KIND_BIT(KIND_REPLICA_SET),
    .check_change = check,
};
