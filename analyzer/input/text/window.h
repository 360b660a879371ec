/* The part of a text that is in memory, and the place reached in it. Pieces are cut from it without
 * copying: when more is read, the old bytes leave with their pieces as a chunk.
 *
 * Whatever may read more moves `rest`, so hold offsets from its start, not pointers. */
#ifndef ROLLAUDIT_INPUT_TEXT_WINDOW_H
#define ROLLAUDIT_INPUT_TEXT_WINDOW_H

#include "../bytes/stream.h"
#include "../chunk.h"
#include "base/span.h"
#include "colours.h"

struct window {
    struct worker *worker;
    struct input_file *file;
    struct span rest;      /* read, and not yet passed */
    uint64_t line, column; /* of its first byte */
    bool has_ended;        /* nothing follows `rest` */
    bool is_past_limit;
    bool is_coloured; /* its start had colour codes, so they are taken out of all of it */
    enum colour_state colour_state;

    struct stream *stream;
    struct chunk *chunk;
    uint64_t shared_from; /* the offset from which threads may share the reading again */
    size_t list_start;    /* the first piece of the chunk that belongs to the list being read */
};

struct window window_open(struct worker *worker, struct input_file *file, struct stream *stream);
void window_close(struct window *window);

/* A window on a piece, to cut it further. What is emitted is delivered at once. */
struct window window_on_piece(struct worker *worker, struct input_file *file,
                              const struct piece *piece);

/* Adds to `rest`. False at the end, and if `rest` is past the limit for one record, which it notes
 * and then drops. */
bool window_more(struct window *window);

/* Whether `rest` has a byte at `offset`, after reading more if need be. */
static inline bool window_has(struct window *window, size_t offset)
{
    while (offset >= window->rest.length)
        if (!window_more(window))
            return false;
    return true;
}

/* The line that begins at `offset`, with its newline; empty at the end. */
struct span window_line(struct window *window, size_t offset);

/* Passes `length` bytes, of which `newlines` are line ends. */
void window_pass(struct window *window, size_t length, size_t newlines);

/* Passes white space, and the NUL bytes that log rotation leaves. False at the end. */
bool window_pass_blanks(struct window *window);

/* Passes the line that window_line() gave for offset 0. */
static inline void window_pass_line(struct window *window, struct span line)
{
    window_pass(window, line.length, span_ends_in(line, '\n'));
}

static inline uint32_t window_line_number(const struct window *window)
{
    return (uint32_t)LESSER(window->line, UINT32_MAX);
}

/* `text` lies in `rest`, and begins on its first line. */
void window_emit(struct window *window, struct span text, enum piece_form form, struct hints hints);

/* For JSON that was put together from parts, the first of them on `line`. */
void window_emit_copy(struct window *window, struct span text, enum piece_form form, uint32_t line);

/* Sorted keys put a list's kind after its items. It still reaches those that have not left. */
void window_begin_list(struct window *window);
void window_hint_list(struct window *window, struct hints hints);

/* Notes trouble on the current line. */
void window_note(struct window *window, enum trouble trouble, const char *message);

/* Notes that one record is too long, and ends the text. */
void window_stop_at_limit(struct window *window);

#endif
