#include "unrendered.h"

#include "base/list.h"
#include "base/span.h"

/* A parser notices an action at the latest when the next key comes. */
enum { LINES_BEFORE_FAULT = 2 };

static bool has_action(struct span line)
{
    static const char *const openings[] = {"{{", "{%", NULL};
    return span_contains_any(line, openings) && !span_starts_with(trim_start(line), "#");
}

bool template_explains_fault(struct span text, uint32_t first_line, uint32_t fault_line,
                             uint32_t *action_line)
{
    for (uint64_t number = first_line; text.length && number <= fault_line; number++) {
        struct span line = take_line(&text);
        bool is_near = fault_line - number <= LINES_BEFORE_FAULT;
        if ((is_near || span_starts_with(line, "{")) && has_action(line)) {
            *action_line = (uint32_t)number;
            return true;
        }
    }
    return false;
}

static bool is_action(const struct node *node)
{
    return text_contains(node_string(node), "{{");
}

const struct node *template_placeholder(const struct node *object)
{
    if (!node_get(object, "kind"))
        return NULL;
    const struct node *metadata = node_get(object, "metadata"), *spec = node_get(object, "spec");
    const struct node *fields[] = {node_get(metadata, "name"), node_get(metadata, "namespace"),
                                   node_get(spec, "replicas")};
    /* A cluster stores whatever image it is given. */
    if (node_get(metadata, "uid"))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (is_action(fields[i]))
            return fields[i];

    const struct node *containers = node_at(spec, "template.spec.containers");
    NODE_EACH (container, containers)
        if (is_action(node_get(container, "image")))
            return node_get(container, "image");
    return NULL;
}
