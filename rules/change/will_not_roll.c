#include "kube/effects.h"
#include "rules/examples.h"
#include "rules/object_finding.h"
#include "rules/rule.h"

static void check(struct verdicts *out, const struct transition *transition)
{
    const struct member *running = transition->running, *proposed = transition->proposed;
    if (!running || !node_is_true(node_get(transition->applied.most, "paused")))
        return;
    struct template_effect effect = effect_on_template(transition->scratch, transition);
    if (effect.changes == TRUTH_UNKNOWN)
        verdict_unknown(out, subject_of_object(proposed->object), NEEDS_PREVIOUS_MANIFEST);
    if (effect.changes != TRUTH_YES)
        return;

    const struct change *first = &effect.sure.items[0];
    const char *others = effect.sure.count > 1 ? arena_format(transition->scratch, " and %zu more",
                                                              effect.sure.count - 1)
                                               : "";
    struct finding *finding = object_finding(
        out, proposed->object, first->field,
        "is paused, so the change to its template (%s%s) will not roll out", first->label, others);
    const struct member *pauser =
        node_is_true(node_get(proposed->spec, "paused")) ? proposed : running;
    finding_cite(out, finding, source_of_field(pauser->object, node_get(pauser->spec, "paused")),
                 "the pause");
}

const struct rule rule_will_not_roll = {
    .id = "will-not-roll",
    .group = GROUP_CHANGE,
    .severity = SEVERITY_WARNING,
    .summary = "The template of a paused workload would change",
    .why =
        "The apply succeeds and no pod changes. A pause made with kubectl rollout pause outlives "
        "every apply, so the release waits unseen and goes out whenever someone resumes it.",
    .fix = "Resume the workload (kubectl rollout resume), or set paused: false in the manifest.",
    // clang-format off
    .running =
        EXAMPLE_DEPLOYMENT
        "  paused: true\n"
        EXAMPLE_PODS,
    .bad =
        EXAMPLE_DEPLOYMENT
        "  paused: true\n"
        EXAMPLE_PODS
        EXAMPLE_PORT,
    .good =
        EXAMPLE_DEPLOYMENT
        "  paused: false\n"
        EXAMPLE_PODS
        EXAMPLE_PORT,
    // clang-format on
    .on =
        KIND_BIT(KIND_DEPLOYMENT) | KIND_BIT(KIND_ARGO_ROLLOUT) | KIND_BIT(KIND_DEPLOYMENT_CONFIG),
    .check_change = check,
};
