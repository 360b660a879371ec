/* Bytes that are read once, from start to end. A kind of stream embeds this struct as its first
 * member. */
#ifndef ROLLAUDIT_INPUT_BYTES_STREAM_H
#define ROLLAUDIT_INPUT_BYTES_STREAM_H

#include "base/error.h"
#include "base/text.h"

/* Enough for a tar header. */
#define STREAM_PEEK_SIZE 512

struct stream {
    /* Gives some bytes; 0 at the end, which `fault` explains if it came too early. */
    size_t (*pull)(struct stream *stream, char *out, size_t room);
    struct error fault;

    /* Only a file on disk has these. Any thread may call `read_at`, which fills `out` unless the
     * file ends first or cannot be read, and moves nothing. */
    size_t (*read_at)(struct stream *stream, char *out, size_t room, uint64_t offset);
    void (*move_to)(struct stream *stream, uint64_t offset);
    uint64_t size;

    bool has_ended;
    size_t peeked_length, peeked_used;
    char peeked[STREAM_PEEK_SIZE];
};

/* Fills `out` unless the stream ends first, so that no result depends on how a pipe was written. */
size_t stream_read(struct stream *stream, char *out, size_t room);

/* The first bytes, which stream_read() will still give. Call it before that. */
struct span stream_peek(struct stream *stream);

/* Has stream_read() go on at another place of a file on disk. */
void stream_move_to(struct stream *stream, uint64_t offset);

/* Reads to the end, so that a checksum is seen. */
void stream_drain(struct stream *stream);

/* A stream over borrowed bytes. */
struct memory_stream {
    struct stream stream;
    struct span rest;
};

struct memory_stream memory_stream_over(struct span bytes);

#endif
