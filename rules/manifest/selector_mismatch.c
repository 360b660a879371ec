#include "manifest/common/check.h"

static void report_unusable(struct verdicts *out, const struct member *member,
                            const struct node *node)
{
    struct selector selector;
    bool is_plain = KIND_BIT(member->object->kind) & PLAIN_SELECTOR_KINDS;
    const char *fault = "has a malformed selector", *fix = out->rule->fix;
    if (!node_is_set(node))
        fault = "has no selector";
    else if ((is_plain ? selector_read_map : selector_read)(out->arena, node, &selector))
        fault = "has an empty selector";
    else if (node_get(node, "matchExpressions"))
        fix = "Give each expression a key, and either In or NotIn with values, or Exists or "
              "DoesNotExist without.";
    if (is_plain)
        fix = "Put the pod template's labels directly under spec.selector.";
    struct finding *finding = object_finding(out, member->object, spec_field(member, "selector"),
                                             "will be refused: it %s", fault);
    finding->fix = fix;
    finding->is_refusal = true;
}

static void add_unmet(struct faults *faults, const struct node *selector, const struct node *field,
                      const struct node *label, const struct requirement *requirement)
{
    struct buffer wanted = {0};
    requirement_format(&wanted, requirement);
    if (label_value(label))
        faults_add(faults, field ? field : selector,
                   "its selector wants %s, but its pod template has %s=%s", buffer_text(&wanted),
                   label->key, label_value(label));
    else
        faults_add(faults, field ? field : selector,
                   "its selector wants %s, but its pod template has no such label",
                   buffer_text(&wanted));
    buffer_free(&wanted);
}

static void check(struct verdicts *out, const struct object_set *set, const struct member *member)
{
    (void)set;
    const struct node *node = node_get(member->spec, "selector");
    const struct member *holder = member;
    if (member->object->kind == KIND_ARGO_ROLLOUT && node_get(member->spec, "workloadRef")) {
        /* The template is the Deployment's, and so is the selector if the Rollout has none. */
        holder = member->maker->partner;
        if (!holder || !node_is_set(node))
            return;
    }
    if (!member->selector) {
        if (!node_holds_placeholder(node) && !node_is_placeholder(member->spec))
            report_unusable(out, member, node);
        return;
    }
    if (node_is_placeholder(spec_field(holder, "template.metadata.labels")))
        return;
    struct faults faults = {.separator = "; "};
    const struct node *selector = spec_field(member, "selector");
    struct node_index fields = node_index_of(out->arena, field_or_parent(selector, "matchLabels"));
    struct pod_labels labels = {.written = node_index_of(out->arena, holder->maker->pod.labels)};
    for (size_t i = 0; i < member->selector->requirements.count; i++) {
        const struct requirement *wanted = &member->selector->requirements.items[i];
        if (pod_labels_meet(&labels, wanted) == MATCH_NONE)
            add_unmet(&faults, selector, node_index_get(&fields, wanted->key),
                      node_index_get(&labels.written, wanted->key), wanted);
    }
    struct finding *finding = faults_report(&faults, out, member->object, "will be refused: ", "");
    if (finding)
        finding->is_refusal = true;
}

const struct rule rule_selector_mismatch = {
    .id = "selector-mismatch",
    .group = GROUP_MANIFEST,
    .severity = SEVERITY_ERROR,
    .summary = "The selector does not select the workload's own pods",
    .why = "A controller finds its pods by its selector. The API server refuses a workload whose "
           "selector is missing, empty or malformed, or does not match the labels of its pod "
           "template.",
    .fix = "Put the same labels under spec.selector.matchLabels and spec.template.metadata.labels.",
    // clang-format off
    .bad =
        EXAMPLE_DEPLOYMENT
        "  template:\n"
        "    metadata: {labels: {app: website}}\n"
        "    spec:\n"
        EXAMPLE_CONTAINER,
    .good =
        EXAMPLE_DEPLOYMENT EXAMPLE_PODS,
    // clang-format on
    .on = WORKLOAD_KINDS,
    .check_object = check,
};
