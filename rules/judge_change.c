/* Runs the change rules, and the rules on violations over what an apply would merge. */
#include "kube/effects.h"
#include "rules/object_finding.h"
#include "rules/rule.h"

static void check_changes(struct verdicts *out, const struct transition *transition)
{
    const struct object *object = transition->proposed->object;
    for (size_t i = 0; i < rule_count(); i++) {
        out->rule = rule_at(i);
        if (!out->rule->check_change || !(out->rule->on & KIND_BIT(object->kind)))
            continue;
        size_t before = verdicts_count(out);
        if (transition->needs)
            verdict_unknown(out, subject_of_object(object),
                            arena_format(out->arena, "%s", transition->needs));
        else
            out->rule->check_change(out, transition);
        if (verdicts_count(out) == before)
            doubt_silence(out, object);
    }
}

/* The manifest alone is sound, so the rule's own advice would mislead. */
static void blame_merge(struct verdicts *out, const struct transition *transition,
                        struct finding *finding)
{
    const struct object *running = transition->running->object;
    finding->detail = transition->applied.is_server_side
                          ? "a server-side apply merges the manifest into the running object, and "
                            "keeps the fields that it does not own"
                          : "the apply merges the manifest into the running object, and keeps the "
                            "fields that the last manifest did not have";
    finding->fix = "Correct the field in the manifest. If only the running object has it, make "
                   "this change there first, with kubectl patch or kubectl edit.";
    finding_cite(out, finding, running->source, "what runs");
}

static void check_merge(struct verdicts *out, const struct transition *transition)
{
    violation_list violations = effect_on_validity(transition);
    struct object manifest = *transition->proposed->object;
    manifest.origin = ORIGIN_MANIFEST;
    for (size_t i = 0; i < violations.count; i++) {
        violations.items[i].field = field_or_parent(manifest.root, violations.items[i].path);
        violations.items[i].is_of_value = false;
    }
    for (size_t i = 0; violations.count && i < rule_count(); i++) {
        out->rule = rule_at(i);
        if (!out->rule->check_violations || !(out->rule->on & KIND_BIT(manifest.kind)))
            continue;
        size_t before = out->findings.count;
        out->rule->check_violations(out, &manifest, &violations);
        if (out->findings.count == before)
            continue;
        if (transition->applied.basis != BASIS_NONE) {
            blame_merge(out, transition, LIST_LAST(out->findings));
        } else {
            out->findings.count = before;
            verdict_unknown(out, subject_of_object(&manifest), NEEDS_PREVIOUS_MANIFEST);
        }
    }
}

static void judge(void *context, const struct transition *transition)
{
    struct verdicts *out = context;
    size_t findings = out->findings.count, unknowns = out->unknowns.count;
    check_changes(out, transition);
    if (transition->running)
        check_merge(out, transition);

    /* A manifest names no cluster, but what it would do there is a fact about that cluster. */
    for (; findings < out->findings.count; findings++)
        out->findings.items[findings]->subject.cluster = transition->cluster;
    for (; unknowns < out->unknowns.count; unknowns++) {
        struct subject subject = *out->unknowns.items[unknowns].subject;
        subject.cluster = transition->cluster;
        out->unknowns.items[unknowns].subject = arena_copy(out->arena, &subject, sizeof subject);
    }
}

void rules_judge_change(const object_list *running, const object_list *proposed,
                        struct verdicts *out)
{
    transitions_visit(running, proposed, judge, out);
}
