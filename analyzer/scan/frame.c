#include "paths.h"
#include "scan/lexeme.h"

enum scan_framing scan_frame(struct scan_frame *frame, struct span text)
{
    if (!text.length)
        return SCAN_PARTIAL;
    if (!frame->length) {
        frame->length = 1;
        frame->depth = *text.data == '{' || *text.data == '[';
        frame->in_string = *text.data == '"';
        frame->in_scalar = !frame->depth && !frame->in_string;
    }
    if (frame->in_scalar) {
        while (frame->length < text.length && !ends_scalar(text.data[frame->length]))
            frame->length++;
        return frame->length < text.length ? SCAN_COMPLETE : SCAN_PARTIAL;
    }
    if (!frame->path)
        frame->path = scan_path_default();
    return frame->path->frame(frame, text);
}

struct scan_tally scan_tally(const struct scan_path *path, struct span text, const char *mark)
{
    return path->tally(text, mark);
}
