/* Holds an owner's status counters against its pods. The controller counts what was stored at some
 * recent time, so a number that the log's pods never made shows that a record of one is lost. The
 * pods that it may concern are then unknown until the two agree again, and the counter stands in.
 */
#include "base/bisect.h"
#include "history/infer/infer.h"
#include "history/infer/track.h"
#include "history/logged.h"

/* A time in which a counter is above or below what the pods make. */
struct dispute {
    struct interval during;
    bool counts_more;
};

typedef LIST(struct dispute) dispute_list;

/* Where a counter takes in the pods that are leaving, each of those may or may not be in it. */
static amount term_of(const struct state *state, enum track_field field)
{
    bool may_count =
        state->standing.active != TRUTH_YES && counted_by(state->owner) != COUNTED_ACTIVE_PODS;
    return may_count ? AMOUNT_UNKNOWN : field_value(state, field);
}

static amount term_active(const struct life *pod, const struct state *state)
{
    (void)pod;
    return term_of(state, FIELD_ACTIVE);
}

static amount term_ready(const struct life *pod, const struct state *state)
{
    (void)pod;
    return term_of(state, FIELD_READY);
}

/* The levels that a controller can yet report: its cache never goes back. */
struct cursor {
    level_list levels;
    size_t oldest;
};

static bool admits(const struct level *level, amount counter)
{
    return level->sum <= counter && counter <= level->sum + level->unknown;
}

/* Writes that overtook each other share a moment, so the levels between them are not there. */
static bool lies_between(const struct level *a, const struct level *b, amount counter)
{
    return LESSER(a->sum, b->sum) < counter && counter < GREATER(a->sum, b->sum);
}

/* 0 if the counter agrees with some level since `from`; else its sign against the one at `at`. */
static int compare_counter(struct cursor *cursor, amount counter, moment from, moment at)
{
    const level_list *levels = &cursor->levels;
    size_t first = level_index_at(levels, from);
    for (size_t i = GREATER(cursor->oldest, first);
         i < levels->count && levels->items[i].at <= at + VERSION_TOLERANCE; i++) {
        const struct level *level = &levels->items[i];
        if (admits(level, counter) || (i > first && lies_between(level - 1, level, counter))) {
            cursor->oldest = LESSER(i, level_index_at(levels, at));
            return 0;
        }
    }
    cursor->oldest = level_index_at(levels, at);
    return counter > levels->items[cursor->oldest].sum ? 1 : -1;
}

static bool tells_count(const struct life *owner, const struct state *state)
{
    return state->write && state->write->subresource == SUBRESOURCE_STATUS && state->is_whole &&
           !state->is_deleting && state_workload_status(owner, state);
}

static size_t next_count(const struct life *owner, size_t index)
{
    while (index < owner->states.count && !tells_count(owner, &owner->states.items[index]))
        index++;
    return index;
}

/* Since when the change that the status at `index` reports can have stood. */
static moment earliest_change(const struct life *owner, size_t index)
{
    moment at = owner->states.items[index].at;
    for (; index && !tells_count(owner, &owner->states.items[index - 1]); index--) {
        if (owner->states.items[index - 1].marks_loss)
            at = owner->states.items[index - 1].at;
    }
    return at;
}

static void add_dispute(struct arena *arena, dispute_list *disputes, struct dispute dispute)
{
    struct dispute *last = disputes->count ? &LIST_LAST(*disputes) : NULL;
    if (last && last->during.until >= dispute.during.from) {
        dispute.during.from = last->during.until;
        if (last->counts_more == dispute.counts_more) {
            last->during.until = dispute.during.until;
            return;
        }
    }
    LIST_PUSH(arena, *disputes, dispute);
}

/* A controller that is behind soon writes again. So a count is given a short time to have held if
 * records are known to be lost, or if it then stood for long; else as long as a cache can lag. */
static dispute_list find_disputes(struct builder *builder, const struct life *owner,
                                  enum track_field field)
{
    dispute_list disputes = {0};
    size_t first = next_count(owner, 0);
    if (first == owner->states.count)
        return disputes;
    struct cursor cursor = {
        levels_of(builder, owner, field == FIELD_READY ? term_ready : term_active), 0};
    level_list active = counted_by(owner) == COUNTED_NODES ? levels_of(builder, owner, term_active)
                                                           : (level_list){0};
    for (size_t i = first, next; i < owner->states.count; i = next) {
        next = next_count(owner, i + 1);
        const struct state *state = &owner->states.items[i];
        const struct workload_status *status = state_workload_status(owner, state);
        moment until = next < owner->states.count ? owner->states.items[next].at : MOMENT_NEVER;
        bool is_prompt = builder->loses_records ||
                         LESSER(until, builder->history->end) - state->at > CACHE_LAG_LIMIT;
        int64_t lag = is_prompt ? SETTLING_TIME : CACHE_LAG_LIMIT;

        /* Pods that are known to be miscounted may well have made this number a moment ago. */
        if (builder->loses_records && disputes.count &&
            LIST_LAST(disputes).during.until == state->at)
            lag = 0;
        int sign = compare_counter(&cursor, field == FIELD_READY ? status->ready : status->replicas,
                                   state->at - lag, state->at);

        /* A node counts once however many pods it has, and not at all if it should have none. */
        const struct level *pods =
            active.count ? &active.items[level_index_at(&active, state->at)] : NULL;
        if (sign > 0 || (sign < 0 && !(pods && pods->sum + pods->unknown > status->replicas)))
            add_dispute(&builder->scratch, &disputes,
                        (struct dispute){{earliest_change(owner, i), until}, sign > 0});
    }
    return disputes;
}

/* A count that is corrected at once may be of writes that the log has in another order. */
static bool has_lasting_dispute(struct builder *builder, const struct life *owner,
                                enum track_field field)
{
    dispute_list disputes = find_disputes(builder, owner, field);
    for (size_t i = 0; i < disputes.count; i++) {
        struct interval during = disputes.items[i].during;
        if (LESSER(during.until, builder->history->end) - during.from > SETTLING_TIME)
            return true;
    }
    return false;
}

void detect_lost_counts(struct builder *builder, struct tracked_object *owner)
{
    if (!builder->loses_records && (has_lasting_dispute(builder, &owner->life, FIELD_ACTIVE) ||
                                    has_lasting_dispute(builder, &owner->life, FIELD_READY)))
        note_loss(builder, &owner->life);
}

static void doubt_pod(struct builder *builder, struct life *pod, const dispute_list *disputes,
                      enum track_field field)
{
    size_t i;
    BISECT(i, disputes->count, disputes->items[i].during.until <= pod->states.items[0].at);
    for (; i < disputes->count && disputes->items[i].during.from < life_gone_at(pod); i++) {
        const struct dispute *dispute = &disputes->items[i];
        struct interval during = dispute->during;
        /* The two may agree again by chance, and only the pod's next record shows its readiness. */
        if (field == FIELD_READY && dispute->counts_more) {
            size_t next = life_states_until(pod, during.until - 1);
            during.until = next < pod->states.count ? pod->states.items[next].at : MOMENT_NEVER;
        }
        if (field == FIELD_READY || !dispute->counts_more)
            track_forget(builder, pod, during, field, !dispute->counts_more);
    }
}

void doubt_miscounted_pods(struct builder *builder, struct tracked_object *tracked)
{
    struct life *owner = &tracked->life;
    for (enum track_field field = FIELD_ACTIVE; builder->loses_records && field <= FIELD_READY;
         field++) {
        dispute_list disputes = find_disputes(builder, owner, field);
        if (disputes.count)
            note_loss(builder, owner);
        for (size_t i = 0; disputes.count && i < owner->owned.count; i++)
            doubt_pod(builder, owner->owned.items[i], &disputes, field);
        for (size_t i = 0; field == FIELD_ACTIVE && i < disputes.count; i++) {
            if (disputes.items[i].counts_more)
                track_set_whole(builder, owner, disputes.items[i].during, false);
        }
    }
}
