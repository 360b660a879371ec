#include "needs.h"

#include "history_finding.h"

static const char *const remedies[] = {
    [NEED_REQUESTS] = "an audit log of that time, at any level",
    [NEED_SPECS] = "an audit log with the bodies of writes to Deployments",
    [NEED_SIZES] = "an audit log with the bodies of writes to Deployments and ReplicaSets",
    [NEED_PODS] = "an audit log with the bodies of writes to Deployments, ReplicaSets and pods",
    [NEED_LAST_SETS] = "a dump of the Deployment and its ReplicaSets",
    [NEED_LAST_PODS] = "a dump of the Deployment's ReplicaSets and pods",
};

/* For a log of the right level that starts late, has gaps, or leaves a resource out. */
#define WHOLE_LOG                                                                                  \
    "an audit log with every write to it, its ReplicaSets and its pods since they were created"

static bool has_log(const struct history *history)
{
    return history->coverage && moment_known(history->coverage->log.from);
}

bool log_has_bodies(const struct history *history, enum channel channel)
{
    enum audit_level level;
    return has_log(history) &&
           (!coverage_level(history->coverage, channel, &level) || level != LEVEL_METADATA);
}

/* The part of the log in which the Deployment had bounds to keep; empty if there is none. */
static struct interval logged_life(const struct workload *workload)
{
    struct interval log = workload->history->coverage->log;
    moment born = workload->life->created;
    return (struct interval){GREATER(log.from, born), LESSER(log.until, workload->deleting_since)};
}

static bool is_logged(const struct workload *workload)
{
    if (!has_log(workload->history))
        return false;
    struct interval life = logged_life(workload);
    return life.from <= life.until &&
           coverage_is_logged(workload->history->coverage, life.from, life.until);
}

static bool is_counted(const struct sample *sample, enum evidence_need need)
{
    const struct counts *counts = &sample->counts;
    if (need == NEED_SPECS)
        return amount_known(counts->desired);
    if (!amount_known(counts->ceiling) || !amount_known(counts->requested))
        return false;
    return need == NEED_SIZES || (amount_known(counts->ready) && !sample->is_inferred);
}

/* A request-level log names a new pod only a moment after its creation; such blinks hide nothing.
 */
static bool is_counted_throughout(const struct workload *workload, enum evidence_need need)
{
    struct interval life = logged_life(workload);
    for (size_t i = 0; i < workload->samples.count; i++) {
        const struct sample *sample = &workload->samples.items[i];
        moment next = i + 1 < workload->samples.count ? sample[1].at : life.until;
        moment from = GREATER(sample->at, life.from), until = LESSER(next, life.until);
        if (moment_known(from) && until > from + SECOND && !is_counted(sample, need))
            return false;
    }
    return workload->samples.count > 0;
}

static bool has_bodies_for(const struct history *history, enum evidence_need need)
{
    return log_has_bodies(history, CHANNEL_DEPLOYMENTS) &&
           (need < NEED_SIZES || log_has_bodies(history, CHANNEL_REPLICA_SETS)) &&
           (need < NEED_PODS || log_has_bodies(history, CHANNEL_POD_STATUS));
}

static bool sees_versions(const struct workload *workload, enum evidence_need need)
{
    return has_bodies_for(workload->history, need) && is_logged(workload) &&
           !workload->has_lost_records && is_counted_throughout(workload, need);
}

static bool any_has_spec(life_list lives)
{
    for (size_t i = lives.count; i-- > 0;)
        if (life_last_with_spec(lives.items[i]))
            return true;
    return false;
}

static bool sees_last_pods(const struct workload *workload)
{
    bool wants_none = life_last_state(workload->life)->replicas == 0;
    return any_has_spec(workload->replica_sets) && (wants_none || any_has_spec(workload->pods));
}

static bool sees(const struct workload *workload, enum evidence_need need)
{
    switch (need) {
    case NEED_REQUESTS:
        return is_logged(workload);
    case NEED_LAST_SETS:
        return life_last_with_spec(workload->life) && any_has_spec(workload->replica_sets);
    case NEED_LAST_PODS:
        return sees_last_pods(workload);
    default:
        return sees_versions(workload, need);
    }
}

const char *evidence_remedy(enum evidence_need need)
{
    return remedies[need];
}

void evidence_lack(struct verdicts *out, const struct life *life, const char *needs)
{
    const struct finding *last = out->findings.count ? LIST_LAST(out->findings) : NULL;
    bool is_reported = last && last->rule == out->rule && last->subject.name == life->name &&
                       last->subject.uid == life->uid;
    if (!is_reported)
        verdict_unknown(out, subject_of_life(life), needs);
}

void evidence_require(struct verdicts *out, const struct workload *workload,
                      enum evidence_need need)
{
    if (sees(workload, need))
        return;
    bool lacks_only_records = need <= NEED_PODS && has_bodies_for(workload->history, need);
    evidence_lack(out, workload->life, lacks_only_records ? WHOLE_LOG : remedies[need]);
}

void evidence_require_of_all(struct verdicts *out, const struct history *history,
                             enum evidence_need need)
{
    for (size_t i = 0; i < history->workloads.count; i++)
        evidence_require(out, history->workloads.items[i], need);
}
