/* What each rollout changed, and what that says of why it began. */
#include "history/sweep/sweep.h"

static void describe_change(struct builder *builder, struct rollout *rollout,
                            const struct rollout *previous, const struct life *workload)
{
    bool follows = previous && previous->revision && previous->revision == rollout->revision - 1;
    const struct node *template = rollout->spec ? rollout->spec->template : NULL;
    if (follows && template && previous->spec && previous->spec->template) {
        rollout->changes = template_diff(builder->arena, previous->spec->template, template);
        rollout->are_changes_known = true;
    }
    bool came_with_workload = moment_known(workload->created) &&
                              moment_known(rollout->started_at) &&
                              rollout->started_at <= workload->created + CLOCK_SLACK;
    /* A ReplicaSet lists its former numbers. Without one, only a start on record rules out an undo.
     */
    bool is_new = rollout->replica_set || (rollout->group && moment_known(rollout->started_at));
    if (!previous && (rollout->revision == 1 || came_with_workload))
        rollout->trigger = TRIGGER_CREATE;
    else if (rollout->rollback_of || rollout->trigger == TRIGGER_ROLLBACK)
        rollout->trigger = TRIGGER_ROLLBACK;
    else if (rollout->are_changes_known && is_new)
        rollout->trigger =
            template_is_restart(&rollout->changes) ? TRIGGER_RESTART : TRIGGER_TEMPLATE;
    else if (template && is_new &&
             !node_get(node_at(template, "metadata.annotations"), TEMPLATE_RESTARTED_AT))
        rollout->trigger = TRIGGER_TEMPLATE;
}

/* As `kubectl rollout history` has it: what the holder said last under that number. The
 * workload speaks for a holder that is missing. */
static void read_change_causes(struct workload *workload, const struct life *life)
{
    for (const struct state *state = life->states.items, *last = life_last_state(life);
         state <= last; state++) {
        if (state < last && state[1].revision == state->revision)
            continue;
        struct rollout *rollout = (struct rollout *)workload_rollout(workload, state->revision);
        if (rollout &&
            life == (rollout_holder(rollout) ? rollout_holder(rollout) : workload->life)) {
            rollout->change_cause = state_annotation(state, CHANGE_CAUSE_ANNOTATION);
            rollout->annotations = state->annotations;
        }
    }
}

static void take_annotations_at_start(struct rollout *rollout, const struct life *workload)
{
    const struct state *then =
        moment_known(rollout->started_at) ? life_state_at(workload, rollout->started_at) : NULL;
    if (then && then->annotations)
        rollout->annotations = then->annotations;
}

static void drop_additions(struct builder *builder, const struct workload *workload,
                           struct rollout *rollout)
{
    const struct state *set =
        rollout->replica_set ? life_last_with_spec(rollout->replica_set) : NULL;
    if (!workload->model->written_template || !set || !set->spec->template)
        return;
    struct spec written = *set->spec;
    written.template = workload->model->written_template(builder->arena, set);
    rollout->spec = arena_copy(builder->arena, &written, sizeof written);
}

void describe_rollouts(struct builder *builder, struct workload *workload)
{
    read_change_causes(workload, workload->life);
    for (size_t i = 0; i < workload->groups.count; i++) {
        if (workload->groups.items[i]->holder)
            read_change_causes(workload, workload->groups.items[i]->holder);
    }
    for (size_t i = 0; i < workload->rollouts.count; i++) {
        struct rollout *rollout = &workload->rollouts.items[i];
        drop_additions(builder, workload, rollout);
        describe_change(builder, rollout, i ? rollout - 1 : NULL, workload->life);
        take_annotations_at_start(rollout, workload->life);
    }
}
