/* Gives each record to the life that it is about. The uid decides. A record without one belongs to
 * whichever object bore the name then, and a creation always begins a new life. */
#include "history/builder.h"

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
static bool is_predecessor(const struct dossier *dossier, const struct observation *observation)
{
    moment created = creation_time(observation);
    return dossier && !dossier->life.uid && observation->uid && moment_known(created) &&
           dossier->draft->first_seen < created - CLOCK_SLACK;
}

static struct dossier *identify(struct builder *builder, const struct observation *observation,
                                moment at)
{
    enum kind kind = observation->kind;
    bool is_birth = is_creation(observation);

    /* The server ignores a uid that a client sends with a creation. */
    symbol uid = is_birth && observation->body != BODY_STORED ? NULL : observation->uid;
    struct dossier *dossier = dossier_by_uid(builder, kind, uid);
    if (dossier)
        return dossier;
    dossier = dossier_named(builder, kind, observation->name, at);
    if (is_birth || is_predecessor(dossier, observation) || (kind <= KIND_CUSTOM && !uid))
        return dossier_new(builder, kind, observation->name, uid, at);
    return dossier_for(builder, kind, observation->name, uid, at);
}

static void note_creation_time(struct dossier *dossier, const struct observation *observation,
                               moment at)
{
    if (is_creation(observation))
        dossier->life.created = at;
    else if (!moment_known(dossier->life.created))
        dossier->life.created = creation_time(observation);
    if (moment_known(dossier->life.created))
        dossier_note_sighting(dossier, observation, dossier->life.created);
}

static void file_write(struct builder *builder, struct life_entry entry)
{
    const struct observation *observation = entry.observation;
    struct dossier *dossier = NULL;
    if (!observation_succeeded(observation))
        LIST_PUSH(builder->arena, builder->history->refusals, observation);
    if (!observation_took_effect(observation)) {
        dossier = dossier_named(builder, observation->kind, observation->name, entry.at);
    } else if (!observation->name) {
        LIST_PUSH(&builder->scratch, builder->nameless, entry);
    } else {
        dossier = identify(builder, observation, entry.at);
        dossier_insert(builder, dossier, entry);
        note_creation_time(dossier, observation, entry.at);
    }
    if (dossier)
        LIST_PUSH(builder->arena, dossier->life.records, observation);
}

static struct dump_view *snapshot_of(struct builder *builder, struct table *snapshots,
                                     const struct observation *observation)
{
    const struct capture *capture = observation->details->capture;
    void **slot = table_slot(&builder->scratch, snapshots, TABLE_KEY(capture));
    struct dump_view *snapshot = *slot;
    if (!snapshot) {
        const moment *newest = table_get(&builder->workshop->newest_by_capture, TABLE_KEY(capture));
        *slot = snapshot = ARENA_NEW(&builder->scratch, struct dump_view);
        snapshot->capture = capture;
        snapshot->newest = GREATER(*newest, capture ? capture->taken_at : MOMENT_UNKNOWN);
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
        order = COMPARE(a->details->newest, b->details->newest);
    if (!order)
        order = text_compare(a->name, b->name);
    if (!order)
        order = COMPARE(a->verb, b->verb);
    return order ? order : source_compare(&a->source, &b->source);
}

/* The dump's last sighting of the life, or NULL. Sightings enter `earlier` only when another dump's
 * follows, so with one dump it stays empty. */
static const struct observation *last_sighting_in(struct builder *builder, struct table *earlier,
                                                  const struct dossier *dossier,
                                                  const struct dump_view *snapshot)
{
    if (!dossier->draft->sightings.count)
        return NULL;
    const struct life_entry *last = &LIST_LAST(dossier->draft->sightings);
    if (last->snapshot == snapshot)
        return last->observation;
    const void *passed[] = {dossier, last->snapshot}, *wanted[] = {dossier, snapshot};
    *table_slot(&builder->scratch, earlier, TABLE_KEY(passed)) = (void *)last->observation;
    return table_get(earlier, TABLE_KEY(wanted));
}

static void file_sighting(struct builder *builder, struct table *snapshots, struct table *earlier,
                          const struct observation *observation)
{
    struct dump_view *snapshot = snapshot_of(builder, snapshots, observation);
    moment created = creation_time(observation);
    moment seen = moment_known(created) ? created : GREATER(snapshot->newest, 0);
    struct dossier *dossier = identify(builder, observation, GREATER(snapshot->newest, seen));
    const struct observation *other = last_sighting_in(builder, earlier, dossier, snapshot);
    if (other && other->version == observation->version && other->verb == observation->verb &&
        other->details->newest == observation->details->newest)
        return;
    snapshot->has_repeats |= other != NULL;
    LIST_PUSH(&builder->scratch, dossier->draft->sightings,
              (struct life_entry){observation, seen, 0, snapshot});
    LIST_PUSH(&builder->scratch, snapshot->members, dossier);
    LIST_PUSH(builder->arena, dossier->life.records, observation);
    dossier_note_sighting(dossier, observation, seen);
    note_creation_time(dossier, observation, seen);
}

/* Within one object the version decides, whatever the clocks of two servers say. */
static void order_by_version(life_entry_list *entries)
{
    uint64_t top = 0;
    for (size_t i = 0; i < entries->count; i++) {
        uint64_t version = stored_version(entries->items[i].observation);
        for (size_t at = i, j = i; version && version < top && j-- > 0;) {
            uint64_t other = stored_version(entries->items[j].observation);
            if ((other && other <= version) || entries->items[j].at < entries->items[i].at - MINUTE)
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

void identify_objects(struct builder *builder)
{
    for (size_t i = 0; i < builder->entries.count; i++)
        file_write(builder, builder->entries.items[i]);
    free(builder->entries.items);
    builder->entries = (life_entry_list){0};
    for (size_t i = 0; i < builder->dossiers.count; i++)
        order_by_version(&builder->dossiers.items[i]->draft->entries);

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
