#include "render/moves.h"

#include "files.h"

#include <unistd.h>

struct search {
    struct arena *arena;
    const char *checkout, *top;
    text_list read, vanished;
};

/* Returns whether anything was added for `path`. */
static bool search_in(struct search *search, const char *path)
{
    struct arena *arena = search->arena;
    for (size_t i = 0; i < search->read.count; i++)
        if (path_within(search->read.items[i], path))
            return false;
    const char *rest = text_or(path_within(search->checkout, path), ".");
    bool is_gone = access(path_resolve(arena, search->top, rest), F_OK) != 0;
    bool has_objects = is_gone && may_hold_objects(file_text(arena, path));
    text_list entries = folder_entries(arena, path);
    for (size_t i = 0; i < entries.count; i++)
        has_objects |= search_in(search, entries.items[i]);
    if (is_gone && has_objects)
        LIST_PUSH(arena, search->vanished, path);
    return has_objects;
}

text_list moves_find_vanished(struct arena *arena, const char *checkout, const char *top,
                              text_list read)
{
    struct search search = {.arena = arena, .checkout = checkout, .top = top, .read = read};
    search_in(&search, checkout);
    return search.vanished;
}

/* A point for each name that both have, and two for each file with the same bytes. */
static size_t likeness(struct arena *arena, const char *old, const char *new)
{
    if (is_file(old) && is_file(new))
        return text_equal(file_text(arena, old).data, file_text(arena, new).data) ? 2 : 0;
    size_t points = 0;
    text_list entries = is_folder(new) ? folder_entries(arena, old) : (text_list){0};
    for (size_t i = 0; i < entries.count; i++) {
        const char *namesake = path_resolve(arena, new, path_within(old, entries.items[i]));
        if (access(namesake, F_OK) == 0)
            points += 1 + likeness(arena, entries.items[i], namesake);
    }
    return points;
}

const char *moves_take_origin(struct arena *arena, text_list *vanished, const char *path)
{
    const char *origin = NULL;
    size_t most = 0;
    struct arena scratch = {0};
    for (size_t i = 0; i < vanished->count; i++) {
        const char *old = vanished->items[i];
        size_t points = likeness(&scratch, old, path);
        points += (points || is_file(old)) && is_file(old) == is_file(path) &&
                  text_equal(strrchr(old, '/'), strrchr(path, '/'));
        origin = points > most ? old : origin;
        most = GREATER(most, points);
        arena_reset(&scratch);
    }
    arena_free(&scratch);

    text_list left = {0};
    for (size_t i = 0; i < vanished->count; i++) {
        const char *old = vanished->items[i];
        if (!origin || !(path_within(origin, old) || path_within(old, origin)))
            LIST_PUSH(arena, left, old);
    }
    *vanished = left;
    return origin;
}
