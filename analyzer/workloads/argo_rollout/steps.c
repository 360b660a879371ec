/* An Argo Rollout's way through its steps, read from one status after another. */
#include "argo_rollout.h"
#include "doc/json.h"
#include "history/chain.h"

#define REASON_ROLLOUT_ABORTED "RolloutAborted"

/* Where one status says that the Rollout stands. */
struct position {
    const struct state *state; /* NULL where no status is known */
    amount step, steps;        /* `step` is from 1, and beyond `steps` after the last */
    enum hold_reason pause;
    moment paused_at, aborted_at;
    bool is_aborted, is_stable;
    const char *failed_run, *failure; /* the AnalysisRun that failed, and what it said */
};

static enum hold_reason pause_reason(const struct node *condition)
{
    const char *reason = node_string(node_get(condition, "reason"));
    return !condition                                 ? HOLD_NONE
           : text_equal(reason, "BlueGreenPause")     ? HOLD_PROMOTION
           : text_starts_with(reason, "Inconclusive") ? HOLD_INCONCLUSIVE
                                                      : HOLD_PAUSE;
}

static const char *kept_text(struct arena *arena, const struct node *node)
{
    return node_string(node) ? arena_text(arena, node->text, node->length) : NULL;
}

static void find_failed_run(struct arena *arena, const struct node *status,
                            struct position *position)
{
    static const char *const paths[] = {
        "canary.currentStepAnalysisRunStatus", "canary.currentBackgroundAnalysisRunStatus",
        "blueGreen.prePromotionAnalysisRunStatus", "blueGreen.postPromotionAnalysisRunStatus"};
    for (size_t i = 0; i < COUNT_OF(paths) && !position->failed_run; i++) {
        const struct node *run = node_at(status, paths[i]);
        const char *phase = node_string(node_get(run, "status"));
        if (text_equal(phase, "Failed") || text_equal(phase, "Error")) {
            position->failed_run = kept_text(arena, node_get(run, "name"));
            position->failure = kept_text(arena, node_get(run, "message"));
        }
    }
}

static const struct node *steps_of(const struct state *state)
{
    return state->spec ? node_at(state->spec->root, "strategy.canary.steps") : NULL;
}

static struct position position_of(struct arena *arena, const struct life *life,
                                   const struct state *state)
{
    const struct workload_status *known = state_workload_status(life, state);
    if (!known || !known->text)
        return (struct position){0};
    struct arena scratch = {0};
    const struct node *status = node_from_json(&scratch, symbol_span(known->text), NULL);
    const struct node *pause = node_child(node_get(status, "pauseConditions"), 0);
    amount steps = (amount)node_count(steps_of(state));
    amount index = count_read(node_get(status, "currentStepIndex"), AMOUNT_UNKNOWN);
    struct position position = {
        .state = state,
        .step = steps ? amount_add(index, 1) : AMOUNT_UNKNOWN,
        .steps = steps ? steps : AMOUNT_UNKNOWN,
        .pause = pause_reason(pause),
        .paused_at = moment_parse(span_of(node_string(node_get(pause, "startTime")))),
        .aborted_at = moment_parse(span_of(node_string(node_get(status, "abortedAt")))),
        .is_aborted = node_is_true(node_get(status, "abort")),
        .is_stable = known->settled_revision && known->settled_revision == known->newest_revision,
    };
    if (!position.pause && !position.is_stable && state->spec && state->spec->strategy.paused)
        position.pause = HOLD_PAUSE;
    if (position.is_aborted)
        find_failed_run(arena, status, &position);
    arena_free(&scratch);
    return position;
}

/* "setWeight 20", "pause 10s" or "analysis". */
static const char *describe_step(struct arena *arena, const struct position *position)
{
    const struct node *action =
        node_child(node_child(steps_of(position->state), (size_t)position->step - 1), 0);
    if (!action || !action->key)
        return NULL;
    const char *value = text_or(node_scalar(action), node_scalar(node_get(action, "duration")));
    return value ? arena_format(arena, "%s %s", action->key, value) : action->key;
}

struct walk {
    struct arena *arena;
    struct workload *workload;
    struct position before, now;
};

/* A change that no logged write shows being made has only the date that the status gives it. */
static struct milestone *add_milestone(struct walk *walk, enum milestone_kind kind, moment stated)
{
    const struct state *state = walk->now.state;
    bool is_seen_made = state->write && walk->before.state == state - 1;
    LIST_PUSH(walk->arena, walk->workload->milestones,
              (struct milestone){
                  .kind = kind,
                  .at = is_seen_made ? state->at : stated,
                  .state = state,
                  .write = is_seen_made && write_is_by_client(state->write) ? state->write : NULL,
                  .step = walk->now.step,
                  .steps = walk->now.steps,
              });
    return &LIST_LAST(walk->workload->milestones);
}

/* The controller also aborts at the progress deadline, if asked to; its condition then says so. */
static void add_abort(struct walk *walk)
{
    const struct condition *progress =
        state_workload_status(walk->workload->life, walk->now.state)->progressing;
    bool is_explained = progress && text_equal(progress->reason, REASON_ROLLOUT_ABORTED);
    moment stated = walk->now.aborted_at;
    if (is_explained && !moment_known(stated))
        stated = progress->since;
    struct milestone *abort = add_milestone(walk, MILESTONE_ABORT, stated);
    abort->analysis = walk->now.failed_run;
    abort->detail = text_or(walk->now.failure, is_explained ? progress->message : NULL);
}

/* An abort sets the step back and ends the pause; a new revision sets everything back. */
static void add_milestones(struct walk *walk)
{
    const struct position *before = &walk->before, *now = &walk->now;
    bool follows = before->state && before->state->revision == now->state->revision;
    bool is_same_update =
        follows && state_workload_status(walk->workload->life, before->state)->newest_revision ==
                       state_workload_status(walk->workload->life, now->state)->newest_revision;
    if (now->is_aborted) {
        if (!before->is_aborted)
            add_abort(walk);
        return;
    }
    if (is_same_update && before->is_aborted)
        add_milestone(walk, MILESTONE_RETRY, MOMENT_UNKNOWN);
    else if (is_same_update && before->pause && !now->pause)
        add_milestone(walk, MILESTONE_RESUME, MOMENT_UNKNOWN);
    if (!now->is_stable && amount_known(now->step) && now->step <= now->steps &&
        (now->step != before->step || (follows && !is_same_update)))
        add_milestone(walk, MILESTONE_STEP, MOMENT_UNKNOWN)->detail =
            describe_step(walk->arena, now);
    if (now->pause && (!before->pause || now->paused_at != before->paused_at))
        add_milestone(walk, MILESTONE_PAUSE, now->paused_at)->pause = now->pause;
    if (is_same_update && now->is_stable && !before->is_stable)
        add_milestone(walk, MILESTONE_PROMOTION, MOMENT_UNKNOWN);
}

static void attach_aborts(struct workload *workload)
{
    for (size_t i = 0; i < workload->milestones.count; i++) {
        const struct milestone *milestone = &workload->milestones.items[i];
        struct rollout *rollout =
            (struct rollout *)workload_rollout(workload, milestone->state->revision);
        if (rollout && milestone->kind == MILESTONE_ABORT)
            rollout->abort = milestone;
        if (!rollout || rollout->outcome == OUTCOME_COMPLETE)
            continue;
        if (milestone->kind == MILESTONE_ABORT) {
            rollout->outcome = OUTCOME_ABORTED;
            rollout->ended_at = milestone->at;
        } else if (milestone->kind == MILESTONE_RETRY) {
            rollout->ended_at = rollout->superseded_at;
            rollout->outcome = rollout->stall                              ? OUTCOME_STALLED
                               : rollout == &LIST_LAST(workload->rollouts) ? OUTCOME_IN_PROGRESS
                                                                           : OUTCOME_SUPERSEDED;
        }
    }
}

void follow_steps(struct arena *arena, struct workload *workload)
{
    const struct life *life = workload->life;
    struct walk walk = {.arena = arena, .workload = workload};
    for (size_t i = 0; i < life->states.count; i++) {
        walk.now = position_of(arena, life, &life->states.items[i]);
        if (!walk.now.state)
            continue;
        add_milestones(&walk);
        walk.before = walk.now;
    }
    attach_aborts(workload);

    const struct position *last = &walk.now;
    if (last->pause && !last->is_aborted && workload->deleting_since == MOMENT_NEVER)
        workload->hold = (struct hold){
            .reason = last->pause,
            .since = last->paused_at,
            .state = last->state,
            .updated = state_workload_status(life, last->state)->updated,
            .step = last->step,
            .steps = last->steps,
        };
}
