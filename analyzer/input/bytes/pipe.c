/* The start of a packed pipe is read ahead and kept, so that expansion.c can unpack it on trial. */
#include "base/memory.h"
#include "unpack.h"

#include <stdlib.h>

struct resumed_stream {
    struct stream stream;
    struct packed_file *origin;
    struct stream *pipe;
};

static size_t pull_resumed(struct stream *stream, char *out, size_t room)
{
    struct resumed_stream *resumed = (struct resumed_stream *)stream;
    struct packed_file *origin = resumed->origin;
    size_t count = LESSER(room, origin->bytes_ahead);
    memcpy(out, origin->pipe_head.data + origin->pipe_head.length - origin->bytes_ahead, count);
    origin->bytes_ahead -= count;
    if (!count)
        count = stream_read(resumed->pipe, out, room);
    if (!count && resumed->pipe->fault.message)
        error_set(&stream->fault, "%s", resumed->pipe->fault.message);
    return count;
}

void unpack_pipe(struct unpacking at, struct stream *pipe)
{
    if (!is_packed(stream_peek(pipe))) {
        unpack(at, pipe);
        return;
    }
    char *head = memory_resize(NULL, SMALL_ORIGIN, 1);
    at.origin->bytes_ahead = stream_read(pipe, head, SMALL_ORIGIN);
    at.origin->pipe_head = (struct span){head, at.origin->bytes_ahead};
    struct resumed_stream resumed = {{.pull = pull_resumed}, at.origin, pipe};
    unpack(at, &resumed.stream);
    error_clear(&pipe->fault);
    free(head);
}
