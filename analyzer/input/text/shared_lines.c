#include "shared_lines.h"

#include "../delivery.h"
#include "log_line.h"

/* Threads take turns once for each, which costs more than a larger one does in the cache. */
#define BLOCK_SIZE (2 * CHUNK_SIZE)

/* The last line of a block ends beyond it, most often within this. */
enum { OVERHANG = 4096 };

/* A longer line may be a list, which its reader cuts into items. So only a record may be. */
#define LONGEST_RECORD (16 * CHUNK_SIZE)

/* Starting costs a block for each thread, so after a stop this much is read in the usual way. */
#define PAUSE (8 * CHUNK_SIZE)

/* All but the first three members are under the reading's lock. */
struct shared_lines {
    struct input_file *file;
    struct stream *stream;
    uint64_t start;

    uint64_t blocks_begun, blocks_numbered;
    uint64_t end, line; /* of the first line that has no number yet */
    bool has_stopped;
    unsigned helpers;
    struct shared_lines *next;
};

/* Its text and pieces are the worker's. */
struct block {
    uint64_t offset;   /* in the file */
    size_t first, end; /* of its lines */
    bool is_last;
};

static size_t read_on(struct worker *worker, const struct shared_lines *shared,
                      const struct block *block, size_t size)
{
    struct buffer *text = &worker->block;
    buffer_reserve(text, size);
    size_t count = shared->stream->read_at(shared->stream, text->data + text->length, size,
                                           block->offset + text->length);
    text->length += count;
    return count;
}

/* With its newline; 0 if it has none within reach. The text may move. */
static size_t line_length(struct worker *worker, const struct shared_lines *shared,
                          const struct block *block, size_t start)
{
    const struct buffer *text = &worker->block;
    for (size_t searched = start;;) {
        const char *newline = memchr(text->data + searched, '\n', text->length - searched);
        if (newline)
            return (size_t)(newline - text->data) + 1 - start;
        searched = text->length;
        if (searched - start > LONGEST_RECORD ||
            !read_on(worker, shared, block, GREATER(OVERHANG, (searched - start) / 2)))
            return 0;
    }
}

static bool stands_for_itself(struct span line)
{
    return span_starts_with(line, "{") && span_ends_in(line, '}') &&
           !span_starts_with(line, DOCKER_LINE_START) &&
           (line.length < CHUNK_SIZE || span_starts_with(line, AUDIT_RECORD_START));
}

/* A block is read from the byte before it, which tells whether it begins with a line. Until the
 * text has stopped moving, a piece's `line` holds its offset. */
static struct block read_block(struct worker *worker, const struct shared_lines *shared,
                               uint64_t number)
{
    struct block block = {.offset = shared->start + number * BLOCK_SIZE - 1};
    worker->block.length = worker->lines.count = 0;
    size_t count = read_on(worker, shared, &block, BLOCK_SIZE + OVERHANG);
    const char *newline = memchr(worker->block.data, '\n', LESSER(count, BLOCK_SIZE));
    block.is_last = !newline && count < BLOCK_SIZE;
    if (!newline)
        return block;

    block.first = block.end = (size_t)(newline - worker->block.data) + 1;
    while (block.end <= BLOCK_SIZE) {
        size_t length = line_length(worker, shared, &block, block.end);
        struct span line = trim_end((struct span){worker->block.data + block.end, length});
        block.is_last = !stands_for_itself(line);
        if (block.is_last)
            break;
        LIST_PUSH(NULL, worker->lines,
                  (struct piece){.text.length = line.length,
                                 .line = (uint32_t)block.end,
                                 .column = 1,
                                 .form = PIECE_LINE});
        block.end += length;
    }
    return block;
}

/* Returns the number of the block's first line, or 0 if its lines are not to be delivered. */
static uint64_t take_turn(struct worker *worker, struct shared_lines *shared, uint64_t number,
                          const struct block *block)
{
    struct reading *reading = worker->reading;
    while (shared->blocks_numbered != number)
        pthread_cond_wait(&reading->turn_changed, &reading->lock);
    shared->blocks_numbered++;
    pthread_cond_broadcast(&reading->turn_changed);

    /* Blocks fail to meet only where the file is being rewritten. */
    shared->has_stopped |= block->first && block->offset + block->first != shared->end;
    uint64_t line = shared->has_stopped ? 0 : shared->line;
    if (line) {
        shared->line += worker->lines.count;
        shared->end += block->end - block->first;
    }
    shared->has_stopped |= block->is_last;
    return line;
}

static void deliver_block(struct worker *worker, struct input_file *file, const struct block *block,
                          uint64_t first_line)
{
    for (size_t i = 0; i < worker->lines.count; i++) {
        struct piece *piece = &worker->lines.items[i];
        piece->text.data = worker->block.data + piece->line;
        piece->line = (uint32_t)LESSER(first_line + i, UINT32_MAX);
    }
    deliver_pieces(worker, file, worker->lines.items, worker->lines.count);
    reading_count_progress(worker->reading, block->end - block->first);
}

/* Entered, and returns, with the lock held. */
static void work_on(struct worker *worker, struct shared_lines *shared)
{
    pthread_mutex_t *lock = &worker->reading->lock;
    while (!shared->has_stopped) {
        uint64_t number = shared->blocks_begun++;
        pthread_mutex_unlock(lock);
        struct block block = read_block(worker, shared, number);
        pthread_mutex_lock(lock);
        uint64_t first_line = take_turn(worker, shared, number, &block);
        pthread_mutex_unlock(lock);
        if (first_line)
            deliver_block(worker, shared->file, &block, first_line);
        pthread_mutex_lock(lock);
    }
}

bool help_with_shared_lines(struct worker *worker)
{
    struct shared_lines *shared = worker->reading->shared_lines;
    while (shared && shared->has_stopped)
        shared = shared->next;
    if (!shared)
        return false;
    shared->helpers++;
    work_on(worker, shared);
    shared->helpers--;
    pthread_cond_broadcast(&worker->reading->turn_changed);
    return true;
}

static void share(struct worker *worker, struct shared_lines *shared)
{
    struct reading *reading = worker->reading;
    pthread_mutex_lock(&reading->lock);
    shared->next = reading->shared_lines;
    reading->shared_lines = shared;
    pthread_cond_broadcast(&reading->work_changed);

    work_on(worker, shared);
    while (shared->helpers)
        pthread_cond_wait(&reading->turn_changed, &reading->lock);

    struct shared_lines **link = &reading->shared_lines;
    while (*link != shared)
        link = &(*link)->next;
    *link = shared->next;
    pthread_mutex_unlock(&reading->lock);
}

void read_shared_lines(struct window *window)
{
    if (window->has_ended || !window->stream->read_at || window->is_coloured || window->column != 1)
        return;
    uint64_t offset = window->file->text_bytes - window->rest.length;
    if (offset < window->shared_from)
        return;
    struct shared_lines shared = {.file = window->file,
                                  .stream = window->stream,
                                  .start = offset,
                                  .end = offset,
                                  .line = window->line};
    share(window->worker, &shared);

    stream_move_to(window->stream, shared.end);
    window->file->text_bytes = shared.end;
    window->rest.length = 0;
    window->line = shared.line;
    window->shared_from = shared.end + PAUSE;
}
