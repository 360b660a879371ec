/* Gives each record to the life that it is about. The uid decides. A record without one belongs to
 * whichever object bore the name then, and a creation always begins a new life. */
#include "history/order/order.h"

#include <stdlib.h>

static moment creation_time(const struct observation *observation)
{
    const struct facts *facts = observation->facts;
    bool is_told = facts && observation->verb != VERB_CREATE && (facts->known & FACT_CREATED);
    return is_told ? facts->created : MOMENT_UNKNOWN;
}

bool is_creation(const struct observation *observation)
{
    /* An apply creates what is not there yet, and then answers 201. */
    return observation->subresource == SUBRESOURCE_NONE && observation_is_logged(observation) &&
           (observation->verb == VERB_CREATE || observation->code == HTTP_CREATED);
}

/* Whether a life with no uid is older than the object that the record shows. */
static bool is_predecessor(const struct tracked_object *tracked,
                           const struct observation *observation)
{
    moment created = creation_time(observation);
    return tracked && !tracked->life.uid && observation->uid && moment_known(created) &&
           tracked->working->first_seen < created - CLOCK_SLACK;
}

static struct tracked_object *identify(struct builder *builder,
                                       const struct observation *observation, moment at)
{
    enum kind kind = observation->kind;
    bool is_birth = is_creation(observation);

    /* The server ignores a uid that a client sends with a creation. */
    symbol uid = is_birth && observation->body != BODY_STORED ? NULL : observation->uid;
    struct tracked_object *tracked = tracked_by_uid(builder, kind, uid);
    if (tracked)
        return tracked;
    tracked = tracked_named(builder, kind, observation->name, at);
    if (is_birth || is_predecessor(tracked, observation) || (kind <= KIND_CUSTOM && !uid))
        return tracked_new(builder, kind, observation->name, uid, at);
    return tracked_for(builder, kind, observation->name, uid, at);
}

static void note_creation_time(struct tracked_object *tracked,
                               const struct observation *observation, moment at)
{
    if (is_creation(observation))
        tracked->life.created = at;
    else if (!moment_known(tracked->life.created))
        tracked->life.created = creation_time(observation);
    if (moment_known(tracked->life.created))
        tracked_note_sighting(tracked, observation, tracked->life.created);
}

static void file_write(struct builder *builder, struct arena *growth, struct life_entry entry)
{
    const struct observation *observation = entry.observation;
    struct tracked_object *tracked = NULL;
    if (!observation_succeeded(observation))
        LIST_PUSH(builder->arena, builder->history->refusals, observation);
    if (!observation_took_effect(observation)) {
        tracked = tracked_named(builder, observation->kind, observation->name, entry.at);
    } else if (!observation->name) {
        LIST_PUSH(&builder->scratch, builder->nameless, entry);
    } else {
        tracked = identify(builder, observation, entry.at);
        tracked_insert(growth, tracked, entry);
        note_creation_time(tracked, observation, entry.at);
    }
    if (tracked)
        LIST_PUSH(growth, tracked->life.records, observation);
}

static struct dump_view *snapshot_of(struct builder *builder, struct table *snapshots,
                                     const struct observation *observation)
{
    const struct capture *capture = observation->details->capture;
    void **slot = table_slot(&builder->scratch, snapshots, TABLE_KEY(capture));
    struct dump_view *snapshot = *slot;
    if (!snapshot) {
        *slot = snapshot = ARENA_NEW(&builder->scratch, struct dump_view);
        snapshot->capture = capture;
        snapshot->newest = capture_time(builder->shared, capture);
        snapshot->outdated_at = MOMENT_NEVER;
        LIST_PUSH(&builder->scratch, builder->snapshots, snapshot);
    }
    snapshot->kinds |= KIND_BIT(observation->kind);
    snapshot->top_version = GREATER(snapshot->top_version, observation->version);
    snapshot->is_stream |= observation->details->watch != WATCH_NONE;
    return snapshot;
}

static int by_version(const void *left, const void *right)
{
    const struct observation *a = *(const struct observation *const *)left;
    const struct observation *b = *(const struct observation *const *)right;
    int order = COMPARE(a->version, b->version);
    if (!order)
        order = COMPARE(observation_newest(a), observation_newest(b));
    if (!order)
        order = text_compare(a->name, b->name);
    if (!order)
        order = COMPARE(a->verb, b->verb);
    return order ? order : source_compare(&a->source, &b->source);
}

/* The dump's last sighting of the life, or NULL. Sightings enter `earlier` only when another dump's
 * follows, so with one dump it stays empty. */
static const struct observation *last_sighting_in(struct builder *builder, struct table *earlier,
                                                  const struct tracked_object *tracked,
                                                  const struct dump_view *snapshot)
{
    if (!tracked->working->sightings.count)
        return NULL;
    const struct life_entry *last = &LIST_LAST(tracked->working->sightings);
    if (last->snapshot == snapshot)
        return last->observation;
    const void *passed[] = {tracked, last->snapshot}, *wanted[] = {tracked, snapshot};
    *table_slot(&builder->scratch, earlier, TABLE_KEY(passed)) = (void *)last->observation;
    return table_get(earlier, TABLE_KEY(wanted));
}

static void file_sighting(struct builder *builder, struct table *snapshots, struct table *earlier,
                          const struct observation *observation)
{
    struct dump_view *snapshot = snapshot_of(builder, snapshots, observation);
    moment created = creation_time(observation);
    moment seen = moment_known(created) ? created : GREATER(snapshot->newest, 0);
    struct tracked_object *tracked =
        identify(builder, observation, GREATER(snapshot->newest, seen));
    const struct observation *other = last_sighting_in(builder, earlier, tracked, snapshot);
    if (other && other->version == observation->version && other->verb == observation->verb &&
        observation_newest(other) == observation_newest(observation))
        return;
    snapshot->has_repeats |= other != NULL;
    LIST_PUSH(&builder->scratch, tracked->working->sightings,
              (struct life_entry){observation, seen, 0, snapshot});
    LIST_PUSH(&builder->scratch, snapshot->members, tracked);
    LIST_PUSH(&builder->scratch, tracked->life.records, observation);
    tracked_note_sighting(tracked, observation, seen);
    note_creation_time(tracked, observation, seen);
}

/* Within one object the version decides, whatever the clocks of two servers say. */
static void order_by_version(life_entry_list *entries)
{
    uint64_t top = 0;
    for (size_t i = 0; i < entries->count; i++) {
        uint64_t version = stored_version(entries->items[i].observation);
        for (size_t at = i, j = i; version && version < top && j-- > 0;) {
            uint64_t other = stored_version(entries->items[j].observation);
            if ((other && other <= version) ||
                entries->items[j].at < entries->items[i].at - REQUEST_TIMEOUT)
                break;
            if (other) {
                const struct observation *later = entries->items[j].observation;
                entries->items[j].observation = entries->items[at].observation;
                entries->items[at].observation = later;
                at = j;
            }
        }
        top = GREATER(top, version);
    }
}

static int64_t generation_in(const struct observation *write)
{
    const struct facts *facts = write->facts;
    bool is_told = facts && write->subresource == SUBRESOURCE_STATUS && replaced_version(write) &&
                   (facts->known & FACT_GENERATION);
    return is_told ? facts->generation : 0;
}

/* With no versions, a status that still bears the old generation was stored before a patch that it
 * overlaps: else it would have been refused. */
static void order_by_generation(life_entry_list *entries)
{
    for (size_t i = 2; i < entries->count; i++) {
        const struct observation *patch = entries->items[i - 1].observation;
        const struct observation *status = entries->items[i].observation;
        if (patch->verb == VERB_PATCH && !patch->version && status->received < patch->at &&
            generation_in(status) &&
            generation_in(status) == generation_in(entries->items[i - 2].observation)) {
            entries->items[i - 1].observation = status;
            entries->items[i].observation = patch;
        }
    }
}

/* Every namespace's scratch is held at once, and growing the lists there would triple them. */
static void file_writes(struct builder *builder)
{
    struct arena growth = {0};
    for (size_t i = 0; i < builder->entries.count; i++)
        file_write(builder, &growth, builder->entries.items[i]);
    free(builder->entries.items);
    builder->entries = (life_entry_list){0};
    for (size_t i = 0; i < builder->objects.count; i++) {
        struct tracked_object *tracked = builder->objects.items[i];
        LIST_MOVE(&builder->scratch, tracked->working->entries);
        LIST_MOVE(&builder->scratch, tracked->life.records);
        order_by_version(&tracked->working->entries);
        order_by_generation(&tracked->working->entries);
    }
    arena_free(&growth);
}

void identify_objects(struct builder *builder)
{
    file_writes(builder);
    observation_list dumped = {0};
    for (size_t i = 0; i < builder->observations.count; i++) {
        const struct observation *observation = builder->observations.items[i];
        if (!observation_is_logged(observation) && observation->kind != KIND_EVENT)
            LIST_PUSH(&builder->scratch, dumped, observation);
    }
    LIST_SORT(dumped, by_version);
    struct table snapshots = {0}, earlier = {0};
    for (size_t i = 0; i < dumped.count; i++)
        file_sighting(builder, &snapshots, &earlier, dumped.items[i]);
}
