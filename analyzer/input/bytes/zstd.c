/* zstd, of any number of frames. libarchive's filter is not used: it refuses the long windows of
 * `zstd --long`, and has no setting for them. */
#include "base/memory.h"
#include "unpack.h"

#include <stdlib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum { INPUT_SIZE = 128 * 1024 };

struct zstd_stream {
    struct stream stream;
    struct unpacking at;
    struct stream *packed;
    ZSTD_DCtx *context;
    ZSTD_inBuffer input;
    char *input_bytes;
    bool is_in_frame;
};

static void note_failure(struct stream *stream, ZSTD_ErrorCode code)
{
    if (code == ZSTD_error_memory_allocation)
        memory_exhausted();
    if (code == ZSTD_error_checksum_wrong)
        error_set(&stream->fault, "the zstd checksum is wrong, so what was read may be corrupt");
    else
        error_set(&stream->fault, "the zstd data is corrupt, and the rest cannot be read");
}

static size_t pull_zstd(struct stream *stream, char *out, size_t room)
{
    struct zstd_stream *zstd = (struct zstd_stream *)stream;
    ZSTD_outBuffer output = {.size = room};
    output.dst = out;
    while (!output.pos && !stream->fault.message) {
        if (zstd->input.pos == zstd->input.size)
            zstd->input = (ZSTD_inBuffer){
                zstd->input_bytes, stream_read(zstd->packed, zstd->input_bytes, INPUT_SIZE), 0};
        if (!zstd->input.size && !zstd->is_in_frame)
            break;
        size_t status = ZSTD_decompressStream(zstd->context, &output, &zstd->input);
        zstd->is_in_frame = status != 0;
        if (ZSTD_isError(status))
            note_failure(stream, ZSTD_getErrorCode(status));
        else if (!output.pos && !zstd->input.size)
            error_set(&stream->fault, "the zstd data is truncated, and the rest is missing");
    }
    return unpack_count(zstd->at, output.pos);
}

/* pzstd begins with a frame that is skipped. */
static bool matches(struct span first_bytes)
{
    return span_starts_with(first_bytes, "\x28\xb5\x2f\xfd") ||
           span_starts_with(first_bytes, "\x50\x2a\x4d\x18");
}

static void open_zstd(struct unpacking at, struct stream *packed)
{
    struct zstd_stream zstd = {.stream.pull = pull_zstd,
                               .at = at,
                               .packed = packed,
                               .context = memory_checked(ZSTD_createDCtx()),
                               .input_bytes = memory_resize(NULL, INPUT_SIZE, 1)};
    ZSTD_DCtx_setParameter(zstd.context, ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    unpack(at, &zstd.stream);
    ZSTD_freeDCtx(zstd.context);
    free(zstd.input_bytes);
}

const struct packing packing_zstd = {matches, open_zstd};
