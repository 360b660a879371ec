#include "kube/immutable.h"
#include "manifest/common/faults.h"
#include "rules/examples.h"
#include "rules/rule.h"

static const char *fix_for(enum kind kind)
{
    switch (kind) {
    case KIND_STATEFUL_SET:
        return "Keep the field, or delete the StatefulSet with --cascade=orphan and apply it "
               "again: its pods and claims stay as they are.";
    case KIND_JOB:
        return "Give the Job a new name, or delete the old one first.";
    case KIND_SERVICE:
        return "Keep the field, or add a Service of another name and move the clients to it.";
    case KIND_CLAIM:
        return "Keep the field, or add a claim of another name and copy the data to it.";
    default:
        return "Give it a new name, and change the workloads that read it to that name.";
    }
}

static void check(struct verdicts *out, const struct transition *transition)
{
    const struct object *object = transition->proposed->object;
    fixed_change_list changes = fixed_changes(transition);
    struct faults faults = {.fix = fix_for(object->kind)};
    const char *needs = NULL, *first = NULL;
    for (size_t i = 0; i < changes.count; i++) {
        const struct fixed_change *change = &changes.items[i];
        needs = text_or(needs, change->needs);
        if (change->needs)
            continue;
        first = text_or(first, change->path);
        faults_add(&faults, field_or_parent(object->root, change->path), "%s", change->path);
        faults_name(&faults, NULL, arena_format(out->arena, "%s", change->path));
    }
    struct finding *finding =
        faults_report(&faults, out, object, "will be refused: ", " cannot change once it exists");
    if (finding) {
        const struct object *running = transition->running->object;
        finding->is_refusal = true;
        finding_cite(out, finding, source_of_field(running, field_or_parent(running->root, first)),
                     "what it is now");
    } else if (needs) {
        verdict_unknown(out, subject_of_object(object), needs);
    }
}

const struct rule rule_immutable_field_changed = {
    .id = "immutable-field-changed",
    .group = GROUP_CHANGE,
    .severity = SEVERITY_ERROR,
    .summary = "A field that cannot change would change",
    .why = "The API server refuses to change a StatefulSet's claim templates, a Job's template, a "
           "Service's address, most of a claim, or the data of an immutable ConfigMap or Secret. "
           "The same manifest is accepted by an empty cluster, so a test deployment does not show "
           "it.",
    .fix = "Keep the field as it is, or create the object under another name.",
    // clang-format off
    .running =
        EXAMPLE_SERVICE("web", "8080"),
    .bad =
        EXAMPLE_SERVICE("web", "8080")
        "  clusterIP: None\n",
    .good =
        EXAMPLE_SERVICE("web", "8080")
        "  type: NodePort\n",
    // clang-format on
    .on = KINDS_WITH_FIXED_FIELDS,
    .check_change = check,
};
