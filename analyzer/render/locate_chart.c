/* Finds a rendered field in its template. A template is not YAML, but it most often has each key at
 * the column where the output has it. */
#include "base/span.h"
#include "chart.h"
#include "files.h"
#include "rendering.h"

#define SUBCHARTS "charts/"

/* Helm's path begins with the chart's name. */
static const char *template_file(struct arena *arena, const struct job *job, const char *path)
{
    const char *rest = path ? strchr(path, '/') : NULL;
    if (!rest || !job->recipe.folder)
        return NULL;
    const char *file = path_resolve(arena, job->recipe.folder, ++rest);
    for (size_t i = 0; !is_file(file) && i < job->subcharts.count; i++) {
        const struct subchart *subchart = &job->subcharts.items[i];
        const char *start = arena_format(arena, SUBCHARTS "%s/", subchart->name);
        if (text_starts_with(rest, start))
            file = path_resolve(arena, subchart->folder, rest + strlen(start));
    }
    return is_file(file) ? file : NULL;
}

struct cursor {
    struct span rest; /* from the start of the line */
    uint32_t line;
};

struct template_line {
    uint32_t column; /* of its key, from 1; 0 if it has none */
    struct span key, value;
    bool ends_document;
};

static struct template_line read_line(struct cursor *cursor)
{
    struct span line = take_line(&cursor->rest), text = line;
    cursor->line++;
    while (span_starts_with(text, " ") || span_starts_with(text, "- "))
        text = span_after(text, 1);
    if (!text.length || !is_letter(*text.data) || !span_contains(text, ":"))
        return (struct template_line){.ends_document = span_starts_with(line, "---")};
    uint32_t column = (uint32_t)(text.data - line.data) + 1;
    struct span key = take_until(&text, ':');
    return (struct template_line){column, key, trim_end(trim_start(text)), false};
}

static bool may_give(struct span written, const char *value)
{
    return span_contains(written, "{{") || span_contains(written, value);
}

/* Moves to just after the next line with the node's key, within the map at `parent_column`. One
 * that spells out the value is better than one that may give it. */
static bool find_key(struct cursor *cursor, const struct node *node, uint32_t parent_column)
{
    const char *value = node_scalar(node);
    struct cursor found = {0};
    for (struct cursor next = *cursor; next.rest.length;) {
        struct template_line line = read_line(&next);
        if (line.ends_document || (line.column && line.column <= parent_column))
            break;
        if (line.column != node->column || !span_is(line.key, node->key))
            continue;
        if (value && span_is(line.value, value) && text_equal(node->key, "name")) {
            found = next;
            break;
        }
        if (!found.line && (!value || may_give(line.value, value)))
            found = next;
    }
    if (found.line)
        *cursor = found;
    return found.line;
}

/* Moves to the start of the first document that has the object's kind, or may have it. */
static void find_document(struct cursor *cursor, const struct object *object)
{
    struct cursor start = *cursor;
    for (struct cursor next = *cursor; next.rest.length;) {
        struct template_line line = read_line(&next);
        if (line.ends_document)
            start = next;
        if (line.column == 1 && span_is(line.key, "kind") &&
            may_give(line.value, object->kind_name)) {
            *cursor = start;
            return;
        }
    }
}

/* An item begins with its first key. */
static const struct node *mark_of_item(const struct node *item)
{
    return node_is(item, NODE_MAP) ? node_child(item, 0) : NULL;
}

struct source locate_in_chart(struct rendering *all, const struct job *job,
                              const struct object *object, const struct node_path *trail)
{
    const char *file = template_file(all->arena, job, object->template_file);
    if (!file)
        return (struct source){0};
    struct arena scratch = {0};
    struct cursor cursor = {.rest = file_text(&scratch, file)};
    find_document(&cursor, object);
    struct source place = {.file = file, .line = cursor.line + 1};
    uint32_t parent_column = 0;
    for (size_t i = trail->count > 1; i < trail->count; i++) {
        const struct node *node = trail->nodes[i], *mark = node->key ? node : mark_of_item(node);
        struct cursor moved = cursor;
        if (!mark || !find_key(&moved, mark, parent_column))
            break;
        place.line = moved.line;
        place.column = mark->column;
        if (node->key)
            parent_column = node->column;
        if (node->key || i + 1 == trail->count || trail->nodes[i + 1] != mark)
            cursor = moved;
    }
    arena_free(&scratch);
    return place;
}
