#include "log_line.h"

#include "base/span.h"
#include "marks.h"

#define DOCKER_STREAM_KEY "\",\"stream\":\""

bool begins_container_log(struct span text)
{
    return span_starts_with(text, "==== START logs for ");
}

bool pass_container_log(struct window *window)
{
    if (!window->rest.length || *window->rest.data != '=' ||
        !begins_container_log(window_line(window, 0)))
        return false;
    for (struct span line; (line = window_line(window, 0)).length;) {
        /* A log without a final newline leaves the marker in mid-line. */
        bool is_last = span_contains(line, "==== END logs for ");
        window_pass_line(window, line);
        if (is_last)
            return true;
    }
    window_note(window, TROUBLE_CUT, "the dump ends inside a container's log");
    return true;
}

/* A node's name or a time ends in a blank. grep's `file:` and `file-12-` do not. */
static bool is_prefix(struct span text)
{
    return !text.length || is_blank(span_end(text)[-1]) ||
           (text.length > 1 && (span_ends_in(text, ':') || span_ends_in(text, '-')));
}

/* The JSON after a prefix. One with quotes in it is rather the remains of a record, or source code.
 */
static struct span json_after_prefix(struct span line)
{
    const char *quote = line.length ? memchr(line.data, '"', line.length) : NULL;
    if (!quote || quote == line.data || quote[-1] != '{')
        return (struct span){0};
    struct span prefix = {line.data, (size_t)(quote - 1 - line.data)};
    return is_prefix(prefix) ? span_after(line, prefix.length) : (struct span){0};
}

/* The cell of a CSV row that holds JSON, with its quotes still doubled. */
static struct span json_in_cell(struct span line)
{
    struct span cell = span_from(line, "\"{\"\"");
    return cell.data ? span_after(cell, 1) : cell;
}

bool log_line_has_record(struct span line)
{
    static const char *const keys[] = {"\"auditID\"",          "\\\"auditID\\\"",   "\"AuditId\"",
                                       "\"involvedObject\":{", "\"protoPayload\":", NULL};
    struct span json = json_after_prefix(line);
    if (json.data)
        return span_contains_any(json, keys) || span_starts_with(json, "{\"kind\":\"Event\",");
    if (span_starts_with(line, "\"{\\\""))
        return mentions_record(line);
    return span_contains(json_in_cell(line), "\"\"auditID\"\"");
}

static void emit_cell(struct window *window, struct span cell)
{
    struct buffer json = {0};
    for (;;) {
        struct span part = take_until(&cell, '"');
        buffer_add(&json, part.data, part.length);
        if (!span_starts_with(cell, "\""))
            break;
        buffer_add_char(&json, '"');
        cell = span_after(cell, 1);
    }
    window_emit_copy(window, buffer_span(&json), PIECE_JSON, window_line_number(window));
    buffer_free(&json);
}

static void add_piece(struct split_line *split, struct window *window, struct span piece)
{
    if (!split->text.length)
        split->line = window_line_number(window);
    buffer_add(&split->text, piece.data, piece.length);
    if (split->text.length > RECORD_SIZE_LIMIT)
        window_stop_at_limit(window);
}

static void emit_joined(struct log_reader *reader, struct split_line *split, struct window *window)
{
    struct span text = buffer_span(&split->text);
    if (span_starts_with(text, "{"))
        window_emit_copy(window, text, PIECE_JSON, split->line);
    else
        reader->other_lines++;
    buffer_truncate(&split->text, 0);
}

/* "<time> stdout F <text>", where P in place of F marks a piece that the next one continues. */
static bool read_cri_line(struct log_reader *reader, struct window *window, struct span line)
{
    struct span text = line;
    if (!is_digit(*line.data) || !take_until(&text, ' ').length)
        return false;
    struct span channel = take_until(&text, ' '), tag = take_until(&text, ' ');
    bool is_last = span_is(tag, "F");
    if ((!span_is(channel, "stdout") && !span_is(channel, "stderr")) ||
        (!is_last && !span_is(tag, "P")))
        return false;

    struct split_line *split = &reader->split[span_is(channel, "stderr")];
    if (!is_last || split->text.length) {
        add_piece(split, window, text);
        if (is_last)
            emit_joined(reader, split, window);
    } else if (span_starts_with(text, "{")) {
        window_emit(window, text, PIECE_LINE, (struct hints){0});
    } else {
        reader->other_lines++;
    }
    return true;
}

static bool ends_in_escaped_newline(struct span text)
{
    if (!span_ends_in(text, 'n'))
        return false;
    size_t backslashes = 0;
    while (backslashes + 1 < text.length && text.data[text.length - 2 - backslashes] == '\\')
        backslashes++;
    return backslashes % 2 == 1;
}

static bool holds_whole_json(struct window *window, struct span line)
{
    struct scanner outer = {0}, inner = {0};
    struct scan_fault fault;
    outer.path = inner.path = window->worker->scan_path;
    bool is_whole =
        scan_load(&outer, line, &fault) &&
        scan_load(&inner, scan_string(&outer, scan_member(&outer, outer.root, "log")), &fault);
    scanner_free(&outer);
    scanner_free(&inner);
    return is_whole;
}

/* Escaped pieces can be joined as they are, into one line of the same form. */
bool log_join_docker_line(struct log_reader *reader, struct window *window, struct span line)
{
    struct span text = span_after(line, strlen(DOCKER_LINE_START));
    struct span tail =
        reader->has_whole_logs ? (struct span){0} : span_from(text, DOCKER_STREAM_KEY);
    if (!tail.data)
        return false;
    text.length -= tail.length;
    bool is_last = ends_in_escaped_newline(text);
    struct split_line *split = &reader->split[span_starts_with(tail, DOCKER_STREAM_KEY "stderr")];

    if (!split->text.length) {
        if (is_last || !span_starts_with(text, "{"))
            return false;
        reader->has_whole_logs = holds_whole_json(window, line);
        if (reader->has_whole_logs)
            return false;
        add_piece(split, window, span_of(DOCKER_LINE_START));
    }
    add_piece(split, window, text);
    if (is_last) {
        add_piece(split, window, span_of("\"}"));
        emit_joined(reader, split, window);
    }
    return true;
}

/* `aws logs --output text` has more columns after the record. */
static struct span without_later_columns(struct span json)
{
    struct span columns = span_from(json, "}\t");
    return columns.data ? (struct span){json.data, json.length - columns.length + 1} : json;
}

static bool emit_record(struct window *window, struct span line)
{
    struct span json = json_after_prefix(line);
    if (json.data && mentions_record(json)) {
        json = span_ends_in(json, '}') ? json : without_later_columns(json);
        if (is_klog_line(line) && !span_ends_in(json, '}'))
            return false;
        window_emit(window, json, PIECE_LINE, (struct hints){0});
    } else if (!log_line_has_record(line) || json.data) {
        return false;
    } else if (span_starts_with(line, "\"{\\")) {
        window_emit(window, line, PIECE_JSON, (struct hints){0});
    } else {
        emit_cell(window, json_in_cell(line));
    }
    return true;
}

/* Above the first bare JSON, and so in a log whose lines all have a prefix, anything may stand but
 * an error or the remains of a record. */
static void judge_stray_line(struct log_reader *reader, struct window *window, struct span line)
{
    static const char *const errors[] = {
        "Error from server", "error: ", "Error: ", "grep: ", "Binary file ", NULL};
    static const char *const remains[] = {"\":\"", "\":{", "\": \"", "{\"", "\"}", NULL};
    bool has_json = span_contains_any(line, remains);
    bool has_other_json = json_after_prefix(line).data && span_ends_in(line, '}');
    if (span_is(line, "---") || span_is(line, "--") || is_remark(line))
        return;
    if (span_starts_with_any(line, errors))
        window_note(window, TROUBLE_CONTENT,
                    "an error message stands among the data, so some of that may be missing");
    else if (has_other_json || (!reader->has_seen_json && !has_json))
        reader->other_lines++;
    else
        window_note(window, TROUBLE_STRAY_TEXT,
                    has_json ? "a line holds only part of a JSON record" : "a line is not JSON");
}

void log_read_line(struct log_reader *reader, struct window *window)
{
    if (pass_container_log(window))
        return;
    struct span whole = window_line(window, 0), line = whole;
    /* Spaces at the end of a piece are part of the record. */
    line.length -= span_ends_in(line, '\n');
    line.length -= span_ends_in(line, '\r');

    if (line.length && !read_cri_line(reader, window, line) && !emit_record(window, trim_end(line)))
        judge_stray_line(reader, window, trim_end(line));
    window_pass_line(window, whole);
}

void log_finish(struct log_reader *reader, struct window *window)
{
    for (size_t i = 0; i < COUNT_OF(reader->split); i++) {
        if (reader->split[i].text.length)
            emit_joined(reader, &reader->split[i], window);
        buffer_free(&reader->split[i].text);
    }
    file_count(window->worker->reading, window->file, 0, reader->other_lines);
}
