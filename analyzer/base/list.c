#include "base/list.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

void *list_grow(struct arena *arena, void *items, size_t *capacity, size_t size)
{
    size_t held = *capacity;
    /* Many lists stay short, and an arena takes no room back. */
    *capacity = held ? held * 2 : arena && size > 2 * sizeof(void *) ? 1 : arena ? 2 : 4;
    if (!arena)
        return memory_resize(items, *capacity, size);
    void *larger = arena_alloc(arena, *capacity, size);
    return held ? memcpy(larger, items, held * size) : larger;
}

void *list_move(struct arena *arena, const void *items, size_t count, size_t size, size_t capacity)
{
    if (!capacity)
        return NULL;
    void *moved = arena_alloc(arena, capacity, size);
    return count ? memcpy(moved, items, count * size) : moved;
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void text_list_sort(text_list *texts)
{
    LIST_SORT(*texts, compare_texts);
}
