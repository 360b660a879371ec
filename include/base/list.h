/* Typed growable arrays. A zeroed list is empty. A list grows in one arena, or on the heap if
 * that arena is NULL (then free its `items`). Growing moves the items. */
#ifndef ROLLAUDIT_BASE_LIST_H
#define ROLLAUDIT_BASE_LIST_H

#include "base/arena.h"

#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* `list` is evaluated more than once, and the value must not point into it. */
#define LIST_PUSH(arena, list, ...)                                                                \
    do {                                                                                           \
        if ((list).count == (list).capacity)                                                       \
            (list).items =                                                                         \
                list_grow((arena), (list).items, &(list).capacity, sizeof *(list).items);          \
        (list).items[(list).count] = (__VA_ARGS__);                                                \
        (list).count++;                                                                            \
    } while (0)

/* Makes room for `extra` more items, and no more than that. For a list in an arena. */
#define LIST_RESERVE(arena, list, extra)                                                           \
    ((list).items = list_move((arena), (list).items, (list).count, sizeof *(list).items,           \
                              (list).capacity = (list).count + (extra)))

/* Copies the items into an arena that outlives the one in which the list grew. */
#define LIST_MOVE(arena, list) LIST_RESERVE(arena, list, 0)

#define LIST_LAST(list) ((list).items[(list).count - 1])

/* Equal items keep their order, which threads may have decided, so `compare` must tell any two
 * different items apart. */
#define LIST_SORT(list, compare)                                                                   \
    list_sort((list).items, (list).count, sizeof *(list).items, (compare))

typedef LIST(const char *) text_list;

/* By their bytes. */
void text_list_sort(text_list *texts);

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* -1, 0 or 1, for comparison functions. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))

void *list_grow(struct arena *arena, void *items, size_t *capacity, size_t size);
void *list_move(struct arena *arena, const void *items, size_t count, size_t size, size_t capacity);
void list_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

#endif
