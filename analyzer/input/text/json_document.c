#include "json_document.h"

#include "../list_kind.h"
#include "scan/frame.h"

/* How far a wary search looks for the end of a line before it frames what it has. */
enum { WARY_STEP = 4096 };

/* Where a value ends, as an offset in the window. */
struct extent {
    size_t end, newlines;
    bool is_whole;
};

/* Returns 0 at the end of the text. */
static char byte_at(struct window *window, size_t offset)
{
    if (!window_has(window, offset))
        return '\0';
    return window->rest.data[offset];
}

static size_t after_blanks(struct window *window, size_t offset)
{
    while (is_blank(byte_at(window, offset)))
        offset++;
    return offset;
}

/* Whether the line at `offset` can only be the next record, or the end of the list. */
static bool line_restarts(struct window *window, size_t offset, size_t indent)
{
    size_t depth = 0;
    char first;
    while ((first = byte_at(window, offset + depth)) == ' ' || first == '\t')
        if (++depth > indent)
            return false;
    return first == '{' || (first == ']' && (depth < indent || !indent));
}

static enum scan_framing frame_up_to(struct window *window, struct scan_frame *frame, size_t start,
                                     size_t end)
{
    return scan_frame(frame, (struct span){window->rest.data + start, end - start});
}

static struct extent frame_warily(struct window *window, struct scan_frame frame, size_t start,
                                  size_t indent)
{
    enum scan_framing framing = SCAN_PARTIAL;
    size_t end = start, newlines = 0;
    while (window_has(window, end)) {
        struct span step = {window->rest.data + end, LESSER(window->rest.length - end, WARY_STEP)};
        const char *newline = memchr(step.data, '\n', step.length);
        end += newline ? (size_t)(newline - step.data) + 1 : step.length;
        if (framing == SCAN_PARTIAL)
            framing = frame_up_to(window, &frame, start, end);
        if (framing == SCAN_COMPLETE)
            return (struct extent){start + frame.length, frame.newlines, true};
        newlines += newline != NULL;
        if (newline && line_restarts(window, end, indent))
            break;
    }
    return (struct extent){LESSER(end, window->rest.length), newlines, false};
}

/* A value that lost a bracket runs on into the one that closes its list. */
static bool brackets_agree(struct span text, size_t start, size_t end)
{
    return text.data[start] != '{' || text.data[end - 1] == '}';
}

/* Frames the value at `start`, or with `is_inside` the rest of the object around that place. */
static struct extent frame_value(struct json_cutter *cutter, size_t start, size_t indent,
                                 bool is_inside)
{
    struct window *window = cutter->window;
    const struct scan_frame fresh = {
        .path = window->worker->scan_path, .length = is_inside, .depth = is_inside};
    if (!cutter->is_wary) {
        struct scan_frame frame = fresh;
        enum scan_framing framing;
        do
            framing = frame_up_to(window, &frame, start, window->rest.length);
        while (framing == SCAN_PARTIAL && window->rest.length <= RECORD_SIZE_LIMIT &&
               window_more(window));
        if (framing == SCAN_COMPLETE && brackets_agree(window->rest, start, start + frame.length))
            return (struct extent){start + frame.length, frame.newlines, true};
        cutter->is_wary = true;
    }
    return frame_warily(window, fresh, start, indent);
}

static struct extent emit_value(struct json_cutter *cutter, size_t indent, struct hints hints)
{
    struct window *window = cutter->window;
    struct extent extent = frame_value(cutter, 0, indent, false);
    window_emit(window, trim_end((struct span){window->rest.data, extent.end}), PIECE_JSON, hints);
    window_pass(window, extent.end, extent.newlines);
    return extent;
}

static void pass_to_restart(struct window *window, size_t indent)
{
    do
        window_pass_line(window, window_line(window, 0));
    while (window_has(window, 0) && !line_restarts(window, 0, indent));
}

/* Emits the items after a list's opening bracket. True if it stops at the closing one. */
static bool emit_items(struct json_cutter *cutter, struct hints hints)
{
    struct window *window = cutter->window;
    enum { AT_START, AFTER_COMMA, AFTER_ITEM, AFTER_DAMAGE } state = AT_START;
    uint64_t first_line = window->line;
    size_t indent = 0;
    window_begin_list(window);
    while (window_pass_blanks(window)) {
        char next = *window->rest.data;
        if (state == AT_START && window->line > first_line)
            indent = (size_t)window->column - 1;
        if (next == ']') {
            if (state == AFTER_COMMA)
                window_note(window, TROUBLE_SYNTAX, "damaged JSON: a comma follows the last item");
            return true;
        }
        if (next == ',' && state >= AFTER_ITEM) {
            window_pass(window, 1, 0);
            state = AFTER_COMMA;
        } else if (next == '{' && window->column == 1 && state >= AFTER_ITEM) {
            break; /* the next document */
        } else if (next != '{' && state == AFTER_ITEM) {
            window_note(window, TROUBLE_SYNTAX, "damaged JSON: stray text follows a list's item");
            pass_to_restart(window, indent);
            state = AFTER_DAMAGE;
        } else {
            if (state == AFTER_ITEM)
                window_note(window, TROUBLE_SYNTAX, "damaged JSON: no comma between two items");
            state = emit_value(cutter, indent, hints).is_whole ? AFTER_ITEM : AFTER_DAMAGE;
        }
    }
    if (state != AFTER_DAMAGE)
        window_note(window, TROUBLE_CUT, "a list is cut off, so items may be missing");
    return false;
}

/* The members that come before a document's list. */
struct head {
    size_t bracket; /* where the list opens */
    bool has_kind, has_list_kind;
    struct hints hints;
};

/* An object with one of the exports' keys among its own stays whole. */
static bool is_list_key(struct span key, const struct head *head)
{
    static const char *const export_keys[] = {"\"events\"",  "\"records\"", "\"results\"",
                                              "\"entries\"", "\"value\"",   NULL};
    if (span_is(key, "\"items\""))
        return !head->has_kind || head->has_list_kind;
    return !head->has_kind && !head->hints.api_version && span_starts_with_any(key, export_keys);
}

static void note_member(struct window *window, struct span key, struct span value,
                        struct head *head)
{
    struct symbols *symbols = window->worker->reading->run->symbols;
    if (!scan_is_string(value))
        return;
    struct span text = {value.data + 1, value.length - 2};
    if (span_is(key, "\"kind\"")) {
        head->has_kind = true;
        head->has_list_kind = is_list_kind(text);
        head->hints.kind = item_kind(symbols, text);
    } else if (span_is(key, "\"apiVersion\"")) {
        head->hints.api_version = intern_bytes(symbols, text.data, text.length);
    }
}

/* Walks an object's members up to its list; false if it has none, or is damaged before it. */
static bool find_list(struct json_cutter *cutter, struct head *head)
{
    struct window *window = cutter->window;
    for (size_t offset = 0;;) {
        size_t key_start = after_blanks(window, offset + 1);
        if (byte_at(window, key_start) != '"')
            return false;
        struct extent key = frame_value(cutter, key_start, 0, false);
        size_t colon = after_blanks(window, key.end);
        if (!key.is_whole || byte_at(window, colon) != ':')
            return false;

        size_t start = after_blanks(window, colon + 1);
        char first = byte_at(window, start);
        if (!first)
            return false;
        struct span name = {window->rest.data + key_start, key.end - key_start};
        head->bracket = start;
        if (first == '[' && is_list_key(name, head))
            return true;

        struct extent value = frame_value(cutter, start, 0, false);
        if (!value.is_whole)
            return false;
        name.data = window->rest.data + key_start;
        note_member(window, name, (struct span){window->rest.data + start, value.end - start},
                    head);
        if (head->has_kind && !head->has_list_kind)
            return false;
        offset = after_blanks(window, value.end);
        if (byte_at(window, offset) != ',')
            return false;
    }
}

/* An apiVersion says nothing about the items of a plain List. */
static struct hints usable(struct hints hints)
{
    return hints.kind ? hints : (struct hints){0};
}

static void hint_from_shell(struct window *window, struct span shell)
{
    struct scanner scanner = {.path = window->worker->scan_path};
    struct scan_fault fault;
    if (scan_load(&scanner, shell, &fault))
        window_hint_list(
            window, hints_of_list(window->worker->reading->run->symbols, &scanner, scanner.root));
    scanner_free(&scanner);
}

/* The object goes on as a piece too, with its list emptied, so that all of it is checked. */
static void cut_object_with_list(struct json_cutter *cutter, const struct head *head)
{
    struct window *window = cutter->window;
    uint32_t line = window_line_number(window);
    struct buffer shell = {0};
    buffer_add(&shell, window->rest.data, head->bracket + 1);
    window_pass(window, shell.length, count_newlines(buffer_span(&shell)));

    if (emit_items(cutter, usable(head->hints))) {
        struct extent tail = frame_value(cutter, 0, 0, true);
        if (tail.is_whole) {
            buffer_add(&shell, window->rest.data, tail.end);
            if (!head->hints.kind || !head->hints.api_version)
                hint_from_shell(window, buffer_span(&shell));
            window_emit_copy(window, buffer_span(&shell), PIECE_SHELL, line);
        } else {
            window_note(window, TROUBLE_CUT, "the document is cut off after its list of items");
        }
        window_pass(window, tail.end, tail.newlines);
    }
    buffer_free(&shell);
}

void json_cut_document(struct json_cutter *cutter)
{
    struct window *window = cutter->window;
    struct head head = {0};
    if (*window->rest.data == '[') {
        window_pass(window, 1, 0);
        if (emit_items(cutter, head.hints))
            window_pass(window, 1, 0);
    } else if (find_list(cutter, &head)) {
        cut_object_with_list(cutter, &head);
    } else if (window->rest.length) {
        emit_value(cutter, 0, (struct hints){0});
    }
}
