/* Questions to a finished timeline. */
#include "base/bisect.h"
#include "history/builder.h"

const struct counts counts_unknown = {AMOUNT_UNKNOWN, AMOUNT_UNKNOWN, AMOUNT_UNKNOWN,
                                      AMOUNT_UNKNOWN, AMOUNT_UNKNOWN, AMOUNT_UNKNOWN,
                                      AMOUNT_UNKNOWN, AMOUNT_UNKNOWN};

const struct counts *step_counts_before(const struct workload *workload, const struct step *step)
{
    return step > workload->steps.items ? step[-1].counts : &counts_unknown;
}

const struct sample *workload_sample_at(const struct workload *workload, moment at)
{
    size_t leading;
    BISECT(leading, workload->samples.count, workload->samples.items[leading].at <= at);
    return leading ? &workload->samples.items[leading - 1] : NULL;
}

const struct rollout *workload_rollout_at(const struct workload *workload, moment at)
{
    const struct rollout *rollouts = workload->rollouts.items;
    size_t leading;
    BISECT(leading, workload->rollouts.count, rollouts[leading].begun_by <= at);
    return leading ? &rollouts[leading - 1] : NULL;
}

const struct rollout *workload_rollout(const struct workload *workload, int32_t revision)
{
    struct rollout *const *numbered = workload->numbered.items;
    size_t leading;
    BISECT(leading, workload->numbered.count, numbered[leading]->revision <= revision);
    return leading && numbered[leading - 1]->revision == revision ? numbered[leading - 1] : NULL;
}

bool rollout_is_under_way(const struct rollout *rollout, moment at)
{
    if (!rollout || at < rollout->begun_by)
        return false;
    if (moment_known(rollout->ended_at))
        return at < rollout->ended_at;
    return rollout->outcome == OUTCOME_IN_PROGRESS || rollout->outcome == OUTCOME_STALLED;
}

const struct workload *history_workload_of(const struct life *life)
{
    return life ? tracked_of(life)->workload : NULL;
}

const struct pod_group *pod_group_of(const struct life *life)
{
    return tracked_of(life)->group;
}

enum holder_lack rollout_lack(const struct rollout *rollout)
{
    const struct life *holder = rollout_holder(rollout);
    if (!holder || !holder->records.count)
        return LACK_MISSING;
    const struct state *state = life_last_with_spec(holder);
    if (state && state->spec->template)
        return rollout->revision || holder->kind == KIND_REPLICA_SET ? LACK_NOTHING : LACK_DAMAGED;
    return state_knows(life_last_state(holder), FACT_SPEC) ? LACK_DAMAGED : LACK_BODY;
}

const struct teardown *life_teardown(const struct life *life)
{
    const struct history *history = life->history;
    size_t past;
    BISECT(past, history->teardowns.count,
           history->teardowns.items[past].until <= life->states.items[0].at);
    return past < history->teardowns.count ? &history->teardowns.items[past] : NULL;
}

moment life_namespace_deleted_at(const struct life *life)
{
    const struct teardown *teardown = life_teardown(life);
    return teardown ? teardown->at : MOMENT_NEVER;
}

const struct life *history_find(const struct history *history, enum kind kind, const char *name)
{
    if (!history)
        return NULL;
    struct life *const *lives = history->lives.items;
    size_t leading;
    BISECT(leading, history->lives.count,
           lives[leading]->kind != kind ? lives[leading]->kind < kind
                                        : text_compare(lives[leading]->name, name) <= 0);
    const struct life *found = leading ? lives[leading - 1] : NULL;
    return found && found->kind == kind && text_equal(found->name, name) ? found : NULL;
}

const char *trigger_name(enum trigger trigger)
{
    static const char *const names[] = {NULL, "create", "template", "restart", "rollback"};
    return names[trigger];
}

const char *outcome_name(enum outcome outcome)
{
    static const char *const names[] = {NULL,         "complete",    "stalled",
                                        "superseded", "in-progress", "aborted"};
    return names[outcome];
}

const char *holder_lack_name(enum holder_lack lack)
{
    static const char *const names[] = {NULL, "missing", "no-body", "damaged"};
    return names[lack];
}

const char *hold_reason_name(enum hold_reason reason)
{
    static const char *const names[] = {NULL,    "partition", "on-delete",
                                        "pause", "promotion", "inconclusive"};
    return names[reason];
}

const char *milestone_kind_name(enum milestone_kind kind)
{
    static const char *const names[] = {"step", "pause", "resume", "promotion", "abort", "retry"};
    return names[kind];
}
