#include "base/arena.h"

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Under AddressSanitizer, an overrun inside a block is caught as it would be on the heap. */
#ifndef __has_feature
#define __has_feature(feature) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
enum { RED_ZONE = 8 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
enum { RED_ZONE = 0 };
#endif

enum { ALIGNMENT = 8, FIRST_BLOCK = 4096, LARGEST_BLOCK = 64 * 1024 };

struct arena_block {
    struct arena_block *next;
    size_t size;
    char bytes[];
};

/* What is never written to of a large, zeroed block takes no memory. */
static struct arena_block *block_new(size_t size, bool is_zeroed)
{
    struct arena_block *block = is_zeroed ? memory_alloc(1, sizeof *block + size)
                                          : memory_resize(NULL, 1, sizeof *block + size);
    block->size = size;
    ASAN_POISON_MEMORY_REGION(block->bytes, size);
    return block;
}

/* It goes behind the current one, whose room is then not wasted. */
static void *take_own_block(struct arena *arena, size_t size, bool is_zeroed)
{
    struct arena_block *block = block_new(size, is_zeroed);
    struct arena_block **link = arena->blocks ? &arena->blocks->next : &arena->blocks;
    block->next = *link;
    *link = block;
    return block->bytes;
}

static void *take_from_new_block(struct arena *arena, size_t size)
{
    size_t usual = arena->block_size ? arena->block_size : FIRST_BLOCK;
    if (size > usual / 4 && arena->blocks)
        return take_own_block(arena, size, false);
    struct arena_block *block = block_new(size > usual ? size : usual, false);
    block->next = arena->blocks;
    arena->blocks = block;
    arena->next = block->bytes + size;
    arena->room = block->size - size;
    arena->block_size = usual < LARGEST_BLOCK ? usual * 2 : usual;
    return block->bytes;
}

static void *take(struct arena *arena, size_t size)
{
    if (size > PTRDIFF_MAX)
        memory_exhausted();
    size_t padded = (size + RED_ZONE + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    void *start = arena->next;
    if (padded < arena->room) {
        arena->next += padded;
        arena->room -= padded;
    } else {
        start = take_from_new_block(arena, padded);
    }
    ASAN_UNPOISON_MEMORY_REGION(start, size);
    return start;
}

void *arena_alloc(struct arena *arena, size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total) || total > PTRDIFF_MAX)
        memory_exhausted();
    if (total < LARGEST_BLOCK)
        return memset(take(arena, total), 0, total);
    void *start = take_own_block(arena, total, true);
    ASAN_UNPOISON_MEMORY_REGION(start, total);
    return start;
}

void arena_give_back(struct arena *arena, const void *array, size_t size)
{
    ASAN_POISON_MEMORY_REGION(array, size);
    if (size < LARGEST_BLOCK || !arena->blocks)
        return;
    for (struct arena_block **link = &arena->blocks->next; *link; link = &(*link)->next) {
        struct arena_block *block = *link;
        if (block->bytes == array) {
            *link = block->next;
            free(block);
            return;
        }
    }
}

void *arena_copy(struct arena *arena, const void *bytes, size_t size)
{
    void *copy = take(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_text(struct arena *arena, const char *text, size_t length)
{
    char *copy = take(arena, length + 1);
    if (length)
        memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

char *arena_vformat(struct arena *arena, const char *format, va_list arguments)
{
    char first_try[256];
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(first_try, sizeof first_try, format, arguments);
    if (length < 0)
        memory_exhausted();
    char *text = take(arena, (size_t)length + 1);
    if ((size_t)length < sizeof first_try)
        memcpy(text, first_try, (size_t)length + 1);
    else
        vsnprintf(text, (size_t)length + 1, format, again);
    va_end(again);
    return text;
}

char *arena_format(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

void arena_adopt(struct arena *arena, struct arena *donor)
{
    if (!arena->blocks) {
        *arena = *donor;
    } else if (donor->blocks) {
        struct arena_block *last = donor->blocks;
        while (last->next)
            last = last->next;
        last->next = arena->blocks->next;
        arena->blocks->next = donor->blocks;
    }
    *donor = (struct arena){0};
}

static void free_blocks(struct arena_block *block)
{
    while (block) {
        struct arena_block *next = block->next;
        free(block);
        block = next;
    }
}

void arena_reset(struct arena *arena)
{
    if (!arena->blocks)
        return;
    free_blocks(arena->blocks->next);
    arena->blocks->next = NULL;
    arena->next = arena->blocks->bytes;
    arena->room = arena->blocks->size;
    ASAN_POISON_MEMORY_REGION(arena->next, arena->room);
}

void arena_free(struct arena *arena)
{
    free_blocks(arena->blocks);
    *arena = (struct arena){0};
}
