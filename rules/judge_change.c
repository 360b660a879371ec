/* Runs the change rules. */
#include "kube/transition.h"
#include "rules/rule.h"

static void judge(void *context, const struct transition *transition)
{
    struct verdicts *out = context;
    const struct object *object = transition->proposed->object;
    size_t findings = out->findings.count, unknowns = out->unknowns.count;
    for (size_t i = 0; i < rule_count(); i++) {
        out->rule = rule_at(i);
        if (out->rule->group != GROUP_CHANGE || !(out->rule->on & KIND_BIT(object->kind)))
            continue;
        if (transition->is_unplaced)
            verdict_unknown(out, subject_of_object(object), NEEDS_NAMESPACE);
        else
            out->rule->check_change(out, transition);
    }
    /* A manifest names no cluster, but what it would do there is a fact about that cluster. */
    for (; findings < out->findings.count; findings++)
        out->findings.items[findings]->subject.cluster = transition->cluster;
    for (; unknowns < out->unknowns.count; unknowns++)
        out->unknowns.items[unknowns].subject.cluster = transition->cluster;
}

void rules_judge_change(const object_list *running, const object_list *proposed,
                        struct verdicts *out)
{
    transitions_visit(running, proposed, judge, out);
}
