#include "explain/steps.h"
#include "support/history_finding.h"
#include "support/needs.h"

static const char *describe_annotations(struct arena *arena, const struct step *step)
{
    const struct workload_kind *kind = workload_kind_of(step->before->owner->kind);
    const char *const controller_annotations[] = {
        kind->revision_annotation, kind->history_annotation, kind->desired_annotation,
        MAX_REPLICAS_ANNOTATION};
    if (!state_knows(step->before, FACT_ANNOTATIONS) || !state_knows(step->after, FACT_ANNOTATIONS))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(controller_annotations); i++) {
        const char *key = controller_annotations[i];
        const char *before = state_annotation(step->before, key);
        const char *after = state_annotation(step->after, key);
        if (!text_equal(before, after))
            return arena_format(arena, "its annotation %s was changed from %s to %s", key,
                                text_excerpt(arena, text_or(before, "nothing")),
                                text_excerpt(arena, text_or(after, "nothing")));
    }
    return NULL;
}

static const char *describe_spec(const struct spec *before, const struct spec *after)
{
    if (!before || !after || !before->template_id || !after->template_id)
        return NULL;
    if (before->template_id != after->template_id)
        return "its pod template was changed";
    if (before->strategy.min_ready_seconds != after->strategy.min_ready_seconds)
        return "its minReadySeconds was changed";
    return NULL;
}

/* NULL if the write touched nothing that belongs to the controller. */
static const char *describe(struct arena *arena, const struct step *step)
{
    const struct state *before = step->before, *after = step->after;
    if (state_is_leaving(after))
        return !state_is_leaving(before) && before->replicas > 0
                   ? arena_format(arena, "it was deleted while it had %d replica%s",
                                  before->replicas, text_plural(before->replicas))
                   : NULL;
    if (before->is_inferred || after->is_inferred)
        return after->write->subresource == SUBRESOURCE_SCALE ? "it was scaled" : NULL;
    if (amount_known(before->replicas) && amount_known(after->replicas) &&
        before->replicas != after->replicas)
        return arena_format(arena, "it was scaled from %d to %d", before->replicas,
                            after->replicas);
    const char *change = describe_spec(before->spec, after->spec);
    return change ? change : describe_annotations(arena, step);
}

static void check(struct verdicts *out, const struct workload *workload)
{
    for (const struct step *step = workload->steps.items, *end = steps_end(workload); step != end;
         step++) {
        if (!step_is_of(step, KIND_REPLICA_SET) || !step->before || !step->before->owner ||
            !write_is_by_client(step->after->write))
            continue;
        const char *change = describe(out->arena, step);
        if (!change)
            continue;
        struct finding *finding = life_finding(
            out, workload->life, "had its ReplicaSet %s %s behind the controller's back",
            step->life->name, state_is_leaving(step->after) ? "deleted" : "edited");
        finding->at = step->at;
        finding->revision = step->before->revision;
        finding->detail = change;
        finding_blame(out, finding, step->after->write, "the write");
    }
    evidence_require(out, workload, NEED_SIZES);
}

const struct rule rule_replicaset_edited = {
    .id = "replicaset-edited",
    .group = GROUP_HISTORY,
    .severity = SEVERITY_WARNING,
    .summary = "Someone other than a controller changed or deleted a workload's ReplicaSet",
    .why = "The controller undoes some such edits and builds on others. They bypass maxSurge and "
           "maxUnavailable, and a wrong annotation can stop every later rollout.",
    .fix = "Change the workload instead, and withhold the right to write to ReplicaSets.",
    .on = WORKLOADS_WITH_SETS,
    .needs = ROLLOUT_KINDS,
    .check_workload = check,
};
