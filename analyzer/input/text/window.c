#include "window.h"

#include "../delivery.h"

struct window window_open(struct worker *worker, struct input_file *file, struct stream *stream)
{
    struct chunk *chunk = chunk_take(worker->reading, file, CHUNK_SIZE);
    struct window window = {.worker = worker,
                            .file = file,
                            .rest.data = chunk->bytes,
                            .line = 1,
                            .column = 1,
                            .stream = stream,
                            .chunk = chunk};
    window_more(&window);
    return window;
}

void window_close(struct window *window)
{
    window->file->last_line = window_line_number(window);
    chunk_submit(window->worker, window->chunk);
}

struct window window_on_piece(struct worker *worker, struct input_file *file,
                              const struct piece *piece)
{
    return (struct window){.worker = worker,
                           .file = file,
                           .rest = piece->text,
                           .line = piece->line,
                           .column = GREATER(piece->column, 1),
                           .has_ended = true};
}

/* Leaves at least as much room as is kept, so that a long record is copied only a few times. */
static void move_to_new_chunk(struct window *window)
{
    struct chunk *old = window->chunk;
    size_t kept = window->rest.length;
    size_t capacity = LESSER(2 * kept, RECORD_SIZE_LIMIT + CHUNK_SIZE);
    window->chunk = chunk_take(window->worker->reading, window->file, capacity);
    window->rest.data = memcpy(window->chunk->bytes, window->rest.data, kept);
    window->list_start = 0;
    chunk_submit(window->worker, old);
}

bool window_more(struct window *window)
{
    if (window->has_ended)
        return false;
    if (window->rest.length > RECORD_SIZE_LIMIT) {
        window_stop_at_limit(window);
        return false;
    }
    if (window->file->text_bytes)
        move_to_new_chunk(window);

    size_t room = window->chunk->capacity - window->rest.length;
    char *added = window->chunk->bytes + window->rest.length;
    size_t count = stream_read(window->stream, added, room);
    if (!window->file->text_bytes)
        window->is_coloured = has_colours((struct span){added, count});
    window->rest.length +=
        window->is_coloured ? strip_colours(&window->colour_state, added, count) : count;
    window->file->text_bytes += count;
    window->has_ended = count < room;
    return count > 0;
}

struct span window_line(struct window *window, size_t offset)
{
    for (size_t searched = offset; window_has(window, searched); searched = window->rest.length) {
        const char *start = window->rest.data;
        const char *newline = memchr(start + searched, '\n', window->rest.length - searched);
        if (newline)
            return (struct span){start + offset, (size_t)(newline - start) + 1 - offset};
    }
    return span_after(window->rest, LESSER(offset, window->rest.length));
}

void window_pass(struct window *window, size_t length, size_t newlines)
{
    length = LESSER(length, window->rest.length);
    if (newlines) {
        size_t line_start = length;
        while (line_start && window->rest.data[line_start - 1] != '\n')
            line_start--;
        window->line += newlines;
        window->column = 1 + length - line_start;
    } else {
        window->column += length;
    }
    window->rest = span_after(window->rest, length);
}

bool window_pass_blanks(struct window *window)
{
    for (size_t run = 0; window_has(window, 0);) {
        const char *text = window->rest.data;
        size_t length = 0, newlines = 0;
        for (; length < window->rest.length && (is_blank(text[length]) || !text[length]); length++)
            newlines += text[length] == '\n';
        window_pass(window, length, newlines);
        if (window->rest.length)
            return true;
        run = newlines ? 0 : run + length;
        if (run > RECORD_SIZE_LIMIT)
            window_stop_at_limit(window);
    }
    return false;
}

static void emit(struct window *window, struct piece piece)
{
    if (window->is_past_limit)
        return;
    if (window->chunk) {
        LIST_PUSH(NULL, window->chunk->pieces, piece);
        return;
    }
    if (piece.form == PIECE_LINE)
        piece.form = PIECE_JSON; /* it has had its second look */
    deliver_pieces(window->worker, window->file, &piece, 1);
}

void window_emit(struct window *window, struct span text, enum piece_form form, struct hints hints)
{
    uint64_t column = window->column + (uint64_t)(text.data - window->rest.data);
    if (text.length > RECORD_SIZE_LIMIT)
        window_stop_at_limit(window);
    else
        emit(window, (struct piece){text, window_line_number(window),
                                    (uint32_t)LESSER(column, UINT32_MAX), form, hints});
}

void window_emit_copy(struct window *window, struct span text, enum piece_form form, uint32_t line)
{
    if (window->chunk)
        text.data = arena_text(&window->chunk->copies, text.data, text.length);
    emit(window, (struct piece){.text = text, .line = line, .form = form});
}

void window_begin_list(struct window *window)
{
    window->list_start = window->chunk ? window->chunk->pieces.count : 0;
}

void window_hint_list(struct window *window, struct hints hints)
{
    for (size_t i = window->list_start; window->chunk && i < window->chunk->pieces.count; i++) {
        window->chunk->pieces.items[i].hints.kind = hints.kind;
        window->chunk->pieces.items[i].hints.api_version = hints.api_version;
    }
}

void window_note(struct window *window, enum trouble trouble, const char *message)
{
    if (!window->is_past_limit)
        file_note(window->worker->reading, window->file, trouble, window_line_number(window), "%s",
                  message);
}

void window_stop_at_limit(struct window *window)
{
    window_note(window, TROUBLE_LIMIT, "one object or line is longer than the limit of 128 MiB");
    window->has_ended = window->is_past_limit = true;
    window->rest.length = 0;
}
