#include "sniff.h"

#include "../capture.h"
#include "../extract/extract.h"
#include "log_line.h"
#include "marks.h"
#include "resemblance.h"

enum { BINARY_PROBE_SIZE = 1024, LINES_ABOVE_JSON = 20, FLOW_INDENT = 4 };

/* What the lines in the window show. */
struct survey {
    struct span first;    /* the first line that is neither blank nor a comment */
    bool has_object_key;  /* a top-level YAML key of an object or a log entry */
    bool has_json_start;  /* JSON begins within the first few lines */
    bool has_logged_json; /* a record stands after a prefix */
    bool has_headings;    /* of a table of audit records, within the first few lines */
    bool is_prose;        /* a Markdown fence comes before any of those */
};

static bool is_object_key(struct span line)
{
    static const char *const keys[] = {"apiVersion:",   "kind:",      "\"apiVersion\": ",
                                       "- apiVersion:", "- kind:",    "protoPayload:",
                                       "jsonPayload:",  "# Source: ", NULL};
    return span_starts_with_any(line, keys);
}

static bool json_seems_kubernetes(struct span text)
{
    static const char *const keys[] = {"\"apiVersion\"",
                                       "\"selfLink\"",
                                       "\"resourceVersion\"",
                                       "\"creationTimestamp\"",
                                       "kube-apiserver-audit",
                                       "\"kube-audit",
                                       NULL};
    static const char *const openings[] = {"{\"kind\"", "{\n  \"kind\"", "{\n    \"kind\"", NULL};
    return span_starts_with_any(text, openings) || span_contains_any(text, keys) ||
           span_contains(text, "\"auditID") || span_contains(text, "\"protoPayload\"");
}

static struct survey survey_lines(struct span text)
{
    struct survey survey = {0};
    size_t indent = 0;
    bool is_marked = false;
    for (size_t number = 0; text.length; number++) {
        struct span from_here = text, line = trim_end(take_line(&text)), content = trim_start(line);
        if (!survey.first.data && content.length && *content.data != '#' && !span_is(line, "---")) {
            survey.first = content;
            indent = line.length - content.length;
            if (is_marked && span_is(content, "{"))
                indent += FLOW_INDENT; /* as `kubectl -o kyaml` writes */
        }
        is_marked |= span_is(line, "---");
        survey.is_prose = span_starts_with(line, "```");
        survey.has_object_key = line.length - content.length <= indent && is_object_key(content);
        survey.has_json_start =
            number < LINES_ABOVE_JSON && opens_json(from_here) && json_seems_kubernetes(from_here);
        survey.has_logged_json = log_line_has_record(line);
        survey.has_headings = number < LINES_ABOVE_JSON && opens_audit_table(line);
        if (survey.is_prose || survey.has_headings || survey.has_object_key ||
            survey.has_json_start || survey.has_logged_json)
            break;
    }
    return survey;
}

static bool opens_yaml(struct span first)
{
    static const char *const openings[] = {"- ", "{", "[", "%YAML", "--- ", NULL};
    return !first.data || is_yaml_key_line(first) || span_starts_with_any(first, openings);
}

/* A name only tells a manifest whose first line is broken from a script that holds a manifest. */
static bool is_named_as_yaml(const struct input_file *file)
{
    return file->is_named || text_ends_with(file->path, ".yaml") ||
           text_ends_with(file->path, ".yml");
}

/* Whether documents that are not JSON follow, as when kubectl is given both in one stream. */
static bool has_yaml_documents(struct span text)
{
    while ((text = span_from(text, "\n---")).data) {
        text = span_after(text, 1);
        if (trim_end(take_line(&text)).length == strlen("---") &&
            (is_object_key(text) || span_starts_with(text, "#")))
            return true;
    }
    return false;
}

static void read_as(struct window *window, void (*read)(struct window *), bool seems_kubernetes)
{
    window->file->seems_kubernetes = seems_kubernetes;
    read(window);
}

static void read_other_text(struct window *window)
{
    struct input_file *file = window->file;
    struct survey survey = survey_lines(window->rest);
    bool is_yaml = opens_yaml(survey.first);
    if ((survey.has_object_key && (is_yaml || is_named_as_yaml(file))) ||
        (survey.has_json_start && has_yaml_documents(window->rest)))
        read_as(window, read_yaml_stream, true);
    else if (survey.has_json_start || survey.has_logged_json)
        read_as(window, read_json_stream, true);
    else if (survey.has_headings)
        read_as(window, read_audit_table, true);
    else if (is_yaml && !survey.is_prose &&
             (file->is_named || span_contains(window->rest, "kind:")))
        read_as(window, read_yaml_stream, false);
    else if (file->is_named && !window->has_ended)
        read_as(window, read_json_stream, false); /* a long log may get to its records late */
    else if (survey.is_prose && file->is_named)
        file->skip_reason = "it is Markdown; save what stands between the ``` lines";
    else
        file->skip_reason = NOT_KUBERNETES;
}

/* Passes blank lines and kubectl's warnings, and stops at the start of a line. */
static void pass_preamble(struct window *window)
{
    while (window_has(window, 0)) {
        if (span_starts_with(window->rest, UTF8_BOM)) {
            window->rest = span_after(window->rest, strlen(UTF8_BOM));
            continue;
        }
        struct span content = trim_start(window->rest);
        if (!content.length || !*content.data) {
            window_pass_blanks(window);
            continue;
        }
        size_t blanks = window->rest.length - content.length;
        while (blanks && window->rest.data[blanks - 1] != '\n')
            blanks--;
        window_pass(window, blanks, count_newlines((struct span){window->rest.data, blanks}));
        if (!is_remark(window->rest))
            return;
        struct span line = window_line(window, 0);
        if (log_line_has_record(trim_end(line)))
            return;
        window_pass_line(window, line);
    }
}

static bool is_binary(struct span text)
{
    return memchr(text.data, '\0', LESSER(text.length, BINARY_PROBE_SIZE));
}

static void read_window(struct window *window)
{
    struct input_file *file = window->file;
    const char *advice = explain_unusable(window->rest);
    const char *stand_in = resemblance_of_preamble(file->path, window->rest);
    if (!advice) {
        pass_preamble(window);
        /* What follows a long preamble deserves as long a look. */
        if (window->rest.length < CHUNK_SIZE / 2)
            window_more(window);
        advice = explain_unusable(window->rest);
    }
    struct span text = trim_start(window->rest);
    file->resemblance = text_or(stand_in, resemblance_of(file->path, text, is_binary(text)));
    if (advice) {
        file->skip_reason = advice;
        file->is_skip_named = true;
    } else if (!text.length) {
        file->skip_reason = "empty";
    } else if (span_starts_with(text, EXTRACT_START)) {
        read_as(window, read_extract, true);
    } else if (opens_json(text) && !has_yaml_documents(text)) {
        read_as(window, read_json_stream, json_seems_kubernetes(text));
    } else if (is_binary(text) && !span_contains(text, "apiVersion: ")) {
        file->skip_reason = "binary data";
    } else {
        read_other_text(window);
    }
}

void read_text(struct worker *worker, struct input_file *file, struct stream *stream)
{
    struct window window = window_open(worker, file, stream);
    capture_study(worker->reading, file, window.rest);
    read_window(&window);
    window_close(&window);
}
