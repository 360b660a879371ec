#include "kube/quantity.h"
#include "kube/quota.h"
#include "manifest/common/check.h"

/* Whether the quota counts the member's pods, as far as a deadline decides that. */
static enum truth counts_pods_of(const struct member *quota, const struct member *member)
{
    const struct node *scopes = node_get(quota->spec, "scopes");
    bool has_deadline = node_is_set(node_get(member->maker->pod.spec, "activeDeadlineSeconds"));
    if (node_list_has(scopes, has_deadline ? "NotTerminating" : "Terminating"))
        return TRUTH_NO;
    bool has_own_scope = node_list_has(scopes, has_deadline ? "Terminating" : "NotTerminating");
    return node_is_set(node_get(quota->spec, "scopeSelector")) || node_count(scopes) > has_own_scope
               ? TRUTH_UNKNOWN
               : TRUTH_YES;
}

/* Its pods that a quota's status counts, which in the middle of a rollout are more than usual. */
static amount pods_in_use(const struct member *member)
{
    amount seen = 0;
    for (size_t i = 0; member->selection && i < member->selection->matches.count; i++)
        seen += member->selection->matches.items[i].member->object->kind == KIND_POD;
    amount stated =
        count_read(node_at(member->object->root, "status.replicas"), replicas_read(member->spec));
    return GREATER(seen, stated);
}

/* What the rest of the namespace takes: by the quota's own status, or else by the workloads. */
static amount use_by_others(const struct member *member, const struct member *quota,
                            const char *key, struct quota_measure measure)
{
    amount used = quantity_read(node_get(node_at(quota->object->root, "status.used"), key));
    amount own = quantity_times(quota_charge(member, measure), pods_in_use(member));
    if (member->object->origin != ORIGIN_MANIFEST && amount_known(used) && amount_known(own))
        return GREATER(used - own, 0);
    return quota_use_by_others(member, key);
}

static bool report_if_full(struct verdicts *out, const struct member *member,
                           const struct member *quota, const struct node *limit,
                           struct quota_measure measure)
{
    amount hard = quantity_read(limit), each = quota_charge(member, measure);
    if (!amount_known(hard) || each <= 0)
        return false;
    amount used = quantity_add(use_by_others(member, quota, limit->key, measure),
                               quantity_times(each, member->maker->least));
    amount needed = quantity_add(used, each);
    if (needed <= hard)
        return false;

    bool is_bytes = quota_measures_bytes(measure);
    const char *name = text_or(quota->object->name, "");
    struct finding *finding = object_finding(
        out, member->object, bound_field(member, "maxUnavailable"),
        "cannot roll: it has %s and none may stop, and ResourceQuota %s has no room for another "
        "(%s: %s of %s taken, %s more needed)",
        replicas_phrase(out->arena, member), name, limit->key, quantity_format(used, is_bytes).text,
        limit->text, quantity_format(each, is_bytes).text);
    finding->fix = arena_format(out->arena, "Raise %s in ResourceQuota %s to at least %s%s.",
                                limit->key, name, quantity_format(needed, is_bytes).text,
                                member->maker->strategy->has_no_ceiling
                                    ? ", and to twice what the pods take for a whole rollout"
                                    : ", or set maxUnavailable to 1");
    finding_cite(out, finding, source_of_field(quota->object, limit), "the quota");
    return true;
}

/* A dump that was not asked for LimitRanges does not show what they fill in. */
static bool report_if_lacking(struct verdicts *out, const struct object_set *set,
                              const struct member *member, const struct member *quota,
                              const struct node *limit, struct quota_measure measure)
{
    const struct container *container = member->maker->most ? quota_lacking(member, measure) : NULL;
    if (!container)
        return false;
    if (quota->object->origin != ORIGIN_MANIFEST && !set->is_whole &&
        !(member->space->cluster->listed_kinds & KIND_BIT(KIND_LIMIT_RANGE))) {
        verdict_unknown(out, subject_of_object(member->object),
                        "a dump of the LimitRanges, which may give its pods what a quota demands");
        return true;
    }
    const char *what = measure.of_limits ? "limit" : "request";
    struct finding *finding = object_finding(
        out, member->object, field_or_parent(container->node, "resources"),
        "can make no pod: ResourceQuota %s counts %s, and container %s has no %s %s",
        text_or(quota->object->name, ""), limit->key, container->name, measure.resource, what);
    finding->fix = arena_format(out->arena,
                                "Give every container a %s %s, or add a LimitRange with a default.",
                                measure.resource, what);
    finding_cite(out, finding, source_of_field(quota->object, limit), "the quota");
    return true;
}

static void check(struct verdicts *out, const struct object_set *set, const struct member *member)
{
    struct member_range quotas = space_of_kind(member->space, KIND_QUOTA);
    if (quotas.count == 0)
        return;
    bool needs_room = member->maker->strategy && member->maker->least > 0 && must_surge(member);
    bool has_scoped = false;
    for (size_t i = 0; i < quotas.count; i += quotas.items[i].definitions.count) {
        const struct member *quota = nearest_definitions(quotas.items[i].definitions, member).items;
        const struct node *limits = node_get(quota->spec, "hard");
        enum truth counts =
            member_goes_with(member, quota) ? counts_pods_of(quota, member) : TRUTH_NO;
        has_scoped |= counts == TRUTH_UNKNOWN;
        NODE_EACH (limit, limits) {
            struct quota_measure measure;
            if (counts != TRUTH_YES || !quota_measure_named(limit->key, &measure))
                continue;
            if (report_if_lacking(out, set, member, quota, limit, measure) ||
                (needs_room && report_if_full(out, member, quota, limit, measure)))
                return;
        }
    }
    if (has_scoped && needs_room)
        verdict_unknown(
            out, subject_of_object(member->object),
            "an audit log or the events of a rollout, since a quota here counts only some pods");
}

const struct rule rule_quota_blocks_rollout = {
    .id = "quota-blocks-rollout",
    .group = GROUP_MANIFEST,
    .severity = SEVERITY_WARNING,
    .summary = "A quota refuses the pods, or has no room for the surge pod",
    .why = "With maxUnavailable at 0 a rollout begins by adding a pod. If the quota refuses that "
           "pod, no old one may stop to make room, and the rollout waits until its deadline. The "
           "default of 25% comes to 0 for up to 3 replicas. A quota on CPU or memory also refuses "
           "every pod that does not state that request or limit.",
    .fix = "Raise the quota by what one pod takes, or set maxUnavailable to 1.",
    // clang-format off
    .bad =
        EXAMPLE_DEPLOYMENT
        "  replicas: 3\n"
        EXAMPLE_PODS
        "---\n"
        EXAMPLE_HEAD("v1", "ResourceQuota", "team")
        "spec: {hard: {pods: 3}}\n",
    .good =
        EXAMPLE_DEPLOYMENT
        "  replicas: 3\n"
        EXAMPLE_PODS
        "---\n"
        EXAMPLE_HEAD("v1", "ResourceQuota", "team")
        "spec: {hard: {pods: 4}}\n",
    // clang-format on
    .on = WORKLOAD_KINDS | KIND_BIT(KIND_JOB) | KIND_BIT(KIND_CRON_JOB),
    .needs = KIND_BIT(KIND_QUOTA),
    .check_object = check,
};
