/* What a Flux Kustomization's postBuild does to the rendered text. */
#include "base/span.h"
#include "job.h"

#define OPT_OUT "kustomize.toolkit.fluxcd.io/substitute: disabled"

struct variables {
    struct node_index values;
    bool has_all;
};

/* Of "NAME", "NAME:=DEFAULT" or "NAME:-DEFAULT". No data for any other form, or if it is unknown.
 */
static struct span evaluate(struct arena *arena, const struct variables *variables,
                            struct span expression)
{
    size_t length = 0;
    while (length < expression.length &&
           (is_letter_or_digit(expression.data[length]) || expression.data[length] == '_'))
        length++;
    struct span rest = span_after(expression, length);
    bool has_default = span_starts_with(rest, ":=") || span_starts_with(rest, ":-");
    if (rest.length && !has_default)
        return (struct span){0};
    const char *name = arena_text(arena, expression.data, length);
    const char *value = node_scalar(node_index_get(&variables->values, name));
    if (has_default && (value ? !*value : variables->has_all))
        return span_after(rest, strlen(":="));
    return span_of(value);
}

static void substitute_in(struct arena *arena, const struct variables *variables, struct span text,
                          struct buffer *out)
{
    for (struct span found; (found = span_from(text, "${")).data;) {
        bool is_escaped = found.data > text.data && found.data[-1] == '$';
        buffer_add(out, text.data, (size_t)(found.data - text.data) - is_escaped);
        text = span_after(found, strlen("${"));
        struct span expression = take_until(&text, '}');
        struct span value = is_escaped ? (struct span){0} : evaluate(arena, variables, expression);
        if (!value.data)
            buffer_add(out, found.data, (size_t)(text.data - found.data));
        while (value.length) {
            struct span line = take_line(&value);
            buffer_add(out, line.data, line.length);
        }
    }
    buffer_add(out, text.data, text.length);
}

struct span substitute_variables(struct arena *arena, struct span text,
                                 const struct node *variables, bool has_all)
{
    struct variables known = {node_index_of(arena, variables), has_all};
    struct buffer out = {0};
    while (text.length) {
        struct span next = span_from(span_after(text, 1), "\n---\n");
        struct span document = {text.data, text.length - next.length};
        if (span_contains(document, OPT_OUT))
            buffer_add(&out, document.data, document.length);
        else
            substitute_in(arena, &known, document, &out);
        text = next;
    }
    size_t length = out.length;
    return (struct span){buffer_finish(&out, arena), length};
}
