/* Counts each workload's rollouts, stalls and rollbacks across the snapshots. */
#include "batch/trend.h"

struct account {
    struct activity activity;
    struct activity unnumbered;       /* the rollouts whose revision or workload's UID is unknown */
    const struct seen_workload *last; /* most nights bring the same again */
};

/* What all the snapshots together say of one rollout. */
struct merged {
    struct seen_rollout rollout;
    struct activity *activity;
    moment first_seen;
};

struct ledger {
    struct arena *arena, scratch;
    struct table accounts; /* by cluster, namespace, kind and name */
    struct table rollouts; /* by account, UID and revision */
    activity_list activities;
};

static void merge_rollout(struct ledger *ledger, struct account *account,
                          const struct snapshot *snapshot, const struct seen_rollout *seen)
{
    uint64_t key[] = {(uintptr_t)account, (uintptr_t)account->last->uid,
                      (uint64_t)(seen->revision ? seen->revision : seen->started_at)};
    void **slot = table_slot(&ledger->scratch, &ledger->rollouts, TABLE_KEY(key));
    if (!*slot) {
        bool is_numbered = seen->revision && account->last->uid;
        struct merged first = {*seen, is_numbered ? &account->activity : &account->unnumbered,
                               snapshot->taken_at};
        *slot = arena_copy(&ledger->scratch, &first, sizeof first);
    }
    struct seen_rollout *rollout = &((struct merged *)*slot)->rollout;
    rollout->has_stalled |= seen->has_stalled;
    rollout->is_rollback |= seen->is_rollback;
    if (!moment_known(rollout->started_at))
        rollout->started_at = seen->started_at;
    if (!moment_known(rollout->ended_at))
        rollout->ended_at = seen->ended_at;
}

static void add_workload(struct ledger *ledger, const struct snapshot *snapshot,
                         const struct seen_workload *workload)
{
    const char *key[] = {snapshot->cluster, workload->namespace, workload->kind, workload->name};
    void **slot = table_slot(&ledger->scratch, &ledger->accounts, TABLE_KEY(key));
    if (!*slot) {
        struct account first = {.activity = {.kind = workload->kind,
                                             .cluster = snapshot->cluster,
                                             .namespace = workload->namespace,
                                             .name = workload->name,
                                             .last_started = MOMENT_UNKNOWN},
                                .unnumbered = {.last_started = MOMENT_UNKNOWN}};
        *slot = arena_copy(ledger->arena, &first, sizeof first);
        LIST_PUSH(ledger->arena, ledger->activities, &((struct account *)*slot)->activity);
    }
    struct account *account = *slot;
    if (account->last == workload)
        return;
    account->last = workload;
    for (size_t i = 0; i < workload->rollout_count; i++)
        merge_rollout(ledger, account, snapshot, &workload->rollouts[i]);
}

/* A rollout whose times are unknown is dated by the first snapshot that shows it. */
static void count_rollout(const struct merged *merged, struct interval window)
{
    const struct seen_rollout *rollout = &merged->rollout;
    moment from = moment_known(rollout->started_at) ? rollout->started_at : merged->first_seen;
    if (from > window.until || GREATER(from, rollout->ended_at) < window.from)
        return;
    struct activity *activity = merged->activity;
    activity->rollouts++;
    activity->stalls += rollout->has_stalled;
    activity->rollbacks += rollout->is_rollback;
    activity->last_started = GREATER(activity->last_started, rollout->started_at);
}

/* An unnumbered rollout may be one that another snapshot numbers, so the two counts do not add. */
static void settle(struct account *account)
{
    struct activity *activity = &account->activity;
    activity->rollouts = GREATER(activity->rollouts, account->unnumbered.rollouts);
    activity->stalls = GREATER(activity->stalls, account->unnumbered.stalls);
    activity->rollbacks = GREATER(activity->rollbacks, account->unnumbered.rollbacks);
    activity->last_started = GREATER(activity->last_started, account->unnumbered.last_started);
}

static int compare_activities(const void *left, const void *right)
{
    const struct activity *a = *(struct activity *const *)left;
    const struct activity *b = *(struct activity *const *)right;
    int order = COMPARE(b->stalls + b->rollbacks, a->stalls + a->rollbacks);
    order = order ? order : COMPARE(b->rollouts, a->rollouts);
    order = order ? order : text_compare(a->cluster, b->cluster);
    order = order ? order : text_compare(a->namespace, b->namespace);
    order = order ? order : text_compare(a->name, b->name);
    return order ? order : strcmp(a->kind, b->kind);
}

activity_list trend_activities(struct arena *arena, const snapshot_list *snapshots,
                               const struct filter *filter)
{
    struct ledger ledger = {.arena = arena};
    for (size_t i = 0; i < snapshots->count; i++)
        for (size_t d = 0; d < snapshots->items[i]->workloads.count; d++)
            add_workload(&ledger, snapshots->items[i], snapshots->items[i]->workloads.items[d]);
    for (size_t i = 0; i < ledger.rollouts.entries.count; i++)
        count_rollout(ledger.rollouts.entries.items[i].value, filter->window);
    for (size_t i = 0; i < ledger.accounts.entries.count; i++)
        settle(ledger.accounts.entries.items[i].value);
    arena_free(&ledger.scratch);
    LIST_SORT(ledger.activities, compare_activities);
    return ledger.activities;
}
