#include "unpack.h"

#include "../text/sniff.h"

static const struct packing *const packings[] = {
    &packing_gzip, &packing_zstd, &packing_compressed, &packing_archive, &packing_utf16,
};

void unpack_stop(struct unpacking at, const char *limit)
{
    if (at.origin->is_stopped)
        return;
    at.origin->is_stopped = true;
    at.file->seems_kubernetes = true;
    file_note(at.worker->reading, at.file, TROUBLE_LIMIT, 0, "%s", limit);
}

static const struct packing *packing_of(struct span first_bytes)
{
    for (size_t i = 0; i < COUNT_OF(packings); i++)
        if (packings[i]->matches(first_bytes))
            return packings[i];
    return NULL;
}

bool is_packed(struct span first_bytes)
{
    return packing_of(first_bytes);
}

void unpack(struct unpacking at, struct stream *stream)
{
    const struct packing *packing = packing_of(stream_peek(stream));
    if (!packing && at.origin->expansion.is_trial) {
        stream_drain(stream);
    } else if (!packing) {
        read_text(at.worker, at.file, stream);
    } else if (at.layers == LAYER_LIMIT) {
        unpack_stop(at, "is packed more often than the limit of 16 times");
    } else {
        at.layers++;
        packing->open(at, stream);
    }

    if (stream->fault.message && !at.origin->is_stopped) {
        /* Unless what came before the fault showed otherwise, evidence may have been lost. */
        at.file->seems_kubernetes |= !at.file->skip_reason || !at.file->text_bytes;
        file_note(at.worker->reading, at.file, TROUBLE_BYTES, at.file->last_line, "%s",
                  stream->fault.message);
    }
    error_clear(&stream->fault);
}
