/* Tells JSON lines, longer JSON documents and other lines apart. A log costs one memchr() a line:
 * whether a line really is one value is for the thread that gets it to find out. */
#include "json_document.h"
#include "log_line.h"
#include "marks.h"
#include "scan/frame.h"
#include "shared_lines.h"
#include "sniff.h"

struct json_stream {
    struct window *window;
    struct json_cutter cutter;
    struct log_reader log;
    bool is_in_lines;     /* the last record was one line */
    uint64_t spoilt_line; /* on which a document ended, so no line of its own begins there */
};

/* The line at `offset` with its newline, if the window can hold it without growing. */
static struct span short_line(struct window *window, size_t offset)
{
    for (;;) {
        struct span rest = span_after(window->rest, offset);
        const char *newline = memchr(rest.data, '\n', rest.length);
        if (newline)
            return (struct span){rest.data, (size_t)(newline - rest.data) + 1};
        if (window->has_ended)
            return rest;
        if (window->rest.length >= CHUNK_SIZE)
            return (struct span){0};
        window_more(window);
    }
}

static bool closes_within(const struct window *window, struct span line)
{
    struct scan_frame frame = {.path = window->worker->scan_path};
    return scan_frame(&frame, line) != SCAN_PARTIAL;
}

/* Whether a compact line whose brackets stay open is followed by a record of its own. */
static bool is_cut_short(struct window *window, size_t length)
{
    if (!span_starts_with(window->rest, "{\""))
        return false;
    struct span next = short_line(window, length);
    if (!span_starts_with(next, "{\"") || !span_ends_in(trim_end(next), '}'))
        return false;
    struct scan_frame frame = {.path = window->worker->scan_path};
    bool has_more =
        scan_frame(&frame, next) == SCAN_COMPLETE && frame.length < trim_end(next).length;
    if (has_more && *trim_start(span_after(next, frame.length)).data != '{')
        return false; /* it is an item, and goes on with its list */
    size_t after = length + next.length;
    return !window_has(window, after) || window->rest.data[after] == '{';
}

/* The length of the line at the window's start if it stands for itself, else 0. */
static size_t measure_line(struct json_stream *stream)
{
    struct window *window = stream->window;
    if (window->line == stream->spoilt_line)
        return 0;
    struct span line = short_line(window, 0);
    bool is_closed = span_ends_in(trim_end(line), '}');
    if (!line.data || (is_closed && stream->is_in_lines))
        return line.length;
    /* A file that is one line is most often a list, which is best cut at once. */
    if (line.length == window->rest.length && window->has_ended && !stream->is_in_lines)
        return 0;
    return closes_within(window, line) || is_cut_short(window, line.length) ? line.length : 0;
}

static void read_document(struct json_stream *stream)
{
    json_cut_document(&stream->cutter);
    stream->spoilt_line = stream->window->column > 1 ? stream->window->line : 0;
}

static void read_object(struct json_stream *stream)
{
    struct window *window = stream->window;
    size_t length = measure_line(stream);
    stream->is_in_lines = length > 0;
    stream->log.has_seen_json = true;
    if (!length) {
        read_document(stream);
        return;
    }
    struct span line = {window->rest.data, length}, text = trim_end(line);
    text.length -= span_ends_in(text, ',');
    if (!span_starts_with(text, DOCKER_LINE_START) ||
        !log_join_docker_line(&stream->log, window, text))
        window_emit(window, text, PIECE_LINE, (struct hints){0});
    window_pass_line(window, line);
    read_shared_lines(window);
}

void read_json_stream(struct window *window)
{
    struct json_stream stream = {.window = window, .cutter.window = window};
    while (window_pass_blanks(window)) {
        /* The longest of the openings that are told apart below. */
        window_has(window, strlen(UTF8_BOM));
        if (*window->rest.data == '{') {
            read_object(&stream);
        } else if (opens_json(window->rest)) {
            stream.log.has_seen_json = true;
            read_document(&stream);
        } else if (span_starts_with(window->rest, UTF8_BOM)) {
            window->rest = span_after(window->rest, strlen(UTF8_BOM));
        } else if (*window->rest.data == ',' && window->line == stream.spoilt_line) {
            window_pass(window, 1, 0);
        } else {
            log_read_line(&stream.log, window);
        }
    }
    log_finish(&stream.log, window);
}
