#include "kube/effects.h"
#include "rules/examples.h"
#include "rules/object_finding.h"
#include "rules/rule.h"

static void check(struct verdicts *out, const struct transition *transition)
{
    const struct member *running = transition->running, *proposed = transition->proposed;
    enum truth changes = running ? effect_on_selector(transition) : TRUTH_NO;
    if (changes == TRUTH_UNKNOWN)
        verdict_unknown(out, subject_of_object(proposed->object), NEEDS_PREVIOUS_MANIFEST);
    if (changes != TRUTH_YES)
        return;

    struct finding *finding =
        object_finding(out, proposed->object, node_get(proposed->spec, "selector"),
                       "will be refused: its selector would change from %s to %s",
                       selector_format(transition->scratch, running->selector),
                       selector_format(transition->scratch, proposed->selector));
    finding->is_refusal = true;
    finding_cite(out, finding,
                 source_of_field(running->object, node_get(running->spec, "selector")),
                 "the selector now");
}

const struct rule rule_selector_changed = {
    .id = "selector-changed",
    .group = GROUP_CHANGE,
    .severity = SEVERITY_ERROR,
    .summary = "The selector of a running workload would change",
    .why = "A selector is immutable, so the API server refuses the apply and the release stops "
           "part of the way through. Tools that add common labels, as kustomize's commonLabels "
           "does, cause this by accident.",
    .fix = "Keep the selector as it is, and put new labels on the template alone. To select "
           "differently, create a workload with another name, then delete this one.",
    // clang-format off
    .running =
        EXAMPLE_DEPLOYMENT EXAMPLE_PODS,
    .bad =
        EXAMPLE_HEAD("apps/v1", "Deployment", "web")
        "spec:\n"
        "  selector: {matchLabels: {app: web, team: shop}}\n"
        "  template:\n"
        "    metadata: {labels: {app: web, team: shop}}\n"
        "    spec:\n"
        EXAMPLE_CONTAINER,
    .good =
        EXAMPLE_DEPLOYMENT
        "  template:\n"
        "    metadata: {labels: {app: web, team: shop}}\n"
        "    spec:\n"
        EXAMPLE_CONTAINER,
    // clang-format on
    .on = WORKLOAD_KINDS,
    .check_change = check,
};
