#include "manifest/common/check.h"

/* A long-running workload or pod that the budget covers, and that is not scaled to 0. */
static const struct member *first_covered(const struct member *budget)
{
    struct nearby walk = {.list = &budget->selection->matches, .other = budget};
    for (const struct selected *selected; (selected = nearby_next(&walk));) {
        const struct member *member = selected->member;
        if (selected->match >= MATCH_SOME && !member->is_hook &&
            (member->is_workload || member->object->kind == KIND_POD) && member->maker->least != 0)
            return member;
    }
    return NULL;
}

static bool is_all(struct portion bound)
{
    return bound.percent && bound.value >= 100;
}

/* Models getExpectedPodCount, which rounds both kinds of percentage up. */
static bool blocks(struct portion bound, bool is_minimum, amount pods)
{
    if (!is_minimum)
        return bound.value == 0;
    return is_all(bound) || (pods > 0 && portion_resolve(bound, pods, true) >= pods);
}

static void report_unbounded(struct verdicts *out, const struct member *budget)
{
    const struct member *covered = first_covered(budget);
    if (!covered)
        return;
    struct finding *finding =
        object_finding(out, budget->object, budget->spec,
                       "never allows an eviction: it has neither minAvailable nor maxUnavailable");
    cite_member(out, finding, covered, "replicas", "what it covers");
}

static bool covers_only_bare_pods(const struct member *budget)
{
    struct nearby walk = {.list = &budget->selection->matches, .other = budget};
    for (const struct selected *selected; (selected = nearby_next(&walk));) {
        const struct object *object = selected->member->object;
        if (object->kind != KIND_POD || object->owner)
            return false;
    }
    return true;
}

/* The controller takes such a bound from the scale of each pod's owner, and allows nothing where
 * one has none, or where no pod has an owner. */
static void report_unscaled(struct verdicts *out, const struct member *budget,
                            const struct node *field)
{
    const struct member *cause = budget->unscaled;
    if (!cause && covers_only_bare_pods(budget))
        cause = first_covered(budget);
    if (!cause)
        return;
    const struct object *object = cause->object;
    bool is_owned_pod = object->kind == KIND_POD && object->owner;
    struct finding *finding = object_finding(
        out, budget->object, field,
        "allows no eviction while it covers %s%s %s: %s needs an owner with a scale",
        object->kind == KIND_POD && !is_owned_pod ? "only bare pods such as " : "a pod of ",
        is_owned_pod ? object->owner->kind : object->kind_name,
        text_or(is_owned_pod ? object->owner->name : object->name, UNNAMED), field->key);
    finding->fix =
        "Keep those pods out of the budget's selector, or use minAvailable with a whole number.";
    if (cause->is_hook)
        finding->severity = SEVERITY_NOTE;
    cite_member(out, finding, cause, "template.metadata.labels", "what it covers");
}

static void check(struct verdicts *out, const struct object_set *set, const struct member *member)
{
    (void)set;
    const struct node *field = node_get(member->spec, "maxUnavailable");
    bool is_minimum = !node_is_set(field);
    if (is_minimum)
        field = node_get(member->spec, "minAvailable");
    if (!member->selection)
        return;
    if (!node_is_set(field)) {
        report_unbounded(out, member);
        return;
    }
    struct portion bound = portion_read(field, (struct portion){0});
    amount pods = member->pod_count;
    const struct member *covered =
        pods != 0 && blocks(bound, is_minimum, pods) ? first_covered(member) : NULL;
    if (!covered) {
        if (amount_known(bound.value) && (!is_minimum || bound.percent))
            report_unscaled(out, member, field);
        return;
    }

    bool is_autoscaled = member_autoscaler(covered) != NULL;
    const char *extent = "";
    if (amount_known(pods))
        extent =
            arena_format(out->arena, ", and it covers %" PRId64 " pod%s%s", pods, text_plural(pods),
                         is_autoscaled ? " at the autoscaler's minimum" : "");
    struct finding *finding =
        object_finding(out, member->object, field, "never allows an eviction: %s is %s%s",
                       field->key, field->text, extent);
    cite_member(out, finding, covered, "replicas", "what it covers");
    finding->aspects = is_minimum ? ASPECT_MIN_AVAILABLE : ASPECT_MAX_UNAVAILABLE;
    if (!is_minimum || is_all(bound))
        finding->fix = "Use maxUnavailable: 1 in the budget.";
    if (is_autoscaled)
        finding->workload_annotations = node_at(covered->object->root, "metadata.annotations");
}

const struct rule rule_pdb_blocks_eviction = {
    .id = "pdb-blocks-eviction",
    .group = GROUP_MANIFEST,
    .severity = SEVERITY_WARNING,
    .summary = "A budget never allows an eviction",
    .why = "If a budget allows no disruption even when every pod is healthy, no node that runs one "
           "of them can be drained. Upgrades and scale-downs of the cluster hang, or delete the "
           "pods by force after a timeout.",
    .fix = "Use maxUnavailable: 1 in the budget, or run more replicas than it keeps.",
    // clang-format off
    .bad =
        EXAMPLE_DEPLOYMENT
        "  replicas: 2\n"
        EXAMPLE_PODS
        EXAMPLE_BUDGET("web", "web", "minAvailable: 2"),
    .good =
        EXAMPLE_DEPLOYMENT
        "  replicas: 2\n"
        EXAMPLE_PODS
        EXAMPLE_BUDGET("web", "web", "maxUnavailable: 1"),
    // clang-format on
    .on = KIND_BIT(KIND_BUDGET),
    .needs = KIND_BIT(KIND_DEPLOYMENT),
    .check_object = check,
};
