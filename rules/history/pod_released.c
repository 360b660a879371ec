#include "history/actor.h"
#include "kube/selector.h"
#include "support/history_finding.h"
#include "support/needs.h"

static bool is_stray(const struct state *state)
{
    return state_is_bare(state) && state->standing.active == TRUTH_YES && !state->is_gone;
}

/* Where no earlier version shows the owner, the prefix of the generated name does. */
static const struct life *former_owner(struct arena *arena, const struct life *pod,
                                       const struct state *stray)
{
    const struct state *before = life_state_before(pod, stray);
    if (before && before->owner)
        return before->owner;
    const char *prefix = stray->facts->generate_name;
    if (!text_ends_with(prefix, "-") || (stray->write && stray->write->verb == VERB_CREATE))
        return NULL;
    const char *name = arena_text(arena, prefix, strlen(prefix) - 1);
    const struct life *owner = history_find(pod->history, KIND_REPLICA_SET, name);
    for (size_t i = 0; !owner && i < workload_kind_count(); i++) {
        const struct workload_kind *kind = workload_kind_at(i);
        if (kind_owned_by(kind->kind) == KIND_POD && node_get(stray->labels, kind->hash_label))
            owner = history_find(pod->history, kind->kind, name);
    }
    return owner;
}

/* Pods also lose their owner when it is deleted with --cascade=orphan; their labels then match. */
static bool has_left_selector(struct arena *arena, const struct life *owner, const struct life *pod,
                              const struct state *stray)
{
    const struct state *state = life_last_with_spec(owner);
    struct selector selector;
    if (state && selector_read(arena, node_get(state->spec->root, "selector"), &selector) &&
        state_knows(stray, FACT_LABELS))
        return !selector_matches(&selector, stray->labels);
    return actor_role(state_actor(stray)) == ROLE_POD_CONTROLLER && chain_relabelling(pod, stray);
}

static void judge(struct verdicts *out, const struct life *pod, const struct state *stray)
{
    const struct life *owner = former_owner(out->arena, pod, stray);
    if (!owner || !has_left_selector(out->arena, owner, pod, stray))
        return;
    moment cut = life_namespace_deleted_at(pod);
    for (const struct state *state = stray; state <= life_last_state(pod); state++)
        if (state->owner || state->is_gone || state->standing.active == TRUTH_NO)
            cut = LESSER(cut, state->at);
    struct stretch stretch = stretch_from(pod->history, stray->at, cut);
    if (stretch.has_ended && stretch_length(stretch) < LASTING_RELEASE)
        return;

    struct finding *finding =
        life_finding(out, pod, "was relabelled out of %s %s, and %s on with no owner%s",
                     kind_name(owner->kind), owner->name, stretch.is_ongoing ? "runs" : "ran",
                     stretch.is_ongoing ? "" : stretch_text(out->arena, stretch));
    finding_cover_from(finding, stretch, stray);
    finding_identify_by_revision(finding, 0);
    finding_cite_record(out, finding, stray->proof, "the pod has no owner");
    finding_blame(out, finding, chain_relabelling(pod, stray), "the change of labels");
    const struct workload *workload = history_workload_of(owner);
    if (workload)
        subject_join_workload(&finding->subject, workload->life->kind, workload->life->name);
}

static void check(struct verdicts *out, const struct history *history)
{
    for (size_t i = 0; i < history->lives.count; i++) {
        const struct life *pod = history->lives.items[i];
        for (size_t s = 0; pod->kind == KIND_POD && s < pod->states.count; s++) {
            if (is_stray(&pod->states.items[s])) {
                judge(out, pod, &pod->states.items[s]);
                break;
            }
        }
    }
    evidence_require_of_all(out, history, NEED_LAST_PODS);
}

const struct rule rule_pod_released = {
    .id = "pod-released",
    .group = GROUP_HISTORY,
    .severity = SEVERITY_WARNING,
    .summary = "A change of labels took a pod from its controller, and it ran on with no owner",
    .why = "No rollout will ever replace that pod, and nothing deletes it. If a Service still "
           "selects it, it serves the old version for good.",
    .fix = "Delete the pod once it has been examined.",
    .thresholds = THRESHOLDS({"The pod runs on for", LASTING_RELEASE, false}),
    .on = ANY_WORKLOAD,
    .needs = KIND_BIT(KIND_REPLICA_SET) | KIND_BIT(KIND_POD),
    .is_standing = true,
    .check_namespace = check,
};
