#include "needs.h"

#include "history/actor.h"
#include "history_finding.h"

#include <pthread.h>
#include <stdio.h>

enum { REMEDY_SIZE = 128 };

static bool has_sets(const struct workload *workload)
{
    return workload->kind->revision_kind == KIND_REPLICA_SET;
}

/* By kind and need. A large dump would else hold the same few texts a hundred thousand times. */
static char remedies[KIND_COUNT][NEED_LAST_PODS + 1][REMEDY_SIZE];

static void word_remedies_for(const struct workload_kind *of, char texts[][REMEDY_SIZE])
{
    static const char bodies[] = "an audit log with the bodies of writes to";
    const char *kind = kind_name(of->kind);
    bool has_sets = of->revision_kind == KIND_REPLICA_SET;
    snprintf(texts[NEED_REQUESTS], REMEDY_SIZE, "an audit log of that time, at any level");
    snprintf(texts[NEED_SPECS], REMEDY_SIZE, "%s %ss", bodies, kind);
    snprintf(texts[NEED_SIZES], REMEDY_SIZE, "%s %ss and ReplicaSets", bodies, kind);
    snprintf(texts[NEED_PODS], REMEDY_SIZE, "%s %ss%s and pods", bodies, kind,
             has_sets ? ", ReplicaSets" : "");
    snprintf(texts[NEED_LAST_SETS], REMEDY_SIZE, "a dump of the %s and its %ss", kind,
             kind_name(of->revision_kind));
    snprintf(texts[NEED_LAST_PODS], REMEDY_SIZE, "a dump of the %s's %spods", kind,
             has_sets ? "ReplicaSets and " : "");
}

static void word_remedies(void)
{
    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
        if (kind_is_workload(kind))
            word_remedies_for(workload_kind_of(kind), remedies[kind]);
}

const char *evidence_remedy(const struct workload *workload, enum evidence_need need)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, word_remedies);
    return remedies[workload->life->kind][need];
}

/* For a log of the right level that starts late, has gaps, or leaves a resource out. */
static const char *whole_log(const struct workload *workload)
{
    return has_sets(workload)
               ? "an audit log with every write to it, its ReplicaSets and its pods since they "
                 "were created"
               : "an audit log with every write to it and its pods since they were created";
}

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

/* The part of the log in which the workload had bounds to keep; empty if there is none. */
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

static bool is_counted(const struct workload *workload, const struct sample *sample,
                       enum evidence_need need)
{
    const struct counts *counts = &sample->counts;
    if (need == NEED_SPECS)
        return amount_known(counts->desired);
    if (!amount_known(counts->floor) || (has_sets(workload) && !amount_known(counts->requested)))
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
        if (moment_known(from) && until > from + SECOND && !is_counted(workload, sample, need))
            return false;
    }
    return workload->samples.count > 0;
}

static bool has_bodies_for(const struct workload *workload, enum evidence_need need)
{
    const struct history *history = workload->history;
    return log_has_bodies(history, channel_of_kind(workload->life->kind)) &&
           (need < NEED_SIZES || !has_sets(workload) ||
            log_has_bodies(history, CHANNEL_REPLICA_SETS)) &&
           (need < NEED_PODS || log_has_bodies(history, CHANNEL_POD_STATUS));
}

static bool sees_versions(const struct workload *workload, enum evidence_need need)
{
    return has_bodies_for(workload, need) && is_logged(workload) && !workload->has_lost_records &&
           is_counted_throughout(workload, need);
}

static bool any_has_spec(life_list lives)
{
    for (size_t i = lives.count; i-- > 0;)
        if (life_last_with_spec(lives.items[i]))
            return true;
    return false;
}

static bool sees_a_revision(const struct workload *workload)
{
    for (size_t i = workload->groups.count; i-- > 0;) {
        const struct life *holder = workload->groups.items[i]->holder;
        if (holder && life_last_with_spec(holder))
            return true;
    }
    return false;
}

static bool sees_last_pods(const struct workload *workload)
{
    bool wants_none = life_last_state(workload->life)->replicas == 0;
    return (!has_sets(workload) || any_has_spec(workload->replica_sets)) &&
           (wants_none || any_has_spec(workload->pods));
}

static bool sees(const struct workload *workload, enum evidence_need need)
{
    switch (need) {
    case NEED_REQUESTS:
        return is_logged(workload);
    case NEED_LAST_SETS:
        return life_last_with_spec(workload->life) && sees_a_revision(workload);
    case NEED_LAST_PODS:
        return sees_last_pods(workload);
    default:
        return sees_versions(workload, need);
    }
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
    if (!(out->rule->on & KIND_BIT(workload->life->kind)) || sees(workload, need))
        return;
    bool lacks_only_records = need <= NEED_PODS && has_bodies_for(workload, need);
    evidence_lack(out, workload->life,
                  lacks_only_records ? whole_log(workload) : evidence_remedy(workload, need));
}

/* Whether a ready pod failed or was taken, while another ReplicaSet than its own had pods too. */
static bool is_loss_among_sets(const struct step *step)
{
    const struct state *before = step->before, *after = step->after;
    if (!before || before->standing.ready != TRUTH_YES || after->standing.ready == TRUTH_YES ||
        !before->owner || actor_role(state_actor(after)) == ROLE_POD_CONTROLLER)
        return false;
    const struct state *set = life_state_at(before->owner, step->at);
    return set && step->counts->requested > set->replicas;
}

void evidence_require_serving(struct verdicts *out, const struct workload *workload)
{
    if (!sees(workload, NEED_PODS)) {
        evidence_require(out, workload, NEED_PODS);
        return;
    }
    for (size_t i = 0; workload->life->kind == KIND_ARGO_ROLLOUT && i < workload->steps.count;
         i++) {
        const struct step *step = &workload->steps.items[i];
        const struct spec *spec = step->workload ? step->workload->spec : NULL;
        if (spec && spec->strategy.type == STRATEGY_BLUE_GREEN && is_loss_among_sets(step)) {
            evidence_lack(out, workload->life,
                          "a look at its active Service: it lost a ready pod while two revisions "
                          "ran, and its counts include the one that did not serve");
            return;
        }
    }
}

void evidence_require_of_all(struct verdicts *out, const struct history *history,
                             enum evidence_need need)
{
    for (size_t i = 0; i < history->workloads.count; i++)
        evidence_require(out, history->workloads.items[i], need);
}
