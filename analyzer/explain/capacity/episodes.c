/* Folds shortfalls that are one story, such as those of a crash loop, and weighs each. */
#include "stages.h"

#include "history/actor.h"

/* Where pods fail by themselves: the rollout that made them. Else NULL. */
static const struct rollout *maker_of(const struct workload *workload,
                                      const struct shortfall *shortfall)
{
    const struct rollout *rollout = workload_rollout_at(workload, shortfall->stretch.at);
    const struct pod_group *group = shortfall->loss.pod ? pod_group_of(shortfall->loss.pod) : NULL;
    if (!cause_is_fault_of_pods(shortfall->loss.cause))
        return NULL;
    return rollout && rollout > workload->rollouts.items && rollout->group != group &&
                   rollout[-1].group == group
               ? rollout - 1
               : rollout;
}

static symbol user_behind(const struct shortfall *shortfall)
{
    return shortfall->loss.write ? actor_user(shortfall->loss.write->actor) : NULL;
}

static bool continues(const struct shortfall *last, const struct shortfall *next)
{
    enum cause cause = last->loss.cause;
    if (cause != next->loss.cause || last->rollout != next->rollout || last->is_past ||
        next->is_past || user_behind(last) != user_behind(next) ||
        !moment_known(last->stretch.seen_until) || !moment_known(next->short_since))
        return false;
    int64_t gap = next->short_since - last->stretch.seen_until;
    if (cause_is_fault_of_pods(cause))
        return gap < (cause_is_failure(cause) ? EPISODE_GAP : DIP_GAP);
    return gap < DIP_GAP && last->kind == SHORTFALL_UNDER_FLOOR && next->kind == last->kind;
}

static void append(struct arena *arena, explanation_list *list, explanation_list more)
{
    for (size_t i = 0; i < more.count; i++)
        LIST_PUSH(arena, *list, more.items[i]);
}

/* A part that a dump shows has no samples of its own. */
static int64_t time_under_half(const struct workload *workload, const struct shortfall *part)
{
    struct stretch stretch = part->stretch;
    if (part->is_standing || part->is_past)
        return 2 * part->least_ready < part->desired ? stretch_length(stretch) : 0;
    int64_t sum = 0;
    struct sample_range range =
        dip_samples(workload, &(struct dip){.from = stretch.at, .until = stretch.seen_until});
    for (const struct sample *sample = range.first; sample < range.end; sample++) {
        moment until = LESSER(sample_end(workload, sample), stretch.seen_until);
        if (amount_known(sample->counts.ready) && 2 * sample->counts.ready < sample->counts.desired)
            sum += GREATER(until - GREATER(sample->at, stretch.at), 0);
    }
    return sum;
}

/* Whether something shows that it goes on past the evidence. A dump does not show how long after
 * its newest timestamp it was taken, and a pod that is refused does not come by waiting. */
static bool will_last(const struct workload *workload, const struct shortfall *whole)
{
    const struct cluster_coverage *coverage = workload->history->coverage;
    bool is_refused = false;
    for (size_t i = 0; i < whole->troubles.count; i++)
        is_refused |= sign_is_in(whole->troubles.items[i].meaning.sign, SIGNS_OF_REFUSAL);
    return whole->stretch.is_ongoing &&
           (is_refused ||
            (coverage->dumps.count && LIST_LAST(coverage->dumps) >= whole->stretch.at));
}

static bool is_grave(const struct workload *workload, const struct shortfall *whole,
                     int64_t under_half)
{
    return whole->is_in_rollout || whole->total >= LASTING_DIP || under_half >= LASTING_HALF ||
           (2 * whole->least_ready < whole->desired && will_last(workload, whole));
}

/* The parts of the gravest kind give it its time; the others are only counted. */
static struct shortfall fold(struct arena *arena, const struct workload *workload,
                             const struct shortfall *first, const struct shortfall *end)
{
    const struct shortfall *lead = first;
    for (const struct shortfall *part = first; part < end; part++)
        lead = graver_shortfall(lead, part);

    struct shortfall whole = *lead;
    int64_t under_half = 0;
    whole.losses = (explanation_list){0};
    for (const struct shortfall *part = first; part < end; part++) {
        append(arena, &whole.losses, part->losses);
        if (part->kind != whole.kind) {
            whole.milder_count++;
            continue;
        }
        whole.count++;
        whole.total += stretch_length(part->stretch);
        whole.stretch = part->stretch;
        whole.stretch.at = lead->stretch.at;
        whole.is_in_rollout |= part->is_in_rollout;
        under_half += time_under_half(workload, part);
        if (part->least_ready < whole.least_ready) {
            whole.least_ready = part->least_ready;
            whole.desired = part->desired;
            whole.floor = part->floor;
        }
    }
    if (!whole.troubles.count && !whole.is_past && !cause_is_fault_of_pods(whole.loss.cause)) {
        struct stretch short_of_pods = whole.stretch;
        short_of_pods.at = moment_known(whole.short_since) ? whole.short_since : whole.stretch.at;
        whole.troubles = workload_holdups(arena, workload, short_of_pods);
    }
    whole.is_grave = is_grave(workload, &whole, under_half);
    return whole;
}

shortfall_list fold_shortfalls(struct arena *arena, const struct workload *workload,
                               shortfall_list parts)
{
    for (size_t i = 0; i < parts.count; i++) {
        struct shortfall *part = &parts.items[i];
        part->rollout = part->failed ? part->failed : maker_of(workload, part);
        if (!part->rollout && !cause_is_fault_of_pods(part->loss.cause))
            part->rollout = workload_rollout_at(workload, part->stretch.at);
    }

    shortfall_list wholes = {ARENA_ARRAY(arena, struct shortfall, parts.count), 0, parts.count};
    for (size_t first = 0, end = 0; first < parts.count; first = end) {
        for (end = first + 1; end < parts.count; end++)
            if (!continues(&parts.items[end - 1], &parts.items[end]))
                break;
        wholes.items[wholes.count] = fold(arena, workload, parts.items + first, parts.items + end);
        for (size_t i = first; i < end; i++)
            parts.items[i].whole = &wholes.items[wholes.count];
        wholes.count++;
    }
    return wholes;
}
