/* When a namespace was being deleted. */
#include "base/bisect.h"
#include "history/infer/infer.h"
#include "history/order/order.h"

/* A request to delete the namespace or its contents; or its creation. */
struct omen {
    moment at;
    const struct observation *proof;
};

typedef LIST(struct omen) omen_list;

static int by_time(const void *left, const void *right)
{
    const struct omen *a = left, *b = right;
    return a->at != b->at ? COMPARE(a->at, b->at)
                          : source_compare(&a->proof->source, &b->proof->source);
}

static void add_omen(struct builder *builder, omen_list *omens, const struct observation *record)
{
    moment at = moment_known(record->received) ? record->received : record->at;
    if (!observation_is_logged(record))
        at = record->facts ? record->facts->deleting : MOMENT_UNKNOWN;
    if (moment_known(at) && observation_took_effect(record))
        LIST_PUSH(&builder->scratch, *omens, (struct omen){at, record});
}

/* Where the log lacks the request, the namespace controller's work still shows the teardown. */
static omen_list gather_omens(struct builder *builder)
{
    omen_list omens = {0};
    for (size_t i = 0; i < builder->own_records.count; i++) {
        const struct observation *record = builder->own_records.items[i];
        if (record->verb == VERB_SEEN || record->verb == VERB_DELETE || is_creation(record))
            add_omen(builder, &omens, record);
    }
    for (size_t i = 0; builder->history->namespace && i < builder->observations.count; i++) {
        const struct observation *record = observation_in_turn(&builder->observations, i);
        if (record->verb == VERB_DELETE_COLLECTION &&
            actor_role(record->actor) == ROLE_NAMESPACE_CONTROLLER)
            add_omen(builder, &omens, record);
    }
    LIST_SORT(omens, by_time);
    return omens;
}

typedef LIST(moment) moment_list;

static int earliest_first(const void *left, const void *right)
{
    return COMPARE(*(const moment *)left, *(const moment *)right);
}

static moment_list gather_births(struct builder *builder)
{
    moment_list births = {0};
    for (size_t i = 0; i < builder->objects.count; i++) {
        const struct life *life = &builder->objects.items[i]->life;
        if (kind_is_workload(life->kind))
            LIST_PUSH(&builder->scratch, births, life->created);
    }
    LIST_SORT(births, earliest_first);
    return births;
}

/* Nothing can be created in a namespace that is being deleted, so a creation shows a new one. */
static moment next_birth(const moment_list *births, moment after)
{
    size_t past;
    BISECT(past, births->count, births->items[past] <= after + CLOCK_SLACK);
    return past < births->count ? births->items[past] : MOMENT_NEVER;
}

void find_teardowns(struct builder *builder)
{
    struct history *history = builder->history;
    omen_list omens = gather_omens(builder);
    moment_list births = omens.count ? gather_births(builder) : (moment_list){0};
    for (size_t i = 0; i < omens.count; i++) {
        struct omen omen = omens.items[i];
        struct teardown *open =
            history->teardowns.count && LIST_LAST(history->teardowns).until > omen.at
                ? &LIST_LAST(history->teardowns)
                : NULL;
        if (is_creation(omen.proof)) {
            if (open)
                open->until = omen.at;
        } else if (!open) {
            bool is_request =
                omen.proof->kind == KIND_NAMESPACE && observation_is_logged(omen.proof);
            LIST_PUSH(builder->arena, history->teardowns,
                      (struct teardown){omen.at, next_birth(&births, omen.at),
                                        is_request ? omen.proof : NULL, omen.proof});
        }
    }
}

moment deletion_start(const struct life *life)
{
    moment deleting = MOMENT_NEVER;
    for (size_t i = 0; i < life->states.count && deleting == MOMENT_NEVER; i++) {
        const struct state *state = &life->states.items[i];
        /* Deleted unseen, it may have been so from the last state that shows it. */
        if (state->is_deleting || state->is_gone)
            deleting =
                state->write || !i ? state->at : LESSER(state->at, working_of(life)->last_seen + 1);
        if (deleting != MOMENT_NEVER && moment_known(state->facts->deleting) && !state->write)
            deleting = LESSER(deleting, state->facts->deleting);
    }
    moment teardown = life_namespace_deleted_at(life);
    return LESSER(deleting, teardown);
}
