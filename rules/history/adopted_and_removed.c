#include "base/bisect.h"
#include "history/actor.h"
#include "support/history_finding.h"
#include "support/needs.h"

static const struct state *find_adoption(const struct life *life)
{
    for (size_t i = 1; i < life->states.count; i++) {
        const struct state *state = &life->states.items[i];
        if (state->owner && state_is_bare(state - 1))
            return state;
    }
    return NULL;
}

/* With the Deployment's own template it simply becomes the current revision. */
static bool becomes_current(const struct state *adoption)
{
    const struct state *owner = life_state_at(adoption->owner, adoption->at + INFERENCE_SLACK);
    return !templates_differ(owner, adoption);
}

static void judge_adopted_set(struct verdicts *out, const struct life *replica_set)
{
    const struct state *adoption = find_adoption(replica_set), *cut = NULL;
    if (!adoption || adoption[-1].replicas <= 0 || becomes_current(adoption))
        return;
    amount had = adoption[-1].replicas;
    for (const struct state *state = adoption; state <= life_last_state(replica_set); state++)
        if (state->owner == adoption->owner && amount_known(state->replicas) &&
            state->replicas < (cut ? cut->replicas : had) && !write_is_by_client(state->write))
            cut = state;
    if (!cut)
        return;

    struct finding *finding =
        life_finding(out, replica_set, "had no owner; %s %s adopted it and scaled it from %d to %d",
                     kind_name(adoption->owner->kind), adoption->owner->name, adoption[-1].replicas,
                     cut->replicas);
    finding_cover(finding, stretch_ended(adoption->at, cut->at));
    finding->detail = "its labels match that selector, so it counted as an old revision";
    finding_cite_record(out, finding, adoption->proof, "the adoption");
    finding_cite_record(out, finding, cut->proof, "the scale-down");

    const struct state *newcomer = adoption->owner->states.items;
    if (replica_set->states.items[0].at > newcomer->at)
        newcomer = replica_set->states.items;
    if (newcomer->write && newcomer->write->verb == VERB_CREATE &&
        adoption->at - newcomer->at < ADOPTION_TIME)
        finding_blame(out, finding, newcomer->write, "the request that brought the two together");
}

/* A deletion that no scale-down accounts for. */
static const struct state *find_surplus_deletion(const struct life *replica_set,
                                                 const struct life *pod)
{
    moment at = pod_deleted_at(pod);
    const struct state *state = moment_known(at) ? life_state_at(pod, at) : NULL;
    if (!state || actor_role(state_actor(state)) != ROLE_POD_CONTROLLER)
        return NULL;
    const struct state *resize = chain_resize(replica_set, at, DIRECTION_DOWN);
    return resize && resize->at >= at - SURPLUS_TIME ? NULL : state;
}

static void report_surplus(struct verdicts *out, const struct life *replica_set,
                           const struct life *adopted, const struct life *victim,
                           const struct state *deletion)
{
    const struct state *adoption = find_adoption(adopted);
    struct finding *finding =
        life_finding(out, replica_set, "adopted the bare pod %s, and then deleted %s as surplus",
                     adopted->name, victim == adopted ? "it" : text_or(victim->name, "another"));
    finding_cover(finding, stretch_ended(adoption->at, deletion->at));
    finding->detail = "the pod's labels match the ReplicaSet's selector";
    finding_cite_record(out, finding, adoption->proof, "the adoption");
    finding_cite_record(out, finding, deletion->proof, "the deletion");
    finding_blame(out, finding, chain_client_write(adopted, adoption->at, SURPLUS_TIME),
                  "the request that made the pod match");
}

struct adoptee {
    moment at;
    const struct life *pod;
};

static int compare_adoptees(const void *left, const void *right)
{
    const struct adoptee *a = left, *b = right;
    return a->at != b->at ? COMPARE(a->at, b->at) : text_compare(a->pod->name, b->pod->name);
}

static const struct adoptee *last_adoptee_by(const struct adoptee *sorted, size_t count, moment at)
{
    size_t leading;
    BISECT(leading, count, sorted[leading].at <= at);
    return leading ? &sorted[leading - 1] : NULL;
}

static void judge_adopted_pods(struct verdicts *out, const struct life *replica_set)
{
    LIST(struct adoptee) adoptees = {0};
    for (size_t i = 0; i < replica_set->owned.count; i++) {
        const struct life *pod = replica_set->owned.items[i];
        const struct state *adoption = find_adoption(pod);
        if (adoption && adoption->owner == replica_set)
            LIST_PUSH(out->arena, adoptees, (struct adoptee){adoption->at, pod});
    }
    LIST_SORT(adoptees, compare_adoptees);
    for (size_t i = 0; adoptees.count && i < replica_set->owned.count; i++) {
        const struct life *victim = replica_set->owned.items[i];
        const struct state *deletion = find_surplus_deletion(replica_set, victim);
        const struct adoptee *adoptee =
            deletion ? last_adoptee_by(adoptees.items, adoptees.count, deletion->at) : NULL;
        if (adoptee && deletion->at - adoptee->at <= SURPLUS_TIME) {
            report_surplus(out, replica_set, adoptee->pod, victim, deletion);
            return;
        }
    }
}

static void check(struct verdicts *out, const struct history *history)
{
    for (size_t i = 0; i < history->lives.count; i++) {
        const struct life *life = history->lives.items[i];
        if (life->kind == KIND_REPLICA_SET) {
            judge_adopted_set(out, life);
            judge_adopted_pods(out, life);
        }
    }
    evidence_require_of_all(out, history, NEED_SIZES);
}

const struct rule rule_adopted_and_removed = {
    .id = "adopted-and-removed",
    .group = GROUP_HISTORY,
    .severity = SEVERITY_WARNING,
    .summary = "A ReplicaSet or pod with no owner was adopted by a matching selector, and pods "
               "were removed for it",
    .why = "Controllers take whatever matches their selector and has no owner. A Deployment treats "
           "such a ReplicaSet as an old revision, and a ReplicaSet counts such a pod against its "
           "replicas.",
    .fix = "Give each workload labels that no other selector matches.",
    .on = WORKLOADS_WITH_SETS,
    .needs = ROLLOUT_KINDS,
    .check_namespace = check,
};
