/* Charts make up passwords, certificates and times. Two versions of a chart then differ where
 * nothing was changed, and only a second render shows in which lines. */
#include "base/span.h"
#include "job.h"
#include "kube/pod_template.h"

/* Sound as a name, as a label and as base64. */
#define CONSTANT "newateachrender0"

/* What comes before the value: the indentation, any dash, and any key. */
static size_t lead_length(struct span line)
{
    struct span rest = trim_start(line);
    if (span_starts_with(rest, "- "))
        rest = span_after(rest, strlen("- "));
    struct span after_key = span_from(rest, ": ");
    return line.length - (after_key.data ? after_key.length - strlen(": ") : rest.length);
}

void steady_random_values(struct arena *arena, struct job_text *text, struct span again)
{
    struct span rest = text->text;
    if (count_newlines(rest) != count_newlines(again))
        return;
    struct buffer steady = {0};
    for (uint32_t number = 1; rest.length; number++) {
        struct span line = take_line(&rest), other = take_line(&again);
        size_t lead = lead_length(line);
        bool is_same =
            line.length == other.length && memcmp(line.data, other.data, line.length) == 0;
        bool is_value = lead <= other.length && memcmp(line.data, other.data, lead) == 0 &&
                        !span_starts_with(trim_start(line), "#");
        bool is_random = !is_same && is_value;
        buffer_add(&steady, line.data, is_random ? lead : line.length);
        buffer_add_text(&steady, is_random ? CONSTANT "\n" : "\n");
        if (is_random)
            LIST_PUSH(arena, text->random_lines, number);
    }
    size_t length = steady.length;
    text->text = (struct span){buffer_finish(&steady, arena), length};
}

static uint32_t last_line_of(const struct node *node)
{
    return node_count(node) ? last_line_of(node_child(node, node_count(node) - 1)) : node->line;
}

void mark_random_templates(struct job_text *text)
{
    const line_list *lines = &text->random_lines;
    for (size_t i = 0, next = 0; i < text->objects.count; i++) {
        struct object *object = &text->objects.items[i];
        const struct node *template = pod_template_node(object);
        while (template && next < lines->count && lines->items[next] < template->line)
            next++;
        object->has_random_template =
            template && next < lines->count && lines->items[next] <= last_line_of(template);
    }
}
