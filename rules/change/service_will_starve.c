#include "kube/effects.h"
#include "ports.h"
#include "rules/examples.h"
#include "rules/object_finding.h"
#include "rules/rule.h"

/* Whether the selector in a Service's `spec` finds a running pod. A Service that has none gets its
 * endpoints elsewhere, so nothing can be said of it. */
static enum truth finds_pods(const struct transition *transition, const struct node *spec,
                             struct selector *selector)
{
    if (text_equal(node_string(node_get(spec, "type")), "ExternalName") ||
        !selector_read_map(transition->scratch, node_get(spec, "selector"), selector) ||
        selector->requirements.count == 0 || selector_has_placeholder(selector))
        return TRUTH_UNKNOWN;
    struct selection selection = transition_select_pods(transition, selector);
    for (size_t i = 0; i < selection.matches.count; i++)
        if (selection.matches.items[i].match != MATCH_UNKNOWN)
            return TRUTH_YES;
    return selection.matches.count ? TRUTH_UNKNOWN : TRUTH_NO;
}

static void check_selector(struct verdicts *out, const struct transition *transition)
{
    const struct member *running = transition->running, *proposed = transition->proposed;
    struct selector before = {0}, most = {0}, least = {0};
    if (node_equal(node_get(running->spec, "selector"),
                   node_get(transition->applied.most, "selector")) ||
        finds_pods(transition, transition->applied.most, &most) != TRUTH_NO)
        return;

    struct subject subject = subject_of_object(proposed->object);
    if (!(running->space->kinds & POD_MAKER_KINDS)) {
        verdict_unknown(out, subject, "the pods or workloads that run in its namespace");
        return;
    }
    if (finds_pods(transition, running->spec, &before) != TRUTH_YES)
        return;
    if (finds_pods(transition, transition->applied.least, &least) != TRUTH_NO) {
        verdict_unknown(out, subject, NEEDS_PREVIOUS_MANIFEST);
        return;
    }
    struct finding *finding = object_finding(
        out, proposed->object, node_get(proposed->spec, "selector"),
        "will select none of the pods that run now: its selector changes from %s to %s",
        selector_format(transition->scratch, &before),
        selector_format(transition->scratch, &least));
    finding_cite(out, finding,
                 source_of_field(running->object, node_get(running->spec, "selector")),
                 "the selector now");
}

static void check(struct verdicts *out, const struct transition *transition)
{
    if (!transition->running)
        return;
    if (!transition->proposed->service) {
        report_workload_ports(out, transition);
        return;
    }
    size_t before = out->findings.count;
    check_selector(out, transition);
    if (out->findings.count == before)
        report_service_ports(out, transition);
}

const struct rule rule_service_will_starve = {
    .id = "service-will-starve",
    .group = GROUP_CHANGE,
    .severity = SEVERITY_ERROR,
    .summary = "A Service would be left with no pod to send to",
    .why =
        "A Service changes at once, and pods take a rollout. Until the first pod with the new "
        "labels is ready, the Service has no endpoint and every request fails. The same "
        "holds for a target port that only the old or only the new pods have. A port number need "
        "not be declared to be served, so that is a warning unless the pods move to it.",
    .fix = "Change it in two releases: roll the new labels out to the pods first, and narrow the "
           "selector afterwards. Keep labels that change with each release, such as a version, out "
           "of it.",
    // clang-format off
    .running =
        EXAMPLE_DEPLOYMENT EXAMPLE_PODS
        EXAMPLE_SERVICE("web", "8080"),
    .bad =
        EXAMPLE_DEPLOYMENT
        "  template:\n"
        "    metadata: {labels: {app: web, version: v2}}\n"
        "    spec:\n"
        EXAMPLE_CONTAINER
        EXAMPLE_SERVICE("web, version: v2", "8080"),
    .good =
        EXAMPLE_DEPLOYMENT
        "  template:\n"
        "    metadata: {labels: {app: web, version: v2}}\n"
        "    spec:\n"
        EXAMPLE_CONTAINER
        EXAMPLE_SERVICE("web", "8080"),
    // clang-format on
    .on = KIND_BIT(KIND_SERVICE) | WORKLOAD_KINDS,
    .check_change = check,
};
