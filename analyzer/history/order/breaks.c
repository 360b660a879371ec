/* Finds where the log must lack a write: an update replaces a version that no write stored, a
 * generation or a status goes by unseen, a ReplicaSet never gets a status, or a dump has an
 * Event that the log does not. */
#include "history/logged.h"
#include "history/order/order.h"

static int64_t generation_of(const struct observation *observation)
{
    const struct facts *facts = observation->facts;
    bool is_current =
        observation->body == BODY_STORED || observation->subresource == SUBRESOURCE_STATUS;
    return facts && is_current && (facts->known & FACT_GENERATION) ? facts->generation : 0;
}

static const struct workload_status *stored_status(const struct observation *observation)
{
    const struct facts *facts = observation->facts;
    bool is_shown = observation->body == BODY_STORED && facts && (facts->known & FACT_STATUS);
    return is_shown ? facts->workload : NULL;
}

/* Only a write to /status changes the counters. */
static bool recounts_unseen(const struct observation *earlier, const struct observation *later)
{
    if (!kind_keeps_pods(later->kind) || later->subresource != SUBRESOURCE_NONE)
        return false;
    const struct workload_status *a = stored_status(earlier), *b = stored_status(later);
    return a && b &&
           (a->replicas != b->replicas || a->updated != b->updated || a->ready != b->ready ||
            a->available != b->available);
}

bool skips_a_write(const struct builder *builder, const struct observation *earlier,
                   const struct observation *later)
{
    if (!observation_is_logged(later) || later->kind == KIND_POD || later->is_from_collection)
        return false;
    uint64_t version = stored_version(earlier);
    if (((version && replaced_version(later) > version) || recounts_unseen(earlier, later)) &&
        (builder->status_logged & KIND_BIT(later->kind)))
        return true;
    int64_t before = generation_of(earlier), after = generation_of(later);
    bool can_raise = later->subresource != SUBRESOURCE_STATUS;
    return before > 0 && after > before && after - before > can_raise;
}

/* Its controller writes a status as soon as it exists. */
static bool lacks_first_status(const struct builder *builder, const struct tracked_object *set)
{
    const life_entry_list *entries = &set->working->entries;
    if (set->life.kind != KIND_REPLICA_SET || !entries->count ||
        !is_creation(entries->items[0].observation) ||
        !(builder->status_logged & KIND_BIT(KIND_REPLICA_SET)))
        return false;
    moment due = entries->items[0].at + CLOCK_SLACK;
    for (size_t i = 1; i < entries->count; i++) {
        const struct life_entry *entry = &entries->items[i];
        if (entry->observation->subresource == SUBRESOURCE_STATUS ||
            (entry->observation->verb >= VERB_DELETE && entry->at <= due))
            return false;
    }
    return builder->history->end > due;
}

/* A log without bodies has no other sign. A policy may leave out those of some writers, so an Event
 * is missed only where others with its reason are there. */
static void find_unlogged_events(struct builder *builder)
{
    if (!builder->writes[CHANNEL_EVENTS][LEVEL_METADATA] || !builder->events.count)
        return;
    struct table names = {0}, reasons = {0};
    for (size_t i = 0; i < builder->observations.count; i++) {
        const struct observation *write = builder->observations.items[i];
        if (write->kind == KIND_EVENT && observation_is_logged(write) && is_creation(write))
            *table_slot(&builder->scratch, &names, TABLE_KEY(write->name)) = builder;
    }
    for (int is_missing = 0; is_missing <= 1; is_missing++) {
        for (size_t i = 0; i < builder->events.count; i++) {
            const struct observation *record = builder->events.items[i];
            symbol reason = record->event->reason;
            moment created = record->facts->created;
            if (!moment_known(created) ||
                is_missing == !!table_get(&names, TABLE_KEY(record->name)))
                continue;
            if (!is_missing)
                *table_slot(&builder->scratch, &reasons, TABLE_KEY(reason)) = builder;
            else if (table_get(&reasons, TABLE_KEY(reason)))
                LIST_PUSH(&builder->scratch, builder->breaks,
                          (struct interval){created - CLOCK_SLACK, created + CLOCK_SLACK});
        }
    }
}

void find_breaks(struct builder *builder)
{
    find_unlogged_events(builder);
    for (size_t i = 0; i < builder->objects.count; i++) {
        const struct tracked_object *tracked = builder->objects.items[i];
        const life_entry_list *entries = &tracked->working->entries;
        if (!kind_keeps_pods(tracked->life.kind))
            continue;
        tracked->working->skips_writes = lacks_first_status(builder, tracked);
        for (size_t j = 1; j < entries->count; j++) {
            const struct life_entry *earlier = &entries->items[j - 1], *later = &entries->items[j];
            if (!earlier->snapshot &&
                skips_a_write(builder, earlier->observation, later->observation)) {
                LIST_PUSH(&builder->scratch, builder->breaks,
                          (struct interval){earlier->at, later->at});
                tracked->working->skips_writes = true;
            }
        }
    }
}

/* Bare writes tell what an object did only if they are all there. So that is left to
 * Events and dumps, but for what people asked. */
void drop_patchy_writes(struct builder *builder)
{
    for (size_t i = 0; builder->loses_records && i < builder->objects.count; i++) {
        enum kind kind = builder->objects.items[i]->life.kind;
        life_entry_list *entries = &builder->objects.items[i]->working->entries;
        if (!hides_its_losses(builder->history->coverage, kind))
            continue;
        size_t kept = 0;
        for (size_t j = 0; j < entries->count; j++) {
            const struct observation *record = entries->items[j].observation;
            if (record->body != BODY_NONE || actor_role(record->actor) == ROLE_CLIENT)
                entries->items[kept++] = entries->items[j];
        }
        entries->count = kept;
    }
}
