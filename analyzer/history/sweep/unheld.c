/* Rollouts whose ReplicaSet or ControllerRevision the evidence lacks. */
#include "history/chain.h"
#include "history/sweep/revisions.h"

/* The workload mirrors the newest revision, which serves where its ReplicaSet is missing. */
static void add_mirrored_revisions(struct revision_search *search)
{
    struct workload *workload = search->workload;
    const struct life *life = workload->life;
    bool is_bare = !workload->rollouts.count;
    for (size_t i = 0; i < life->states.count; i++) {
        const struct state *state = &life->states.items[i];
        const struct workload_status *status = state_workload_status(life, state);
        if (!state->revision || has_revision(search, state->revision) || !status ||
            status->observed_generation < state->facts->generation ||
            (!is_bare && observation_is_logged(state->proof)))
            continue;
        struct rollout *rollout = add_rollout(search, state->revision, NULL, state->proof);
        rollout->spec = state->spec && !state->spec->strategy.paused ? state->spec : NULL;
        rollout->begun_by = state->at;
        if (state->revision == 1)
            rollout->started_at = life->created;
        else if (state->write && i && state[-1].revision)
            rollout->started_at = state->at;
    }
}

/* A time in which the workload's own spec shows one template. */
struct tenure {
    const struct state *before; /* the last state of the tenure before, or NULL */
    const struct state *first;
    const struct state *observed; /* the last in which the controller had seen it, or NULL */
};

static void add_unrecorded(struct revision_search *search, const struct pod_group *group,
                           struct tenure tenure, bool was_used)
{
    const struct life *life = search->workload->life;
    struct rollout *rollout = add_rollout(search, 0, group, tenure.observed->proof);
    rollout->spec = tenure.first->spec;
    rollout->begun_by = tenure.first->at;
    rollout->trigger = was_used ? TRIGGER_ROLLBACK : TRIGGER_UNKNOWN;
    if (tenure.before && tenure.first->write && tenure.before == tenure.first - 1) {
        rollout->started_at = tenure.first->at;
        rollout->changes = template_diff(search->builder->arena, tenure.before->spec->template,
                                         rollout->spec->template);
        rollout->are_changes_known = true;
    } else if (tenure.first->facts->generation == 1 && moment_known(life->created)) {
        rollout->started_at = life->states.items[0].at;
    }
}

/* `held` has the templates that some holder shows. `used` gives the workload's spec for a holder's
 * group, and for a template that has had a rollout without one. */
static void add_tenure(struct revision_search *search, struct table *held, struct table *used,
                       struct tenure tenure)
{
    struct workload *workload = search->workload;
    symbol template = state_template_id(tenure.first);
    if (!tenure.observed || table_get(held, TABLE_KEY(template)))
        return;
    const struct pod_group *group =
        group_for_hash(search->builder, workload, &search->groups,
                       workload->model->newest_hash(workload, tenure.observed));
    /* A holder whose template is damaged or unseen takes the workload's. */
    void **slot = table_slot(&search->builder->scratch, used,
                             group->holder ? (const void *)&group : &template, sizeof template);
    if (!group->holder)
        add_unrecorded(search, group, tenure, *slot != NULL);
    *slot = (void *)tenure.first->spec;
}

/* Dumps and audit policies often leave ControllerRevisions out. The workload's own templates then
 * show its rollouts, though not their numbers. */
static void add_unrecorded_revisions(struct revision_search *search)
{
    struct workload *workload = search->workload;
    const struct life *life = workload->life;
    struct table held = {0}, used = {0};
    for (size_t i = 0; i < workload->rollouts.count; i++) {
        const struct spec *spec = workload->rollouts.items[i].spec;
        if (spec)
            *table_slot(&search->builder->scratch, &held, TABLE_KEY(spec->template_id)) = workload;
    }
    struct tenure tenure = {0};
    const struct state *last = NULL;
    for (const struct state *state = life->states.items; state <= life_last_state(life); state++) {
        if (!state_template_id(state))
            continue;
        if (!last || templates_differ(last, state)) {
            add_tenure(search, &held, &used, tenure);
            tenure = (struct tenure){last, state, NULL};
        }
        last = state;
        tenure.observed = state_is_observed(life, state) ? state : tenure.observed;
    }
    add_tenure(search, &held, &used, tenure);
    for (size_t i = 0; i < workload->rollouts.count; i++) {
        struct rollout *rollout = &workload->rollouts.items[i];
        if (!rollout->spec)
            rollout->spec = table_get(&used, TABLE_KEY(rollout->group));
    }
}

void add_unheld_revisions(struct revision_search *search)
{
    if (search->workload->model->newest_hash)
        add_unrecorded_revisions(search);
    else
        add_mirrored_revisions(search);
}
