/* Finds shortfalls in one pass over a workload's steps. */
#include "stages.h"

#include "explain/removal.h"
#include "explain/steps.h"
#include "loss_ruling.h"

struct losses {
    explanation_list all;
    explanation_list mishaps; /* those that the controller did not cause */
};

struct scan {
    struct arena *arena;
    const struct workload *workload;
    struct time_index sized_sets;
    shortfall_list found;

    LIST(const struct step *) prelude; /* losses that stayed within the floor */

    /* Of the stretch under the floor that is open, if any. */
    bool is_open, has_stand_in;
    struct shortfall dip;
    moment dip_since;
    struct losses losses; /* since it was last at zero */
    size_t first_found;

    bool is_at_zero; /* then the last of `found` is open */
    struct losses before_zero;

    /* When it last came to be short with no loss to blame, and whether every step since is exact.
     */
    moment blameless_at;
    bool is_followed;
};

static bool is_short(const struct counts *counts)
{
    return counts_are_short(counts) == TRUTH_YES;
}

enum weight { OUTSIDE_ROLLOUT, DURING_ROLLOUT, BY_CONTROLLER };

static enum weight weight_of(const struct shortfall *shortfall)
{
    if (shortfall->loss.cause == CAUSE_ROLLOUT)
        return BY_CONTROLLER;
    return shortfall->is_in_rollout ? DURING_ROLLOUT : OUTSIDE_ROLLOUT;
}

static void add_loss(struct scan *scan, struct explanation loss)
{
    LIST_PUSH(scan->arena, scan->losses.all, loss);
    if (loss.cause != CAUSE_ROLLOUT)
        LIST_PUSH(scan->arena, scan->losses.mishaps, loss);
}

static void explain_prelude(struct scan *scan, moment now)
{
    for (size_t i = 0; i < scan->prelude.count; i++) {
        const struct step *step = scan->prelude.items[i];
        if (step->at >= now - PRELUDE_TIME)
            add_loss(scan, explain_loss(scan->arena, scan->workload, step));
    }
    scan->prelude.count = 0;
}

static bool is_in_rollout(const struct workload *workload, moment at)
{
    const struct rollout *rollout = workload_rollout_at(workload, at);
    return rollout && rollout->outcome != OUTCOME_UNKNOWN && rollout_is_under_way(rollout, at);
}

static void open_zero(struct scan *scan, struct shortfall *shortfall)
{
    shortfall->losses = scan->losses.all;
    scan->before_zero = scan->losses;
    scan->losses = (struct losses){0};
    LIST_PUSH(scan->arena, scan->found, *shortfall);
    scan->is_at_zero = scan->has_stand_in = true;
}

/* False if the loss is excused. */
static bool take_loss(struct scan *scan, const struct step *step)
{
    const struct counts *counts = step->counts;
    explain_prelude(scan, step->at);
    struct shortfall shortfall = {
        .kind = SHORTFALL_UNDER_FLOOR,
        .stretch.at = step->at,
        .short_since = step->at,
        .loss = explain_loss(scan->arena, scan->workload, step),
        .least_ready = counts->ready,
        .floor = counts->floor,
        .desired = counts->desired,
        .is_in_rollout = is_in_rollout(scan->workload, step->at),
        .is_inferred =
            !step->after->write || step->after->is_inferred || step->life->kind != KIND_POD,
    };
    shortfall.is_inferred &= !shortfall.loss.write;
    add_loss(scan, shortfall.loss);
    enum loss_ruling ruling =
        rule_on_loss(scan->workload, &scan->sized_sets, step, scan->losses.mishaps, &shortfall);
    if (ruling == RULING_EXCUSED || (ruling == RULING_PLANNED && !counts_are_down(counts)))
        return false;

    if (!scan->is_open) {
        scan->is_open = true;
        scan->has_stand_in = false;
        scan->dip_since = step->at;
        scan->first_found = scan->found.count;
        scan->dip = shortfall;
    } else if (weight_of(&shortfall) > weight_of(&scan->dip)) {
        scan->dip = shortfall;
    }
    scan->dip.least_ready = LESSER(scan->dip.least_ready, counts->ready);
    if (counts_are_down(counts)) {
        shortfall.short_since = scan->dip_since;
        shortfall.kind = ruling == RULING_PLANNED ? SHORTFALL_PLANNED : SHORTFALL_OUTAGE;
        open_zero(scan, &shortfall);
    }
    return true;
}

/* A brief one that rests on inferred times may be no more than their disorder. */
static bool is_credible(const struct scan *scan, const struct shortfall *shortfall)
{
    if (shortfall->stretch.at > scan->workload->deleting_since - DELETION_LEAD ||
        (shortfall->stretch.seen_until >= scan->workload->deleting_since &&
         shortfall->stretch.at >= removal_began(scan->workload)))
        return false;
    return !shortfall->is_inferred || shortfall->stretch.is_ongoing ||
           stretch_length(shortfall->stretch) >= INFERENCE_SLACK;
}

static void close_zero(struct scan *scan, struct stretch end)
{
    if (!scan->is_at_zero)
        return;
    scan->is_at_zero = false;
    struct shortfall *zero = &LIST_LAST(scan->found);
    end.at = zero->stretch.at;
    zero->stretch = end;
    if (!is_credible(scan, zero)) {
        scan->has_stand_in =
            zero->kind == SHORTFALL_PLANNED || scan->found.count - 1 > scan->first_found;
        scan->losses = scan->before_zero;
        scan->found.count--;
    }
}

static void close_dip(struct scan *scan, struct stretch end)
{
    close_zero(scan, end);
    if (scan->is_open && !scan->has_stand_in) {
        end.at = scan->dip.stretch.at;
        scan->dip.stretch = end;
        scan->dip.losses = scan->losses.all;
        if (scan->dip.least_ready > 0 && is_credible(scan, &scan->dip))
            LIST_PUSH(scan->arena, scan->found, scan->dip);
    }
    scan->is_open = false;
    scan->losses = (struct losses){0};
}

static void take_counted_step(struct scan *scan, const struct step *step)
{
    const struct counts *before = step_counts_before(scan->workload, step), *now = step->counts;
    bool is_loss = step->life && now->ready < before->ready;

    if (now->ready > before->ready)
        scan->prelude.count = 0;
    scan->is_followed &= !step->is_inferred;
    bool is_scale_up = amount_known(before->desired) && now->desired > before->desired;
    if (is_scale_up && !amount_known(now->floor))
        scan->blameless_at = step->at;

    if (!is_short(now)) {
        if (is_loss)
            LIST_PUSH(scan->arena, scan->prelude, step);
        struct stretch end = {.seen_until = step->at, .has_ended = amount_known(now->floor)};
        close_zero(scan, (struct stretch){.seen_until = step->at,
                                          .has_ended = now->ready > 0 || now->desired == 0});
        close_dip(scan, end);
        return;
    }
    if (!counts_are_down(now))
        close_zero(scan, stretch_ended(step->at, step->at));
    bool is_harm = is_loss && take_loss(scan, step);
    if (!is_harm && (is_scale_up || (step_is_exact(scan->workload, step) && !is_short(before) &&
                                     (amount_known(before->ready) || !step->before)))) {
        scan->blameless_at = step->at;
        scan->is_followed =
            step_is_exact(scan->workload, step) &&
            (amount_known(before->ready) || step->after->write->verb == VERB_CREATE);
    }
}

/* The last step whose counts still hold when the evidence ends, or NULL. */
static const struct step *final_step(const struct workload *workload)
{
    if (!workload->steps.count || workload->deleting_since != MOMENT_NEVER)
        return NULL;
    const struct step *last = &LIST_LAST(workload->steps);
    if (!last->life && !amount_known(last->counts->ready) && workload->steps.count > 1)
        last--;
    return amount_known(last->counts->ready) ? last : NULL;
}

static void add_standing(struct scan *scan, const struct step *last)
{
    struct shortfall standing;
    if (scan->is_followed || !is_short(last->counts) ||
        !shortfall_standing(scan->arena, scan->workload, last, &standing))
        return;
    moment since = standing.stretch.at;
    if (moment_known(since) && scan->blameless_at >= since - INFERENCE_SLACK &&
        scan->blameless_at <= since + INFERENCE_SLACK)
        return;

    /* The last state can close a gap in what is known of an earlier one. */
    struct shortfall *earlier = scan->found.count ? &LIST_LAST(scan->found) : NULL;
    if (earlier && !earlier->stretch.has_ended && earlier->kind == standing.kind &&
        since <= earlier->stretch.at + INFERENCE_SLACK)
        earlier->stretch = stretch_from(scan->workload->history, earlier->stretch.at, MOMENT_NEVER);
    else
        LIST_PUSH(scan->arena, scan->found, standing);
}

static void add_past(struct scan *scan, const struct step *last)
{
    struct shortfall past;
    const struct shortfall *latest = scan->found.count ? &LIST_LAST(scan->found) : NULL;
    if (shortfall_past(scan->arena, scan->workload, last, &past) &&
        (!latest || (latest->stretch.has_ended && latest->stretch.seen_until < past.stretch.at)))
        LIST_PUSH(scan->arena, scan->found, past);
}

shortfall_list shortfalls_find(struct arena *arena, const struct workload *workload)
{
    struct scan scan = {.arena = arena,
                        .workload = workload,
                        .sized_sets = time_index_of_sized_sets(arena, workload),
                        .blameless_at = MOMENT_UNKNOWN};
    const struct step *last = final_step(workload);
    for (size_t i = 0; i < workload->steps.count; i++) {
        const struct step *step = &workload->steps.items[i];
        if (step->at >= workload->deleting_since || (last && step > last))
            break;
        if (amount_known(step->counts->ready) && moment_known(step->at)) {
            take_counted_step(&scan, step);
        } else {
            close_dip(&scan, (struct stretch){.seen_until = step->at});
            scan.prelude.count = 0;
            scan.is_followed = false;
        }
    }
    bool was_open = scan.is_open;
    close_dip(&scan, stretch_from(workload->history, MOMENT_UNKNOWN, workload->deleting_since));
    if (last && !was_open)
        add_standing(&scan, last);
    if (last && !is_short(last->counts))
        add_past(&scan, last);
    return scan.found;
}
