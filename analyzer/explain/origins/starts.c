/* Each time that a workload's containers started, and how that went. A change is innocent if pods
 * started well on it, so this is what most trails are measured against. */
#include "trail.h"

#include "base/bisect.h"

/* A revision that is rolled back to again and again is looked for no further back. */
enum { ROLLOUT_REACH = 32 };

typedef LIST(struct start) start_list;

const struct rollout *rollout_of_pod(const struct workload *workload, const struct life *pod)
{
    const struct pod_group *group = pod_group_of(pod);
    moment made = moment_known(pod->created) ? pod->created : pod->states.items[0].at;
    const struct rollout *first = workload->rollouts.items;
    const struct rollout *newest = workload_rollout_at(workload, made + INFERENCE_SLACK);
    if (!group || !workload->rollouts.count)
        return group ? NULL : newest;
    for (size_t back = 0; newest && back < ROLLOUT_REACH && back <= (size_t)(newest - first);
         back++)
        if ((newest - back)->group == group)
            return newest - back;

    /* A dump has a revision that was rolled back to only under its last number. */
    for (size_t i = workload->rollouts.count;
         i-- > 0 && workload->rollouts.count - i <= ROLLOUT_REACH;)
        if (first[i].group == group)
            return &first[i];
    return NULL;
}

moment last_pod_made(const struct workload *workload, moment at)
{
    size_t i;
    BISECT(i, workload->pods.count, workload->pods.items[i]->states.items[0].at <= at);
    moment last = MOMENT_UNKNOWN;
    for (size_t back = 1; back <= LESSER(i, ROLLOUT_REACH); back++)
        if (workload->pods.items[i - back]->created <= at)
            last = GREATER(last, workload->pods.items[i - back]->created);
    return last;
}

/* The earliest start of a container that the state shows within the interval. Timestamps are cut to
 * the second, so this gives the latest that it can have been. */
static moment start_shown(const struct life *pod, const struct state *state, struct interval during)
{
    const struct pod_status *status = state_pod_status(pod, state);
    const struct container_status *container;
    moment earliest = MOMENT_NEVER;
    for (size_t i = 0; (container = pod_container_at(status, i)); i++) {
        const struct termination *end = container->terminated, *last = container->last_terminated;
        moment times[] = {container->running_since, end ? end->started : MOMENT_UNKNOWN,
                          last ? last->started : MOMENT_UNKNOWN};
        for (size_t t = 0; t < COUNT_OF(times); t++)
            if (moment_known(times[t]) && times[t] >= during.from && times[t] < during.until)
                earliest =
                    LESSER(earliest, LESSER(times[t] + SECOND, GREATER(state->at, times[t])));
    }
    return earliest;
}

static bool shows_restart(const struct life *pod, const struct state *state)
{
    const struct container_status *container;
    for (size_t i = 0; (container = pod_container_at(state_pod_status(pod, state), i)); i++)
        if (container->restarts > 1)
            return true;
    return false;
}

/* One stretch of a pod's life between failures. */
struct run_of_pod {
    struct interval during;
    bool is_first, has_failed;
};

/* False if no container started in it. */
static bool read_run(const struct life *pod, struct run_of_pod run, struct start *start)
{
    struct interval starts = {run.is_first ? MOMENT_UNKNOWN : moment_whole_second(run.during.from),
                              run.during.until};
    const struct state *state = life_state_at(pod, run.during.from), *last = life_last_state(pod);
    bool was_ready = false, is_known = true;
    moment at = MOMENT_NEVER;
    for (state = state ? state : pod->states.items; state <= last; state++) {
        bool is_inside = state->at < run.during.until;
        if (!run.is_first || !shows_restart(pod, state))
            at = LESSER(at, start_shown(pod, state, starts));
        if (!is_inside)
            break;
        was_ready |= state->standing.ready == TRUTH_YES && state->at > run.during.from;
        is_known &= state->standing.ready != TRUTH_UNKNOWN;
    }
    if (at == MOMENT_NEVER && !run.is_first)
        at = start_shown(pod, last, starts);
    if (at == MOMENT_NEVER && run.is_first && (was_ready || run.has_failed || !is_known))
        at = pod->created;
    if (!moment_known(at))
        return false;

    *start =
        (struct start){.at = GREATER(at, pod->created), .pod = pod, .has_failed = run.has_failed};
    start->span = GREATER(run.during.until - start->at, 0);
    if (was_ready)
        start->outcome = START_READY;
    else if (is_known || (run.has_failed && start->span < EARLY_FAILURE))
        start->outcome = START_NEVER_READY;
    return true;
}

static void add_starts(struct arena *arena, const struct workload *workload, const struct life *pod,
                       start_list *starts)
{
    struct arena scratch = {0};
    explanation_list failures = pod_failures(&scratch, pod);
    const struct rollout *rollout = rollout_of_pod(workload, pod);
    moment end = LESSER(pod_deleted_at(pod), workload->history->end + 1);
    for (size_t i = 0; i <= failures.count; i++) {
        struct run_of_pod run = {
            .during = {i ? failures.items[i - 1].at : MOMENT_UNKNOWN,
                       i < failures.count ? failures.items[i].at : end},
            .is_first = i == 0,
            .has_failed = i < failures.count,
        };
        struct start start;
        if (moment_known(run.during.until) && read_run(pod, run, &start)) {
            start.rollout = rollout;
            LIST_PUSH(arena, *starts, start);
        }
    }
    arena_free(&scratch);
}

static int by_time(const void *left, const void *right)
{
    const struct start *a = left, *b = right;
    int order = COMPARE(a->at, b->at);
    order = order ? order : text_compare(a->pod->name, b->pod->name);
    order = order ? order : text_compare(a->pod->uid, b->pod->uid);
    return order ? order : COMPARE(a->span, b->span);
}

struct start_range starts_between(const struct trail *trail, moment from, moment until)
{
    const struct workload *workload = trail->workload;
    void **slot = table_slot(trail->arena, &trail->tracer->starts, TABLE_KEY(workload));
    start_list *starts = *slot;
    if (!starts) {
        *slot = starts = ARENA_NEW(trail->arena, start_list);
        for (size_t i = 0; i < workload->pods.count; i++)
            add_starts(trail->arena, workload, workload->pods.items[i], starts);
        LIST_SORT(*starts, by_time);
    }
    size_t first, end;
    BISECT(first, starts->count, starts->items[first].at <= from);
    BISECT(end, starts->count, starts->items[end].at <= until);
    return end > first ? (struct start_range){starts->items + first, starts->items + end}
                       : (struct start_range){0};
}

const struct start *failing_start(const struct trail *trail)
{
    const struct explanation *symptom = &trail->symptom;
    if (!cause_is_fault_of_pods(symptom->cause) || !moment_known(symptom->at))
        return NULL;
    bool is_failure = cause_is_failure(symptom->cause);
    struct start_range range = starts_between(trail, MOMENT_UNKNOWN, symptom->at + SECOND);
    for (const struct start *start = range.end;
         start != range.first && range.end - start < SEARCH_LIMIT;) {
        start--;
        if (start->pod != symptom->pod || (is_failure && !start->has_failed))
            continue;
        bool is_early =
            start->outcome == START_NEVER_READY || (is_failure && start->span <= FRESH_REVISION);
        return is_early ? start : NULL;
    }
    return NULL;
}

bool start_went_well(const struct start *start, const struct start *failing)
{
    if (start->outcome != START_READY)
        return false;
    bool fails_late = failing && failing->has_failed && failing->outcome != START_NEVER_READY;
    if (!start->has_failed && !fails_late)
        return true;
    return start->span > 2 * (failing && failing->has_failed ? failing->span : 0) + INFERENCE_SLACK;
}
