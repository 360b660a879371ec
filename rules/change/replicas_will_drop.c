#include "kube/effects.h"
#include "rules/examples.h"
#include "rules/object_finding.h"
#include "rules/rule.h"

#include <inttypes.h>

static bool is_halved(amount before, amount after)
{
    return amount_known(after) && before > after && before >= 2 * after;
}

static bool has_conflict(const struct transition *transition)
{
    const struct member *proposed = transition->proposed;
    conflict_list conflicts =
        apply_conflicts(transition->scratch, transition->running->object, proposed->object);
    for (size_t i = 0; i < conflicts.count; i++) {
        if (conflicts.items[i].field == node_get(proposed->spec, "replicas"))
            return true;
    }
    return false;
}

static void report(struct verdicts *out, const struct transition *transition,
                   const struct replica_effect *effect)
{
    const struct member *running = transition->running, *proposed = transition->proposed;
    const char *reason = "replicas was removed, so the count returns to its default";
    if (effect->is_written && !effect->autoscaler)
        reason = "the manifest stops every pod";
    else if (effect->is_written)
        reason = arena_format(transition->scratch, "the manifest overrides %s",
                              object_title(transition->scratch, effect->autoscaler->object));
    struct finding *finding =
        object_finding(out, proposed->object, field_or_parent(proposed->spec, "replicas"),
                       "will drop from %" PRId64 " replica%s to %" PRId64 ": %s", effect->before,
                       text_plural(effect->before), effect->after, reason);
    finding_cite(out, finding,
                 source_of_field(running->object, node_get(running->spec, "replicas")),
                 "the count now");
    if (effect->is_written && !effect->autoscaler)
        finding->fix =
            "Set replicas to the count that should run. To stop the workload on purpose, "
            "scale it down first, or suppress this finding.";
    if (has_conflict(transition))
        finding->detail = "another manager owns replicas, so this takes --force-conflicts; without "
                          "it the apply is refused";
}

static void check(struct verdicts *out, const struct transition *transition)
{
    if (!transition->running)
        return;
    struct replica_effect effect = effect_on_replicas(transition);

    /* A count that is written is meant, unless it is none at all. A Deployment that a Rollout takes
     * its template from is meant to have none. */
    if (transition->proposed->maker->partner &&
        transition->proposed->object->kind == KIND_DEPLOYMENT)
        return;
    if (effect.is_written && !effect.autoscaler && effect.after != 0)
        return;
    struct subject subject = subject_of_object(transition->proposed->object);
    if (is_halved(effect.before, effect.after))
        report(out, transition, &effect);
    else if (is_halved(effect.before, effect.least_after))
        verdict_unknown(out, subject, "the previous render, to show whether it set replicas");
    else if (is_halved(effect.most_before, effect.after))
        verdict_unknown(out, subject, "a dump, to show how many replicas the autoscaler runs now");
}

const struct rule rule_replicas_will_drop = {
    .id = "replicas-will-drop",
    .group = GROUP_CHANGE,
    .severity = SEVERITY_WARNING,
    .summary = "Applying would cut the running replicas by half or more, or to none",
    .why = "When a manifest stops setting replicas, apply removes the field and the count becomes "
           "1, whoever scaled it since. When a manifest sets replicas beside an autoscaler, each "
           "apply puts that number back. Either way the surplus pods stop at once, whatever the "
           "strategy and the disruption budget say.",
    .fix =
        "Leave replicas out of the manifest, but first take it out of what was last applied "
        "(kubectl apply edit-last-applied), or with server-side apply let the autoscaler own it.",
    // clang-format off
    .running =
        EXAMPLE_DEPLOYMENT
        "  replicas: 6\n"
        EXAMPLE_PODS,
    .bad =
        EXAMPLE_DEPLOYMENT EXAMPLE_PODS
        EXAMPLE_AUTOSCALER("web", "4", "20"),
    .good =
        EXAMPLE_DEPLOYMENT
        "  replicas: 6\n"
        EXAMPLE_PODS
        EXAMPLE_AUTOSCALER("web", "4", "20"),
    // clang-format on
    .on = WORKLOAD_KINDS & ~KIND_BIT(KIND_DAEMON_SET),
    .check_change = check,
};
