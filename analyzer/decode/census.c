#include "census.h"

#include "base/memory.h"

#include <stdlib.h>

enum { EXACT_UP_TO = 1000000, MOST_HELD = 16384 };

enum object_set { SET_UIDS, SET_NAMES, SET_NAMES_WITH_UID, SET_COUNT };

static const char *const set_names[SET_COUNT] = {"uids", "names", "namesWithUid"};

#define RECORDS "records"
#define TRUNCATED "truncatedRecords"

struct kind_census {
    const char *name;
    struct distinct sets[SET_COUNT];
};

void census_begin(struct census *census)
{
    *census = (struct census){.records.limit = EXACT_UP_TO, .truncated.limit = EXACT_UP_TO};
    if (pthread_mutex_init(&census->lock, NULL))
        memory_exhausted();
}

static struct kind_census *census_of_kind(struct census *census, const char *name)
{
    void **slot = table_slot(&census->arena, &census->kinds, name, strlen(name));
    if (!*slot) {
        struct kind_census *kind = *slot = ARENA_NEW(&census->arena, struct kind_census);
        kind->name = name;
        for (size_t i = 0; i < SET_COUNT; i++)
            kind->sets[i].limit = EXACT_UP_TO;
    }
    return *slot;
}

static void add_object(struct kind_census *kind, const struct census_entry *entry)
{
    if (entry->uid)
        distinct_add(&kind->sets[SET_UIDS], entry->uid);
    if (entry->name)
        distinct_add(&kind->sets[entry->uid ? SET_NAMES_WITH_UID : SET_NAMES], entry->name);
}

/* Entered with the lock held, which it releases. */
static void hand_over(struct census_taker *taker)
{
    struct census *census = taker->census;
    struct kind_census *kind = NULL;
    for (size_t i = 0; i < taker->objects.count; i++) {
        const struct census_entry *entry = &taker->objects.items[i];
        if (!kind || entry->kind_name != entry[-1].kind_name)
            kind = census_of_kind(census, entry->kind_name);
        add_object(kind, entry);
    }
    for (size_t i = 0; i < taker->records.count; i++)
        distinct_add(&census->records, taker->records.items[i]);
    pthread_mutex_unlock(&census->lock);
    taker->records.count = taker->objects.count = 0;
}

/* While another thread sorts the digests, this one reads on. */
static void offer(struct census_taker *taker)
{
    size_t held = taker->records.count + taker->objects.count;
    pthread_mutex_t *lock = &taker->census->lock;
    if (held % CENSUS_BATCH == 0 &&
        (held < MOST_HELD ? pthread_mutex_trylock(lock) : pthread_mutex_lock(lock)) == 0)
        hand_over(taker);
}

void census_flush(struct census_taker *taker)
{
    pthread_mutex_lock(&taker->census->lock);
    hand_over(taker);
    free(taker->records.items);
    free(taker->objects.items);
}

void census_count_record(struct census_taker *taker, struct span audit_id)
{
    LIST_PUSH(NULL, taker->records, distinct_digest(audit_id));
    offer(taker);
}

void census_count_truncated(struct census_taker *taker, struct span audit_id)
{
    pthread_mutex_lock(&taker->census->lock);
    distinct_add(&taker->census->truncated, distinct_digest(audit_id));
    pthread_mutex_unlock(&taker->census->lock);
}

void census_count_named(struct census_taker *taker, const char *kind_name, struct census_name name)
{
    struct census_entry entry = {.kind_name = kind_name};
    if (name.name.length)
        entry.name = distinct_digest(name.name) + 3 * distinct_digest(name.namespace) +
                     5 * distinct_digest(name.cluster);
    if (name.uid.length)
        entry.uid = distinct_digest(name.uid);
    LIST_PUSH(NULL, taker->objects, entry);
    offer(taker);
}

void census_count_object(struct census_taker *taker, const char *kind_name, struct census_key key)
{
    size_t slot = (uintptr_t)key.name / sizeof(void *) % CENSUS_BATCH;
    if (taker->recent[slot].kind_name == kind_name &&
        memcmp(&taker->recent[slot].key, &key, sizeof key) == 0)
        return;
    taker->recent[slot].kind_name = kind_name;
    taker->recent[slot].key = key;
    census_count_named(taker, kind_name,
                       (struct census_name){symbol_span(key.cluster), symbol_span(key.namespace),
                                            symbol_span(key.name), symbol_span(key.uid)});
}

static struct distinct *find_set(struct census *census, const struct digest_set *set)
{
    for (size_t i = 0; set->kind_name && i < SET_COUNT; i++)
        if (text_equal(set->of, set_names[i]))
            return &census_of_kind(census, set->kind_name)->sets[i];
    return text_equal(set->of, RECORDS)     ? &census->records
           : text_equal(set->of, TRUNCATED) ? &census->truncated
                                            : NULL;
}

bool census_add_set(struct census *census, const struct digest_set *set)
{
    pthread_mutex_lock(&census->lock);
    struct distinct *distinct = find_set(census, set);
    if (distinct)
        distinct_narrow(distinct, set->sample_bits);
    if (distinct && set->count)
        distinct_add_all(distinct, set->digests, set->count);
    pthread_mutex_unlock(&census->lock);
    return distinct != NULL;
}

/* The set is settled. */
static void finish_set(struct distinct *distinct, struct digest_set set, struct arena *arena,
                       digest_sets *sets)
{
    if (sets) {
        set.sample_bits = distinct->sample_bits;
        set.count = distinct->settled;
        set.digests = arena_copy(arena, distinct->digests.items, set.count * sizeof *set.digests);
        LIST_PUSH(arena, *sets, set);
    }
    distinct_free(distinct);
}

static struct kind_total finish_kind(struct kind_census *kind, struct run *run, digest_sets *sets)
{
    for (size_t i = 0; i < SET_COUNT; i++)
        distinct_settle(&kind->sets[i]);
    struct kind_total total = {
        intern(run->symbols, kind->name),
        distinct_count(&kind->sets[SET_UIDS]) +
            distinct_count_except(&kind->sets[SET_NAMES], &kind->sets[SET_NAMES_WITH_UID])};
    for (size_t i = 0; i < SET_COUNT; i++)
        finish_set(&kind->sets[i],
                   (struct digest_set){.of = set_names[i], .kind_name = total.kind_name},
                   &run->arena, sets);
    return total;
}

static int compare_kinds(const void *left, const void *right)
{
    const struct kind_census *a = ((const struct table_entry *)left)->value;
    const struct kind_census *b = ((const struct table_entry *)right)->value;
    return text_compare(a->name, b->name);
}

void census_finish(struct census *census, struct run *run, struct evidence *evidence,
                   digest_sets *sets)
{
    distinct_settle(&census->records);
    distinct_settle(&census->truncated);
    evidence->audit_records = distinct_count(&census->records);
    evidence->audit_records_estimated = distinct_is_estimate(&census->records);
    evidence->truncated_records = distinct_count(&census->truncated);
    finish_set(&census->records, (struct digest_set){.of = RECORDS}, &run->arena, sets);
    finish_set(&census->truncated, (struct digest_set){.of = TRUNCATED}, &run->arena, sets);

    LIST_SORT(census->kinds.entries, compare_kinds); /* nothing is looked up any more */
    for (size_t i = 0; i < census->kinds.entries.count; i++) {
        struct kind_total total = finish_kind(census->kinds.entries.items[i].value, run, sets);
        if (total.count)
            LIST_PUSH(&run->arena, evidence->objects, total);
    }
    arena_free(&census->arena);
    pthread_mutex_destroy(&census->lock);
}
