#include "manifest/common/check.h"

static void check(struct verdicts *out, const struct object_set *set, const struct member *member)
{
    const struct autoscaler *scaler = member->autoscaler;
    const struct space *space = member->space;
    kind_set kind = KIND_BIT(scaler->target_kind);
    if (!(kind & WORKLOAD_KINDS & ~space->open_kinds) || text_is_empty(scaler->target_name) ||
        text_is_placeholder(scaler->target_name) ||
        space_find(space, scaler->target_kind, scaler->target_name).count ||
        !can_tell_absence(out, set, member))
        return;
    const char *target_kind = kind_name(scaler->target_kind);
    const char *needs = needs_of_pod_source(out->arena, member);
    if (needs && !set->is_whole && member->object->origin == ORIGIN_MANIFEST)
        verdict_unknown(out, subject_of_object(member->object), needs);
    else if (set->is_whole || member->object->origin == ORIGIN_MANIFEST ||
             (space->cluster->listed_kinds & kind))
        object_finding(out, member->object, field_or_parent(scaler->target, "name"),
                       "targets %s %s, which is not in its namespace", target_kind,
                       scaler->target_name);
    else
        verdict_unknown(out, subject_of_object(member->object),
                        arena_format(out->arena, "a dump of the %ss", target_kind));
}

const struct rule rule_hpa_target_missing = {
    .id = "hpa-target-missing",
    .group = GROUP_MANIFEST,
    .severity = SEVERITY_WARNING,
    .summary = "An autoscaler's target does not exist",
    .why = "An autoscaler that names no existing workload is accepted and does nothing. The "
           "workload that it was meant for stays at its own replica count, which is 1 if the "
           "manifest leaves it out.",
    .fix = "Set scaleTargetRef to the kind and name of a workload in the same namespace.",
    // clang-format off
    .bad =
        EXAMPLE_DEPLOYMENT EXAMPLE_PODS
        EXAMPLE_AUTOSCALER("website", "2", "10"),
    .good =
        EXAMPLE_DEPLOYMENT EXAMPLE_PODS
        EXAMPLE_AUTOSCALER("web", "2", "10"),
    // clang-format on
    .on = AUTOSCALER_KINDS,
    .needs = KIND_BIT(KIND_DEPLOYMENT),
    .check_object = check,
};
