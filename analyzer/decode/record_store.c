#include "record_store.h"

#include "base/memory.h"
#include "base/span.h"

#include <stdlib.h>
#include <zstd.h>

/* A larger block would be mapped anew each time that one is opened. */
enum { BLOCK_SIZE = 384 * 1024, QUICK_LEVEL = 1 };

static void close_block(struct record_store *store, struct arena *arena)
{
    if (!store->bytes.length)
        return;
    if (!store->compressor)
        store->compressor = memory_checked(ZSTD_createCCtx());
    size_t room = ZSTD_compressBound(store->bytes.length);
    buffer_reserve(&store->packed, room);
    size_t length = ZSTD_compressCCtx(store->compressor, store->packed.data, room,
                                      store->bytes.data, store->bytes.length, QUICK_LEVEL);
    if (ZSTD_isError(length))
        memory_exhausted();
    store->open.packed = (struct span){arena_copy(arena, store->packed.data, length), length};
    store->open.size = store->bytes.length;
    LIST_PUSH(NULL, store->blocks, store->open);
    buffer_truncate(&store->bytes, 0);
}

static bool goes_on(const struct record_store *store, const struct record *record)
{
    struct source last = {store->open.file, NULL, store->last.line, store->last.column};
    return store->bytes.length && store->bytes.length < BLOCK_SIZE &&
           store->open.capture == record->capture && last.file == record->source.file &&
           source_compare(&last, &record->source) <= 0;
}

void record_store_add(struct record_store *store, struct arena *arena, const struct record *record,
                      struct stored_record stored)
{
    if (!goes_on(store, record)) {
        close_block(store, arena);
        store->open = (struct record_block){.file = record->source.file,
                                            .capture = record->capture,
                                            .line = record->source.line,
                                            .column = record->source.column};
    }
    stored.head.line = record->source.line;
    stored.head.column = record->source.column;
    stored.head.cluster = record->cluster;
    stored.head.members_length = stored.members.length;
    stored.head.text_length = stored.text.length;
    store->last = stored.head;
    buffer_add(&store->bytes, &stored.head, sizeof stored.head);
    buffer_add(&store->bytes, stored.members.data, stored.members.length);
    buffer_add(&store->bytes, stored.text.data, stored.text.length);
}

void record_store_finish(struct record_store *store, struct arena *arena, record_blocks *all)
{
    close_block(store, arena);
    for (size_t i = 0; i < store->blocks.count; i++)
        LIST_PUSH(arena, *all, store->blocks.items[i]);
    free(store->blocks.items);
    buffer_free(&store->bytes);
    buffer_free(&store->packed);
    ZSTD_freeCCtx(store->compressor);
    *store = (struct record_store){0};
}

struct block_reader block_open(const struct record_block *block)
{
    char *bytes = memory_resize(NULL, block->size, 1);
    if (ZSTD_isError(ZSTD_decompress(bytes, block->size, block->packed.data, block->packed.length)))
        memory_exhausted();
    return (struct block_reader){.bytes = bytes, .rest = {bytes, block->size}};
}

static struct span take(struct span *rest, size_t length)
{
    struct span taken = {rest->data, length};
    *rest = span_after(*rest, length);
    return taken;
}

bool block_next(struct block_reader *reader)
{
    if (!reader->rest.length) {
        free(reader->bytes);
        *reader = (struct block_reader){0};
        return false;
    }
    struct stored_record *record = &reader->record;
    memcpy(&record->head, take(&reader->rest, sizeof record->head).data, sizeof record->head);
    record->members = take(&reader->rest, record->head.members_length);
    record->text = take(&reader->rest, record->head.text_length);
    return true;
}
