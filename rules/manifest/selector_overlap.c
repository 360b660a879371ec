#include "manifest/common/check.h"

/* A selection also needs room for the workload itself, and for those that show there are more. */
enum { MOST_NAMED = SELECTION_WORKLOAD_LIMIT - 3 };

static void check(struct verdicts *out, const struct object_set *set, const struct member *member)
{
    (void)set;
    const struct selection *selection = member->selection;
    if (!selection || !member->maker->pod.node)
        return;
    struct buffer others = {0};
    const struct member *first = NULL;
    size_t count = 0;
    struct nearby walk = {.list = &selection->matches, .other = member};
    for (const struct selected *selected; count <= MOST_NAMED && (selected = nearby_next(&walk));) {
        const struct member *other = selected->member;
        if (selected->match != MATCH_ALL || !other->is_workload || !member_goes_with(member, other))
            continue;
        nearby_skip_object(&walk, other);
        if (member_is_same_object(other, member))
            continue;
        first = first ? first : other;
        if (count++ < MOST_NAMED)
            buffer_format(&others, "%s%s %s", count > 1 ? ", " : "", other->object->kind_name,
                          text_or(other->object->name, UNNAMED));
    }
    if (!first)
        return;
    struct finding *finding =
        object_finding(out, member->object, spec_field(member, "selector"),
                       "selects %s, which also matches the pods of %s%s",
                       selector_format(out->arena, member->selector), buffer_text(&others),
                       count > MOST_NAMED ? " and others" : "");
    cite_member(out, finding, first, "template.metadata.labels", "the other's labels");
    buffer_free(&others);
}

const struct rule rule_selector_overlap = {
    .id = "selector-overlap",
    .group = GROUP_MANIFEST,
    .severity = SEVERITY_WARNING,
    .summary = "The selector also matches another workload's pods",
    .why = "Controllers never take each other's pods, but either may adopt an orphan. Whatever "
           "uses the selector sees both sets too: an autoscaler averages over them, and kubectl "
           "logs and exec may pick the wrong one.",
    .fix = "Add a label that only this workload has to its selector and its template. A selector "
           "cannot be changed in place, so the workload must be created again.",
    // clang-format off
    .bad =
        EXAMPLE_DEPLOYMENT EXAMPLE_PODS
        "---\n"
        EXAMPLE_HEAD("apps/v1", "Deployment", "worker")
        "spec:\n"
        "  selector: {matchLabels: {app: web, role: worker}}\n"
        "  template:\n"
        "    metadata: {labels: {app: web, role: worker}}\n"
        "    spec:\n"
        EXAMPLE_CONTAINER,
    .good =
        EXAMPLE_DEPLOYMENT EXAMPLE_PODS
        "---\n"
        EXAMPLE_HEAD("apps/v1", "Deployment", "worker")
        "spec:\n"
        "  selector: {matchLabels: {app: worker, role: worker}}\n"
        "  template:\n"
        "    metadata: {labels: {app: worker, role: worker}}\n"
        "    spec:\n"
        EXAMPLE_CONTAINER,
    // clang-format on
    .on = WORKLOAD_KINDS,
    .check_object = check,
};
