#include "base/table.h"

#include "base/hash.h"

#include <string.h>

/* A slot holds an entry's index plus one. Returns the key's slot, or the empty one where it goes.
 */
static uint32_t *probe(const struct table *table, const void *key, size_t size, uint32_t hash)
{
    size_t mask = table->slot_count - 1;
    for (size_t i = hash & mask;; i = (i + 1) & mask) {
        if (!table->slots[i])
            return &table->slots[i];
        const struct table_entry *entry = &table->entries.items[table->slots[i] - 1];
        if (entry->hash == hash && entry->key_size == size &&
            (!size || memcmp(entry->key, key, size) == 0))
            return &table->slots[i];
    }
}

static void grow(struct arena *arena, struct table *table)
{
    arena_give_back(arena, table->slots, table->slot_count * sizeof *table->slots);
    table->slot_count = table->slot_count ? table->slot_count * 2 : 16;
    table->slots = ARENA_ARRAY(arena, uint32_t, table->slot_count);
    for (size_t i = 0; i < table->entries.count; i++) {
        const struct table_entry *entry = &table->entries.items[i];
        size_t mask = table->slot_count - 1, slot = entry->hash & mask;
        while (table->slots[slot])
            slot = (slot + 1) & mask;
        table->slots[slot] = (uint32_t)i + 1;
    }
}

void *table_get(const struct table *table, const void *key, size_t size)
{
    if (!table->slot_count)
        return NULL;
    uint32_t slot = *probe(table, key, size, (uint32_t)hash_bytes(key, size));
    return slot ? table->entries.items[slot - 1].value : NULL;
}

void **table_slot(struct arena *arena, struct table *table, const void *key, size_t size)
{
    if (table->entries.count * 2 >= table->slot_count)
        grow(arena, table);
    uint32_t hash = (uint32_t)hash_bytes(key, size);
    uint32_t *slot = probe(table, key, size, hash);
    if (!*slot) {
        const struct table_entry *before = table->entries.items;
        LIST_PUSH(arena, table->entries,
                  (struct table_entry){arena_copy(arena, key, size), NULL, (uint32_t)size, hash});
        if (table->entries.items != before)
            arena_give_back(arena, before, (table->entries.count - 1) * sizeof *before);
        *slot = (uint32_t)table->entries.count;
    }
    return &table->entries.items[*slot - 1].value;
}
