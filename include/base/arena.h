/* Bump allocation: everything taken from an arena lives until the arena is reset or freed.
 * A zeroed `struct arena` is empty and ready. One thread uses an arena at a time. */
#ifndef ROLLAUDIT_BASE_ARENA_H
#define ROLLAUDIT_BASE_ARENA_H

#include <stdarg.h>
#include <stddef.h>

#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

struct arena {
    struct arena_block *blocks;
    char *next;
    size_t room;
    size_t block_size;
};

/* Zeroed, and aligned to 8 bytes. */
void *arena_alloc(struct arena *arena, size_t count, size_t size);
#define ARENA_NEW(arena, type) ((type *)arena_alloc((arena), 1, sizeof(type)))
#define ARENA_ARRAY(arena, type, count) ((type *)arena_alloc((arena), (count), sizeof(type)))

/* Ends the life of `size` bytes from arena_alloc(), and frees them if they are many. */
void arena_give_back(struct arena *arena, const void *array, size_t size);

void *arena_copy(struct arena *arena, const void *bytes, size_t size);

/* A terminated copy of `length` bytes. */
char *arena_text(struct arena *arena, const char *text, size_t length);
char *arena_format(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_vformat(struct arena *arena, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* Moves all that `donor` holds into `arena`. Pointers stay valid, and `donor` is left empty. */
void arena_adopt(struct arena *arena, struct arena *donor);

/* Ends the life of everything in the arena, but keeps one block for the next use. */
void arena_reset(struct arena *arena);
void arena_free(struct arena *arena);

#endif
