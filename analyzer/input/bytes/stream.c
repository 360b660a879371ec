#include "stream.h"

#include "base/list.h"

size_t stream_read(struct stream *stream, char *out, size_t room)
{
    size_t length = LESSER(room, stream->peeked_length - stream->peeked_used);
    memmove(out, stream->peeked + stream->peeked_used, length);
    stream->peeked_used += length;
    while (length < room && !stream->has_ended) {
        size_t count = stream->pull(stream, out + length, room - length);
        stream->has_ended = count == 0;
        length += count;
    }
    return length;
}

struct span stream_peek(struct stream *stream)
{
    if (!stream->peeked_length)
        stream->peeked_length = stream_read(stream, stream->peeked, sizeof stream->peeked);
    return (struct span){stream->peeked, stream->peeked_length};
}

void stream_move_to(struct stream *stream, uint64_t offset)
{
    stream->peeked_used = stream->peeked_length;
    stream->has_ended = false;
    stream->move_to(stream, offset);
}

void stream_drain(struct stream *stream)
{
    char ignored[16 * 1024];
    while (stream_read(stream, ignored, sizeof ignored) == sizeof ignored)
        continue;
}

static size_t pull_memory(struct stream *stream, char *out, size_t room)
{
    struct span *rest = &((struct memory_stream *)stream)->rest;
    size_t count = LESSER(room, rest->length);
    memcpy(out, rest->data, count);
    *rest = (struct span){rest->data + count, rest->length - count};
    return count;
}

struct memory_stream memory_stream_over(struct span bytes)
{
    return (struct memory_stream){.stream.pull = pull_memory, .rest = bytes};
}
