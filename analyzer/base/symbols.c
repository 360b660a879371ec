/* Looking up a known symbol takes no lock: slots are only ever filled, and an outgrown table stays
 * readable. A miss is settled under the shard's lock. */
#include "base/symbols.h"

#include "base/arena.h"
#include "base/hash.h"
#include "base/memory.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { SHARD_BITS = 3, SHARDS = 1 << SHARD_BITS, FIRST_SLOTS = 128 };

struct entry {
    uint64_t length;
    char bytes[];
};

/* Hashes stand apart, so that a search reads no entry but the one that it finds. A slot's hash is
 * written last, and is never 0. */
struct slots {
    size_t mask;
    struct slots *outgrown; /* the one before, which another thread may still be reading */
    const struct entry **entries;
    _Atomic uint32_t hashes[];
};

struct shard {
    pthread_mutex_t lock;
    struct arena arena;
    size_t count;
};

struct symbols {
    _Atomic(struct slots *) slots[SHARDS];
    struct shard shards[SHARDS];
};

static struct slots *slots_new(size_t count)
{
    struct slots *slots = memory_alloc(1, sizeof *slots + count * sizeof slots->hashes[0]);
    slots->entries = memory_alloc(count, sizeof(const struct entry *));
    slots->mask = count - 1;
    return slots;
}

static void slots_free(struct slots *slots)
{
    while (slots) {
        struct slots *outgrown = slots->outgrown;
        free(slots->entries);
        free(slots);
        slots = outgrown;
    }
}

struct symbols *symbols_new(void)
{
    struct symbols *symbols = memory_alloc(1, sizeof *symbols);
    for (size_t i = 0; i < SHARDS; i++) {
        if (pthread_mutex_init(&symbols->shards[i].lock, NULL))
            memory_exhausted();
        atomic_init(&symbols->slots[i], slots_new(FIRST_SLOTS));
    }
    return symbols;
}

void symbols_trim(struct symbols *symbols)
{
    for (size_t i = 0; i < SHARDS; i++) {
        struct slots *slots = atomic_load(&symbols->slots[i]);
        slots_free(slots->outgrown);
        slots->outgrown = NULL;
    }
}

void symbols_free(struct symbols *symbols)
{
    for (size_t i = 0; symbols && i < SHARDS; i++) {
        pthread_mutex_destroy(&symbols->shards[i].lock);
        arena_free(&symbols->shards[i].arena);
        slots_free(atomic_load(&symbols->slots[i]));
    }
    free(symbols);
}

static const struct entry *find(struct slots *slots, uint32_t hash, struct span key)
{
    __builtin_prefetch(&slots->entries[hash & slots->mask]);
    for (size_t i = hash & slots->mask;; i = (i + 1) & slots->mask) {
        uint32_t found = atomic_load_explicit(&slots->hashes[i], memory_order_acquire);
        if (!found)
            return NULL;
        if (found == hash && slots->entries[i]->length == key.length &&
            memcmp(slots->entries[i]->bytes, key.data, key.length) == 0)
            return slots->entries[i];
    }
}

static void place(struct slots *slots, uint32_t hash, const struct entry *entry)
{
    size_t i = hash & slots->mask;
    while (atomic_load_explicit(&slots->hashes[i], memory_order_relaxed))
        i = (i + 1) & slots->mask;
    slots->entries[i] = entry;
    atomic_store_explicit(&slots->hashes[i], hash, memory_order_release);
}

static struct slots *doubled(struct slots *slots)
{
    struct slots *larger = slots_new((slots->mask + 1) * 2);
    larger->outgrown = slots;
    for (size_t i = 0; i <= slots->mask; i++) {
        uint32_t hash = atomic_load_explicit(&slots->hashes[i], memory_order_relaxed);
        if (hash)
            place(larger, hash, slots->entries[i]);
    }
    return larger;
}

static const struct entry *insert(struct symbols *symbols, size_t index, uint32_t hash,
                                  struct span key)
{
    struct shard *shard = &symbols->shards[index];
    struct slots *slots = atomic_load(&symbols->slots[index]);
    const struct entry *known = find(slots, hash, key);
    if (known)
        return known;
    if (++shard->count > slots->mask / 4 * 3) {
        slots = doubled(slots);
        atomic_store(&symbols->slots[index], slots);
    }
    struct entry *entry = arena_alloc(&shard->arena, 1, sizeof *entry + key.length + 1);
    entry->length = key.length;
    memcpy(entry->bytes, key.data, key.length);
    place(slots, hash, entry);
    return entry;
}

static uint64_t hash_of(struct span key)
{
    return hash_bytes(key.data, key.length) | UINT32_C(1) << 31;
}

static symbol find_or_insert(struct symbols *symbols, uint64_t hash, struct span key)
{
    size_t index = (size_t)(hash >> (64 - SHARD_BITS));
    struct slots *slots = atomic_load_explicit(&symbols->slots[index], memory_order_acquire);
    const struct entry *entry = find(slots, (uint32_t)hash, key);
    if (!entry) {
        pthread_mutex_lock(&symbols->shards[index].lock);
        entry = insert(symbols, index, (uint32_t)hash, key);
        pthread_mutex_unlock(&symbols->shards[index].lock);
    }
    return entry->bytes;
}

symbol intern_bytes(struct symbols *symbols, const void *bytes, size_t length)
{
    struct span key = {length ? bytes : "", length};
    return find_or_insert(symbols, hash_of(key), key);
}

symbol intern_cached(struct symbols *symbols, struct symbol_cache *cache, struct span bytes)
{
    uint64_t hash = hash_of(bytes);
    size_t i = hash % SYMBOL_CACHE_SIZE;
    if (cache->slots[i].hash != hash || symbol_span(cache->slots[i].text).length != bytes.length ||
        memcmp(cache->slots[i].text, bytes.data, bytes.length) != 0) {
        cache->slots[i].hash = hash;
        cache->slots[i].text = find_or_insert(symbols, hash, bytes);
    }
    return cache->slots[i].text;
}

symbol intern(struct symbols *symbols, const char *text)
{
    return text ? intern_bytes(symbols, text, strlen(text)) : NULL;
}

struct span symbol_span(symbol text)
{
    if (!text)
        return (struct span){0};
    const struct entry *entry = (const void *)(text - offsetof(struct entry, bytes));
    return (struct span){text, (size_t)entry->length};
}
