#include "kube/reasons.h"
#include "kube/termination.h"
#include "support/history_finding.h"
#include "support/needs.h"

struct killing {
    moment asked_at, at;
    amount grace;
    const struct state *state;
    symbol container;
};

/* Only the first marking tells: the kubelet's final delete rewrites the grace to 0. */
static amount grace_of(const struct life *pod, const struct state *marked)
{
    if (marked->facts->grace_seconds > 0)
        return marked->facts->grace_seconds;
    if (marked->write && amount_known(marked->write->details->grace_seconds))
        return marked->write->details->grace_seconds;
    const struct state *state = life_last_with_spec(pod);
    return state ? pod_grace_seconds(state->spec->root) : AMOUNT_UNKNOWN;
}

static bool find_kill_in(const struct life *pod, const struct state *state, struct killing *killing)
{
    const struct pod_status *status = state_pod_status(pod, state);
    const struct container_status *container;
    for (size_t i = 0; (container = pod_container_at(status, i)); i++) {
        const struct termination *end = container->terminated;
        if (end && end->exit_code == EXIT_KILLED && !text_equal(end->reason, REASON_OOM_KILLED) &&
            end->finished >= moment_whole_second(killing->asked_at) + killing->grace * SECOND) {
            killing->at = end->finished;
            killing->state = state;
            killing->container = container->name;
            return true;
        }
    }
    return false;
}

static bool find_kill(const struct life *pod, struct killing *killing)
{
    killing->asked_at = pod_deleted_at(pod);
    if (!moment_known(killing->asked_at))
        return false;
    const struct state *marked = life_last_state(pod);
    while (marked > pod->states.items && marked[-1].is_deleting)
        marked--;
    killing->grace = grace_of(pod, marked);
    /* `kubectl delete --now` asks for 1 s, and so for the kill. */
    if (killing->grace <= 1 || killing->grace > INT32_MAX)
        return false;
    for (const struct state *state = marked; state <= life_last_state(pod); state++)
        if (find_kill_in(pod, state, killing))
            return true;
    return false;
}

static void judge(struct verdicts *out, const struct workload *workload,
                  const struct pod_group *group)
{
    LIST(struct killing) kills = {0};
    struct interval when = {MOMENT_NEVER, MOMENT_UNKNOWN};
    for (size_t i = 0; i < group->pods.count; i++) {
        struct killing killing;
        if (find_kill(group->pods.items[i], &killing) &&
            killing.asked_at < workload->deleting_since) {
            LIST_PUSH(out->arena, kills, killing);
            when =
                (struct interval){LESSER(when.from, killing.at), GREATER(when.until, killing.at)};
        }
    }
    if (!kills.count)
        return;

    const struct killing *first = kills.items;
    struct finding *finding = life_finding(
        out, workload->life, "had %zu pod%s of %s killed at the end of a grace period of %s",
        kills.count, text_plural((int64_t)kills.count),
        group_title(out->arena, group, first->asked_at),
        duration_format(first->grace * SECOND).text);
    finding_cover(finding, stretch_ended(when.from, when.until));
    const struct state *owner =
        group->holder ? life_state_at(group->holder, first->asked_at) : NULL;
    finding_identify_by_known_revision(finding, owner ? owner->revision : 0);
    finding->detail = arena_format(out->arena, "container %s did not stop when asked (exit %d)",
                                   text_or(first->container, UNNAMED), EXIT_KILLED);
    for (size_t i = 0; i < kills.count && i < CITED_PODS; i++)
        finding_cite_record(out, finding, kills.items[i].state->proof, "killed");
}

static void check(struct verdicts *out, const struct workload *workload)
{
    for (size_t i = 0; i < workload->groups.count; i++)
        judge(out, workload, workload->groups.items[i]);
    evidence_require(out, workload, NEED_PODS);
}

const struct rule rule_killed_at_grace = {
    .id = "killed-at-grace",
    .group = GROUP_HISTORY,
    .severity = SEVERITY_WARNING,
    .summary = "Pods used their whole grace period and were killed",
    .why = "A container that ignores SIGTERM, or outlasts its grace, loses the work in hand at "
           "every rollout, and slows the rollout down. A shell as process 1 is the usual reason.",
    .fix = "Handle SIGTERM (start the program with `exec`), or raise terminationGracePeriodSeconds "
           "to what shutdown needs.",
    .on = ANY_WORKLOAD,
    .needs = POD_HISTORY_KINDS,
    .check_workload = check,
};
