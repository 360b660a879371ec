/* Puts a namespace's logged writes in the order in which they were stored, and drops repeats.
 *
 * A write is stored between its arrival and its answer. Ordering by arrival keeps every cause
 * before its effect; resourceVersions then settle the writes that overlapped. */
#include "base/memory.h"
#include "history/logged.h"
#include "history/order/order.h"

#include <stdlib.h>

/* Until it is ranked, an entry's `at` is the earliest that it can have been stored. */
static moment arrival(const struct observation *observation)
{
    return moment_known(observation->received) ? observation->received : observation->at;
}

static moment answer(const struct observation *observation)
{
    return GREATER(observation->at, observation->received);
}

uint64_t stored_version(const struct observation *observation)
{
    /* A deletecollection lists its items as they were before. */
    return observation_took_effect(observation) && !observation->is_from_collection
               ? observation->version
               : 0;
}

bool surely_stores(const struct observation *write)
{
    return is_creation(write) ||
           (replaced_version(write) && replaced_version(write) < write->version);
}

int compare_names(const struct observation *a, const struct observation *b)
{
    int order = a->kind != b->kind ? COMPARE(a->kind, b->kind) : text_compare(a->name, b->name);
    return order ? order : text_compare(a->namespace, b->namespace);
}

static int compare_identities(const struct observation *a, const struct observation *b)
{
    int order = text_compare(a->source.audit_id, b->source.audit_id);
    if (!order)
        order = COMPARE(a->kind, b->kind);
    return order ? order : text_compare(a->name, b->name);
}

/* Of repeats, the one that says most comes first. */
static int by_arrival(const void *left, const void *right)
{
    const struct observation *a = ((const struct life_entry *)left)->observation;
    const struct observation *b = ((const struct life_entry *)right)->observation;
    if (arrival(a) != arrival(b))
        return COMPARE(arrival(a), arrival(b));
    int order = compare_identities(a, b);
    if (!order)
        order = a->body != b->body ? COMPARE(b->body, a->body) : COMPARE(a->at, b->at);
    return order ? order : source_compare(&a->source, &b->source);
}

static int by_version(const void *left, const void *right)
{
    const struct life_entry *a = *(struct life_entry *const *)left,
                            *b = *(struct life_entry *const *)right;
    int order = COMPARE(a->observation->version, b->observation->version);
    return order ? order : COMPARE(a, b);
}

static int by_storing(const void *left, const void *right)
{
    const struct life_entry *a = left, *b = right;
    if (a->at != b->at)
        return COMPARE(a->at, b->at);
    int order = COMPARE(stored_version(a->observation), stored_version(b->observation));
    return order ? order : COMPARE(a->rank, b->rank);
}

static bool is_repeat(const struct observation *a, const struct observation *b)
{
    return arrival(a) == arrival(b) && a->verb == b->verb && compare_identities(a, b) == 0;
}

static void drop_repeats(life_entry_list *entries)
{
    size_t kept = 0;
    for (size_t i = 0; i < entries->count; i++) {
        if (kept && is_repeat(entries->items[kept - 1].observation, entries->items[i].observation))
            continue;
        entries->items[kept] = entries->items[i];
        entries->items[kept].rank = (uint32_t)kept;
        kept++;
    }
    entries->count = kept;
}

static void respect_versions(struct builder *builder)
{
    LIST(struct life_entry *) versioned = {0};
    for (size_t i = 0; i < builder->entries.count; i++) {
        if (stored_version(builder->entries.items[i].observation))
            LIST_PUSH(NULL, versioned, &builder->entries.items[i]);
    }
    LIST_SORT(versioned, by_version);
    for (size_t i = 1; i < versioned.count; i++) {
        const struct life_entry *earlier = versioned.items[i - 1];
        struct life_entry *entry = versioned.items[i];
        bool is_comparable = surely_stores(earlier->observation);
        if (earlier->at > entry->at &&
            earlier->at <=
                answer(entry->observation) + (is_comparable ? REQUEST_TIMEOUT : VERSION_TOLERANCE))
            entry->at = earlier->at;
    }
    free(versioned.items);
}

static void note_logged(struct builder *builder, const struct observation *write)
{
    bool is_status = write->subresource == SUBRESOURCE_STATUS;
    count_write(builder->writes, write);
    if (is_status)
        builder->status_logged |= KIND_BIT(write->kind);
    if (write->kind == KIND_REPLICA_SET && (is_status || write->verb == VERB_UPDATE))
        builder->has_set_updates = true;
    builder->has_unnamed_log |= !write->cluster;
}

/* Each write is shown at its answer, or at that of a later write which overtook it. */
static void rank_and_date(struct builder *builder)
{
    moment latest = MOMENT_NEVER;
    for (size_t i = builder->entries.count; i-- > 0;) {
        struct life_entry *entry = &builder->entries.items[i];
        latest = LESSER(latest, answer(entry->observation));
        entry->at = latest;
        entry->rank = (uint32_t)i + 1;
        builder_note_time(builder, latest);
        note_logged(builder, entry->observation);
    }
}

void builder_note_time(struct builder *builder, moment at)
{
    if (!moment_known(at))
        return;
    builder->start = LESSER(builder->start, at);
    builder->history->end = GREATER(builder->history->end, at);
}

void order_records(struct builder *builder)
{
    builder->start = MOMENT_NEVER;
    builder->history->end = MOMENT_UNKNOWN;
    life_entry_list *entries = &builder->entries;
    entries->capacity = builder->observations.count;
    entries->items = memory_alloc(entries->capacity, sizeof *entries->items);
    for (size_t i = 0; i < builder->observations.count; i++) {
        const struct observation *observation = observation_in_turn(&builder->observations, i);
        if (observation_is_logged(observation) && observation->kind != KIND_EVENT &&
            moment_known(arrival(observation)))
            LIST_PUSH(NULL, *entries,
                      (struct life_entry){observation, arrival(observation), 0, NULL});
    }
    builder->is_logged = entries->count > 0;
    LIST_SORT(*entries, by_arrival);
    drop_repeats(entries);
    respect_versions(builder);
    LIST_SORT(*entries, by_storing);
    rank_and_date(builder);
}
