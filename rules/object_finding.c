#include "rules/object_finding.h"

#include "rules/rule.h"

struct source source_of_field(const struct object *object, const struct node *field)
{
    struct source source = object->source;
    if (field && field->line) {
        source.line = field->line;
        source.column = field->column;
    }
    return source;
}

const struct node *field_or_parent(const struct node *map, const char *path)
{
    while (*path && node_is(map, NODE_MAP)) {
        struct span key = {path, strcspn(path, ".")};
        const struct node *found = NULL;
        NODE_EACH (child, map) {
            if (child->key[0] == *path && span_is(key, child->key))
                found = child;
        }
        if (!found)
            break;
        map = found;
        path += key.length + (path[key.length] == '.');
    }
    return map;
}

const char *object_title(struct arena *arena, const struct object *object)
{
    struct subject subject = {
        .kind = object->kind_name, .namespace = object->namespace, .name = object->name};
    return subject_title(arena, &subject);
}

struct finding *object_finding(struct verdicts *out, const struct object *object,
                               const struct node *field, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct finding *finding =
        verdict_titled_finding(out, subject_of_object(object), format, arguments);
    va_end(arguments);
    finding->root = object->root;
    finding->template_file = object->template_file;
    finding_cite(out, finding, source_of_field(object, field), NULL);
    return finding;
}

void doubt_silence(struct verdicts *out, const struct object *object)
{
    if (object->lacks_context && out->rule->needs)
        verdict_unknown(
            out, subject_of_object(object),
            "--scope, or fewer environments in one run: the objects that they may share "
            "pass the limit of 50,000 copies and 4 for each object");
}
