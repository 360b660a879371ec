/* Whose write began each rollout. Naming the wrong person is worse than naming nobody. */
#include "history/chain.h"
#include "history/order/order.h"
#include "history/replay/replay.h"
#include "history/sweep/sweep.h"

/* Whether the write behind `state` changed the template. */
static enum truth changes_template(struct builder *builder, const struct state *before,
                                   const struct state *state)
{
    const struct observation *write = state->write;
    if (write && is_creation(write))
        return TRUTH_YES;
    bool are_shown = state_template_id(before) && state_template_id(state);
    if (!write)
        return are_shown && !templates_differ(before, state) ? TRUTH_NO : TRUTH_UNKNOWN;
    if (write->subresource != SUBRESOURCE_NONE || write->verb >= VERB_DELETE)
        return TRUTH_NO;
    if (are_shown)
        return truth_of(templates_differ(before, state));
    const struct node *patch = tree_of(builder, write->details->patch);
    if (node_is(patch, NODE_MAP) && !node_at(patch, "spec.template"))
        return TRUTH_NO;
    return TRUTH_UNKNOWN;
}

/* `kubectl set` does nothing but change a template. */
static bool only_sets_templates(const struct observation *write)
{
    return text_equal(write->actor->manager, "kubectl-set");
}

/* The state whose write last changed the template in `during`. With no bodies, the last write
 * serves if the same user made all that could have. */
static const struct state *last_template_change(struct builder *builder,
                                                const struct life *workload, struct interval during)
{
    const struct state *suspect = NULL;
    for (size_t i = life_states_until(workload, during.until); i-- > 0;) {
        const struct state *state = &workload->states.items[i];
        enum truth changes = changes_template(builder, i ? state - 1 : NULL, state);
        if (state->at <= during.from &&
            (suspect || changes == TRUTH_UNKNOWN || state->at < during.from - SECOND))
            return suspect;
        if (changes == TRUTH_NO)
            continue;
        if (!state->write) {
            bool is_answered =
                suspect && during.until - suspect->at < SECOND && suspect->write->details->patch;
            return is_answered || (suspect && only_sets_templates(suspect->write)) ? suspect : NULL;
        }
        if (suspect && actor_user(state->write->actor) != actor_user(suspect->write->actor))
            return NULL;
        if (changes == TRUTH_YES || (!suspect && only_sets_templates(state->write)))
            return suspect ? suspect : state;
        suspect = suspect ? suspect : state;
    }
    return NULL;
}

/* Under Recreate the new ReplicaSet comes last; the rollout began when the old pods were told to
 * go. */
static void date_recreation(struct rollout *rollout, const struct life *workload,
                            const struct state *change)
{
    const struct state *now = life_state_at(workload, rollout->started_at);
    if (!now->spec || now->spec->strategy.type != STRATEGY_RECREATE)
        return;
    while (now > change && !(now[-1].spec && now[-1].spec->strategy.paused))
        now--;
    rollout->started_at = rollout->begun_by = now->at;
}

static const struct life *template_holder(const struct workload *workload, moment at)
{
    const struct workload_model *model = workload->model;
    const struct life *source =
        model->template_source ? model->template_source(workload, at) : NULL;
    return source ? source : workload->life;
}

/* A start that only a timestamp shows may lie anywhere in that second. */
static moment latest_start(const struct rollout *rollout)
{
    moment began = rollout->started_at;
    return began == moment_whole_second(began) ? began + SECOND - 1 : began;
}

/* Then the write that began the rollout is not in the log. */
static bool shows_other_template(const struct state *change, const struct rollout *rollout)
{
    return change && change->proof->body == BODY_STORED && state_template_id(change) &&
           rollout->spec && rollout->spec->template_id &&
           state_template_id(change) != rollout->spec->template_id;
}

/* The real one may seem to come after the start. */
static bool may_be_overtaken(const struct workload *workload, const struct state *change,
                             moment began)
{
    return change && workload->history->coverage->doubted_clocks.count &&
           change->proof->body != BODY_STORED && change->at < began - SECOND;
}

void attribute_rollouts(struct builder *builder, struct workload *workload)
{
    moment previous = MOMENT_UNKNOWN;
    for (size_t i = 0; i < workload->rollouts.count; i++) {
        struct rollout *rollout = &workload->rollouts.items[i];
        moment began = rollout->started_at;
        const struct state *change = NULL;
        if (rollout->trigger == TRIGGER_CREATE) {
            change = workload->life->states.items;
            change = change->write && is_creation(change->write) ? change : NULL;
        } else if (moment_known(began)) {
            const struct life *source = template_holder(workload, began);
            change = last_template_change(builder, source,
                                          (struct interval){previous, latest_start(rollout)});
            if ((!workload->model->written_template && shows_other_template(change, rollout)) ||
                may_be_overtaken(workload, change, began))
                change = NULL;
            if (change && change->at > previous && source == workload->life)
                date_recreation(rollout, workload->life, change);
        }
        rollout->write = change ? change->write : NULL;
        previous = moment_known(began) ? began : previous;
    }
}
