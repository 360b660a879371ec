#include "history/order/rivals.h"

#include "history/order/moments.h"
#include "history/order/order.h"

/* The server ignores a uid that a client sends with a creation. A kubelet gives its node's name for
 * the uid, in every cluster. */
static symbol telling_uid(const struct observation *record)
{
    if (record->kind == KIND_EVENT)
        return record->event && record->event->about_kind != KIND_NODE ? record->event->about_uid
                                                                       : NULL;
    bool tells = observation_took_effect(record) &&
                 (record->body == BODY_STORED || record->verb != VERB_CREATE);
    return tells ? record->uid : NULL;
}

static symbol owners_uid(const struct observation *record)
{
    return record->facts && record->facts->owner ? record->facts->owner->uid : NULL;
}

/* The time in which one object is known to have existed. */
struct presence {
    const struct observation *witness;
    struct interval during;
    bool is_deleted;
};

static void note_presence(struct presence *presence, const struct observation *record,
                          const struct table *dump_times)
{
    const struct facts *facts = record->facts;
    if (source_compare(&record->source, &presence->witness->source) < 0)
        presence->witness = record;
    presence->is_deleted |= record->verb >= VERB_DELETE;
    if (observation_is_logged(record))
        widen(&presence->during, record->at);
    else if (dump_times && record->details->watch == WATCH_NONE)
        widen(&presence->during,
              *(const moment *)table_get(dump_times, TABLE_KEY(record->details->capture)));
    else
        widen(&presence->during, observation_newest(record));
    if (facts && record->body == BODY_STORED && (facts->known & FACT_CREATED))
        widen(&presence->during, facts->created);
}

static int by_name_and_start(const void *left, const void *right)
{
    const struct presence *a = *(struct presence *const *)left,
                          *b = *(struct presence *const *)right;
    int order = compare_names(a->witness, b->witness);
    if (!order)
        order = COMPARE(a->during.from, b->during.from);
    return order ? order : text_compare(a->witness->uid, b->witness->uid);
}

rivalry_list find_rivals(struct arena *arena, const observation_list *observations,
                         const struct table *dump_times)
{
    struct arena scratch = {0};
    struct table by_uid = {0};
    LIST(struct presence *) all = {0};
    for (size_t i = 0; i < observations->count; i++) {
        const struct observation *record = observation_in_turn(observations, i);
        /* A pod's name can pass to the next within less than clocks differ. */
        if (record->kind <= KIND_CUSTOM || record->kind == KIND_POD || record->kind == KIND_EVENT ||
            !record->name || !telling_uid(record) || observation_is_other_write(record))
            continue;
        void **slot = table_slot(&scratch, &by_uid, TABLE_KEY(record->uid));
        if (!*slot) {
            struct presence first = {record, INTERVAL_UNKNOWN, false};
            *slot = arena_copy(&scratch, &first, sizeof first);
            LIST_PUSH(&scratch, all, *slot);
        }
        note_presence(*slot, record, dump_times);
    }
    LIST_SORT(all, by_name_and_start);

    rivalry_list rivalries = {0};
    const struct presence *longest = NULL;
    for (size_t i = 0; i < all.count; i++) {
        const struct presence *next = all.items[i];
        if (!moment_known(next->during.from))
            continue;
        bool is_namesake = longest && compare_names(longest->witness, next->witness) == 0;
        if (is_namesake && longest->during.until - next->during.from >
                               (longest->is_deleted ? LOG_SILENCE : CLOCK_SLACK))
            LIST_PUSH(arena, rivalries,
                      (struct rivalry){longest->witness, next->witness, longest->is_deleted});
        if (!is_namesake || next->during.until > longest->during.until)
            longest = next;
    }
    arena_free(&scratch);
    return rivalries;
}

struct lot *lot_leader(struct lot *lot)
{
    while (lot->leader) {
        lot->leader = lot->leader->leader ? lot->leader->leader : lot->leader;
        lot = lot->leader;
    }
    return lot;
}

void lots_join(struct lot *a, struct lot *b)
{
    if (lot_leader(a) != lot_leader(b))
        lot_leader(b)->leader = lot_leader(a);
}

void lot_take(struct arena *arena, struct table *lots_by_uid, struct lot *lot,
              const struct observation *record)
{
    const symbol uids[] = {telling_uid(record), owners_uid(record)};
    for (size_t i = 0; i < COUNT_OF(uids); i++) {
        if (!uids[i])
            continue;
        void **slot = table_slot(arena, lots_by_uid, TABLE_KEY(uids[i]));
        *slot = *slot ? *slot : lot;
        lots_join(*slot, lot);
    }
}

struct lot *lot_of(const struct table *lots_by_uid, const struct observation *record)
{
    const symbol uids[] = {telling_uid(record), owners_uid(record), record->uid};
    struct lot *lot = NULL;
    for (size_t i = 0; !lot && i < COUNT_OF(uids); i++)
        lot = table_get(lots_by_uid, TABLE_KEY(uids[i]));
    return lot ? lot_leader(lot) : NULL;
}
