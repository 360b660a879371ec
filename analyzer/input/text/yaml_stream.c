/* Cuts YAML at its documents, and a list at its items, by the first bytes of each line. Each piece
 * is parsed apart, on any thread, and a mistake in one costs none of the others. */
#include "../list_kind.h"
#include "base/span.h"
#include "log_line.h"
#include "marks.h"
#include "sniff.h"

#define SOURCE_COMMENT "# Source: "

/* The lines from the window's start that make up the next piece. */
struct cut {
    size_t length, newlines;
};

struct document {
    struct hints hints;
    bool has_content, has_kind, has_other_kind;
    bool follows_items; /* it is the rest of a list whose items were cut out */
};

static void extend(struct cut *cut, struct span line)
{
    cut->length += line.length;
    cut->newlines += span_ends_in(line, '\n');
}

static void emit_cut(struct window *window, struct cut *cut, struct hints hints)
{
    if (cut->length)
        window_emit(window, (struct span){window->rest.data, cut->length}, PIECE_YAML, hints);
    window_pass(window, cut->length, cut->newlines);
    *cut = (struct cut){0};
}

static bool begins_with_token(struct span line, const char *token)
{
    size_t length = strlen(token);
    return span_starts_with(line, token) && (line.length == length || is_blank(line.data[length]));
}

static bool is_content(struct span line)
{
    line = trim_start(line);
    return line.length && *line.data != '#';
}

static size_t indent_of(struct span line)
{
    size_t indent = 0;
    while (indent < line.length && line.data[indent] == ' ')
        indent++;
    return indent;
}

static bool begins_item(struct span line)
{
    return begins_with_token(span_after(line, indent_of(line)), "-");
}

/* Lines that are no part of any document. A byte order mark is left where files were joined. */
static bool is_foreign_line(struct span line)
{
    return begins_container_log(line) || span_starts_with(line, UTF8_BOM) ||
           span_starts_with(line, "Cluster info dumped to");
}

static bool is_boundary(struct span line)
{
    return begins_with_token(line, "---") || begins_with_token(line, "...") ||
           is_foreign_line(line);
}

static bool is_anchor_byte(char byte)
{
    return is_letter_or_digit(byte) || byte == '_' || byte == '-';
}

/* An anchor ties the items after it to its own. Text in a string can pass for one, which only makes
 * the piece larger. */
static bool may_have_anchor(struct span text)
{
    for (;;) {
        struct span before = trim_end(take_until(&text, '&'));
        if (!text.length)
            return false;
        size_t length = 0;
        while (length < text.length && is_anchor_byte(text.data[length]))
            length++;
        if (before.length && strchr(":-[{,", span_end(before)[-1]) && length &&
            length < text.length && is_blank(text.data[length]))
            return true;
    }
}

/* The window is at the first item, whose dash stands after `indent` spaces. */
static void cut_items(struct window *window, size_t indent, struct hints hints)
{
    struct cut cut = {0};
    bool is_tied = false;
    if (!hints.kind)
        hints.api_version = NULL;
    window_begin_list(window);
    for (struct span line; (line = window_line(window, cut.length)).length; extend(&cut, line)) {
        if (line.length > indent && line.data[indent] == ' ' && *line.data == ' ')
            continue;
        if (indent_of(line) == indent && begins_item(line)) {
            is_tied = is_tied || may_have_anchor((struct span){window->rest.data, cut.length});
            if (!is_tied)
                emit_cut(window, &cut, hints);
        } else if (is_boundary(line) || (*line.data != '#' && is_yaml_key_line(line))) {
            break;
        }
    }
    emit_cut(window, &cut, hints);
}

static struct span value_after(struct span line, const char *key)
{
    struct span value = trim_start(span_after(line, strlen(key)));
    value = trim_end(take_until(&value, '#'));
    if (value.length >= 2 && (*value.data == '"' || *value.data == '\''))
        return (struct span){value.data + 1, value.length - 2};
    return value;
}

static void note_line(struct window *window, struct span line, struct document *document)
{
    struct symbols *symbols = window->worker->reading->run->symbols;
    if (span_starts_with(line, "kind:")) {
        struct span kind = value_after(line, "kind:");
        document->has_kind = true;
        document->has_other_kind = !is_list_kind(kind);
        document->hints.kind = item_kind(symbols, kind);
        if (document->follows_items && document->hints.kind)
            window_hint_list(window, document->hints);
        document->follows_items = false;
    } else if (span_starts_with(line, "apiVersion:")) {
        struct span version = value_after(line, "apiVersion:");
        document->hints.api_version = intern_bytes(symbols, version.data, version.length);
    } else if (!document->has_content && span_starts_with(line, SOURCE_COMMENT)) {
        struct span name = trim_end(span_after(line, strlen(SOURCE_COMMENT)));
        document->hints.template_file = intern_bytes(symbols, name.data, name.length);
    }
}

static void emit_document(struct window *window, struct cut *cut, const struct document *document)
{
    emit_cut(window, cut, (struct hints){.template_file = document->hints.template_file});
}

/* Cuts one document, or one up to the end of its items. True in that case: the rest is then read
 * as a document of its own. */
static bool cut_document(struct window *window, struct document *document)
{
    struct cut cut = {0};
    bool has_begun = false, expects_items = !document->follows_items;
    for (struct span line; (line = window_line(window, cut.length)).length; extend(&cut, line)) {
        if (*line.data == '\n' || (*line.data == ' ' && !expects_items))
            continue;
        if (is_boundary(line)) {
            bool is_start = begins_with_token(line, "---");
            if (is_start && !has_begun && !document->has_content) {
                has_begun = true;
                expects_items = !is_content(span_after(line, strlen("---")));
                continue;
            }
            if (begins_with_token(line, "...") && (has_begun || document->has_content))
                extend(&cut, line);
            break;
        }
        if (expects_items && begins_item(line)) {
            expects_items = false;
            if (!may_have_anchor((struct span){window->rest.data, cut.length})) {
                size_t indent = indent_of(line);
                emit_document(window, &cut, document);
                cut_items(window, indent, document->hints);
                return true;
            }
        }
        note_line(window, line, document);
        if (is_content(line) && *line.data != '%') {
            document->has_content = true;
            expects_items = !document->has_other_kind && span_is(trim_end(line), "items:");
        }
    }
    emit_document(window, &cut, document);
    return false;
}

static void cut_document_and_rest(struct window *window)
{
    struct document document = {0};
    while (cut_document(window, &document)) {
        struct span next = window_line(window, 0);
        if (next.length && !is_boundary(next)) {
            document = (struct document){.hints = document.hints, .follows_items = true};
            continue;
        }
        /* Cut YAML is often still valid, but kubectl writes a list's kind after its items. */
        if (document.hints.api_version && !document.has_kind)
            window_note(window, TROUBLE_CUT,
                        "a list ends before its kind, so items may be missing");
        return;
    }
}

void read_yaml_stream(struct window *window)
{
    for (struct span line; (line = window_line(window, 0)).length;) {
        if (span_starts_with(line, UTF8_BOM))
            window->rest = span_after(window->rest, strlen(UTF8_BOM));
        else if (begins_container_log(line))
            pass_container_log(window);
        else if (is_boundary(line) && !begins_with_token(line, "---"))
            window_pass_line(window, line);
        else
            cut_document_and_rest(window);
    }
}
